"""Trains the perceptron that draws a sign from its prototype, through a bottleneck of principal components."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from recognizer.arrays import Floats
from recognizer.base.drawing import FRAMES, SHAPE_SCALE
from recognizer.base.layers import Layer
from recognizer.base.points import centres
from training.clips import LOW, Clip

COMPONENTS, WIDTH, BATCH, NOISE = 128, 640, 256, 0.015


def train_drawing(examples: Sequence[tuple[Floats, Sequence[Clip]]], steps: int) -> tuple[Layer, ...]:
    """`examples` pairs each prototype with the clips that it stands for."""
    inputs = torch.tensor(np.array([prototype for prototype, _ in examples]))
    movements = np.array([_consensus(clips) for _, clips in examples], np.float32)
    mean = movements.mean(axis=0)
    components = np.linalg.eigh((movements - mean).T @ (movements - mean))[1][:, -COMPONENTS:]
    targets = torch.tensor((movements - mean) @ components)
    linear = [nn.Linear(inputs.shape[1], WIDTH), nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, COMPONENTS)]
    linear[0].weight.data *= inputs.shape[1] ** 0.5
    network = nn.Sequential(linear[0], nn.ReLU(), linear[1], nn.ReLU(), linear[2])
    optimiser = torch.optim.AdamW(network.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps)
    for _ in range(steps):
        rows = torch.randint(len(inputs), (BATCH,))
        loss = (network(inputs[rows] + NOISE * torch.randn_like(inputs[rows])) - targets[rows]).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return (*((each.weight.detach().numpy().T, each.bias.detach().numpy()) for each in linear), (components.T, mean))


def _consensus(clips: Sequence[Clip]) -> Floats:
    """A blend of the most central take with those like it. The mean of all would blur variants and repetitions."""
    movements = np.array([_movement(clip) for clip in clips])
    distances = np.linalg.norm(movements[:, None] - movements, axis=-1)
    unseen = np.array([1 - clip.seen[0, clip.start : clip.end].mean() for clip in clips])
    central = (distances.mean(axis=1) * (1 + unseen)).argmin()
    weights = np.exp(-np.square(distances[central] / 5))
    return weights @ movements / weights.sum()


def _movement(clip: Clip) -> Floats:
    """Whether the left hand is used, and then the wrists and the fingers in each frame."""
    frames = np.linspace(clip.start, clip.end - 1, FRAMES).round().astype(int)
    hands = clip.hands[:2][..., frames]
    used = clip.seen[1, frames].mean() > 0.3 and centres(hands)[1, 1].mean() < LOW
    if not used:
        hands[:, :, 1] = np.array([0.3, 1.0])[:, None, None]
    hands[:, 1:] = (hands[:, 1:] - hands[:, :1]) * SHAPE_SCALE
    return np.append(3.0 if used else -3.0, hands.T)
