"""The steps of training, with a running average of the weights."""

from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn

from recognizer.arrays import Floats
from training.muon import Muon
from training.recipe import Recipe

AVERAGING = 0.004


class Optimiser:
    """Muon for the matrices, and AdamW for the rest and for the `extra` parameters. `averaged` holds both."""

    def __init__(self, network: nn.Module, recipe: Recipe, extra: nn.Module | None = None) -> None:
        self._recipe, self._learning = recipe, nn.ModuleList([network, extra or nn.Identity()])
        self.averaged = deepcopy(self._learning)
        matrices = {name: each for name, each in network.named_parameters() if name.endswith("weight")}
        others = [each for each in self._learning.parameters() if not any(each is one for one in matrices.values())]
        self._muon = Muon(list(matrices.values()), recipe.decay)
        self._adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.1, fused=True)

    def step(self, loss: Tensor, rate: float) -> None:
        """`rate` is a share of the recipe's."""
        torch.autograd.backward(loss)
        self._muon.step(rate * self._recipe.matrix_rate)
        self._adam.param_groups[0]["lr"] = rate * self._recipe.rate
        self._adam.step()
        self._adam.zero_grad()
        for mean, weights in zip(self.averaged.parameters(), self._learning.parameters(), strict=True):
            mean.data.lerp_(weights.data, AVERAGING)


def schedule(steps: int, peak: float = 1.0) -> Floats:
    """A short warm-up, and then a straight decline."""
    shares = np.arange(1, steps + 1) / steps
    return peak * np.minimum(np.minimum(shares * 30, 1), 1.4 * (1.01 - shares))
