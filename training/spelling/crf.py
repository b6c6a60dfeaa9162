"""Fits the segmental CRF's weights by the likelihood of words' letters, summed over all their segmentations."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from recognizer.arrays import Floats
from recognizer.base.letters.evidence import Evidence
from recognizer.base.letters.segments import (
    BIGRAM,
    DOUBLED,
    SHAPE_FEATURES,
    SPAN,
    WEIGHT_COUNT,
    cuts_of,
    segment_features,
)
from recognizer.spelling.grammar import pair_weights
from recognizer.spelling.letters import LETTERS

NEVER = -1e4  # finite, for the gradient's sake
MOST_CUTS, GROUP, ROUNDS, DECAY = 50, 100, 30, 0.002

Word = tuple[Evidence, tuple[int, ...]]


def fit_crf(words: Sequence[Word]) -> Floats:
    cut = [(evidence, cuts_of(evidence), letters) for evidence, letters in words]
    usable = [
        each for each in cut if each[2] and max(each[2]) < len(LETTERS) and len(each[2]) < len(each[1]) <= MOST_CUTS
    ]
    usable.sort(key=lambda each: len(each[1]))
    groups = [
        _Group([(segment_features(e, c), letters) for e, c, letters in usable[at : at + GROUP]])
        for at in range(0, len(usable), GROUP)
    ]
    weights = torch.zeros(WEIGHT_COUNT)
    weights[0] = 1
    optimiser = torch.optim.LBFGS([weights.requires_grad_()], max_iter=ROUNDS, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        total = (
            torch.stack([group.surprise(weights) for group in groups]).sum() / len(usable) + DECAY * weights @ weights
        )
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return weights.detach().numpy()


class _Group:
    """Words of about as many cuts, padded to the same number."""

    def __init__(self, words: Sequence[tuple[tuple[Floats, Floats, Floats], tuple[int, ...]]]) -> None:
        def padded(arrays: Sequence[Floats], fill: float) -> Tensor:
            tensors = [torch.tensor(np.maximum(each, NEVER), dtype=torch.float32) for each in arrays]
            return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=fill)

        shapes, timing, missing = zip(*(features for features, _ in words), strict=True)
        self._shapes = padded([each[:, :, : len(LETTERS)] for each in shapes], 0)
        self._timing, self._missing = padded(timing, 0), padded(missing, NEVER)
        self._letters = padded([np.array(letters) for _, letters in words], 0).long()
        self._lengths = torch.tensor([len(letters) for _, letters in words])
        self._pairs = torch.tensor(pair_weights(LETTERS), dtype=torch.float32)

    def surprise(self, weights: Tensor) -> Tensor:
        of_any = self._timing @ weights[SHAPE_FEATURES:BIGRAM] + self._missing
        segments = self._shapes @ weights[:SHAPE_FEATURES] + of_any[..., None]
        pairs = weights[BIGRAM] * self._pairs + weights[DOUBLED] * torch.eye(len(self._pairs))
        return (self._of_all(segments, pairs) - self._of_own(segments, pairs)).clamp(max=30).sum()

    def _of_all(self, segments: Tensor, pairs: Tensor) -> Tensor:
        ended = torch.full((len(segments), len(LETTERS)), NEVER)  # by each letter, at this cut or before
        onward = [pairs[0, 1:].expand_as(ended)]
        for ending_here in segments.unbind(1):
            before = torch.stack(onward[::-1][:SPAN], dim=1)
            ended = torch.logaddexp(ended, (before + ending_here[:, : before.shape[1]]).logsumexp(1))
            onward.append(torch.logaddexp(onward[0], (ended[..., None] + pairs[1:, 1:]).logsumexp(1)))
        return (ended + pairs[1:, 0]).logsumexp(1)

    def _of_own(self, segments: Tensor, pairs: Tensor) -> Tensor:
        rows = torch.arange(len(segments))
        reached, last, totals = torch.zeros(len(segments), segments.shape[1] + 1), torch.zeros_like(rows), []
        for letters in self._letters.T:
            windows = torch.nn.functional.pad(reached[:, :-1], (SPAN - 1, 0), value=NEVER).unfold(1, SPAN, 1).flip(2)
            made = (windows + segments[rows, :, :, letters]).logsumexp(2) + pairs[last, letters + 1, None]
            reached, last = torch.nn.functional.pad(made, (1, 0), value=NEVER).logcumsumexp(1), letters + 1
            totals.append(reached[:, -1] + pairs[last, 0])
        return torch.stack(totals)[self._lengths - 1, rows]
