"""A wearer makes each sign in much the same way all day, so two clearly different forms are probably two signs.

If this wearer's O fits the model's T a little better than its O, it is taken for T every time. Their real T shows that
up: the two forms cannot both be T, and the one that has somewhere else to go moves there. Nothing is assumed of how
often a sign is made. Only a summary of each recent sign is kept, in memory, and never its frames.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np

from recognizer.arrays import Floats, Indices, log_softmax
from recognizer.search.rivals import rivals_in
from recognizer.topology import Topology

REMEMBERED_SIGNS, REMEMBERED_DISTANCES, LEAST_DISTANCES = 300, 200, 3
# All scores here are for one frame.
PULL = 10.0  # of a sign's other instances, for each unit of likeness
DOUBTING_INSTANCES = 4  # made-up ones that do not pull, since one or two say little of how a sign varies
LIKENESS_LIMITS = (-1.5, 1.0)  # the logarithm of how much nearer two instances are than usual
REACH = 12.0  # a sign that fits this much worse than the best is no rival
SOFTNESS, ROUNDS = 0.5, 8
HOPELESS = -1e3  # in place of the fit of a sign that is too long for the frames


@dataclass(frozen=True, eq=False)
class Instance:
    """One making of a sign."""

    form: Floats  # its frames' mean, in the encoders' space
    rivals: Indices  # the signs that it may be, best first, as numbers in the topology
    fits: Floats  # of each, against the best

    @cached_property
    def likeliest(self) -> list[int]:
        return [int(sign) for sign in self.rivals[:2]]


class Forms:
    """For one wearing."""

    def __init__(self, topology: Topology) -> None:
        self._topology = topology
        self._seen: deque[Instance] = deque(maxlen=REMEMBERED_SIGNS)
        self._distances: deque[float] = deque(maxlen=REMEMBERED_DISTANCES)  # between instances of one sign

    def rescored(
        self, spans: Sequence[Indices], points: Floats, scores: Floats
    ) -> tuple[list[Instance], Floats | None]:
        """A take's signs, given the frames of each. If any should give way, also the scores, changed to suit."""
        topology, instances, changed = self._topology, [], False
        starts, ends = [0, *(span[-1] + 1 for span in spans[:-1])], [*(span[0] for span in spans[1:]), len(scores)]
        for span, start, end in zip(spans, starts, ends, strict=True):
            rivals, totals = rivals_in(topology, scores[start:end], first=start == 0, last=end == len(scores))
            if not np.isfinite(totals[0]):
                continue
            new = Instance(
                points[span].mean(axis=0), rivals, np.maximum((totals - totals[0]) / (end - start), HOPELESS)
            )
            gains = (fits := self.fits(new)) - new.fits
            instances.append(new)
            if winner := fits.argmax():
                states = topology.chains[topology.signs[rivals[winner]]][:-1]
                scores[np.ix_(span, states)] += (gains[winner] - gains[0]) * (end - start) / len(span)
                changed = True
        return instances, scores if changed else None

    def add(self, new: Instance) -> None:
        """Never from a doubtful take: an untaught sign would drive the real one out of its place."""
        alike = [each.form for each in self._seen if each.likeliest[0] == new.likeliest[0]][-4:]
        self._distances.extend(float(np.square(form - new.form).sum()) for form in alike)
        self._seen.append(new)

    def fits(self, new: Instance) -> Floats:
        """Its rivals' fits, once it and the earlier instances that concern them are sorted into signs together."""
        near = set(new.rivals[new.fits > -REACH].tolist())
        if len(near) < 2 or len(self._distances) < LEAST_DISTANCES:
            return new.fits
        group = [*(each for each in self._seen if not near.isdisjoint(each.likeliest)), new]
        forms, own = np.array([each.form for each in group]), np.array([each.fits for each in group])
        squares = np.square(forms).sum(axis=1)
        distances = np.maximum(squares[:, None] + squares - 2 * forms @ forms.T, 1e-9)
        likeness = np.clip(np.log((median(self._distances) + 1e-9) / distances), *LIKENESS_LIMITS)
        np.fill_diagonal(likeness, 0)
        signs, columns = np.unique([each.rivals for each in group], return_inverse=True)
        cells = np.arange(len(group))[:, None], columns
        fits, shares = own, np.zeros((len(group), len(signs)))
        for number in range(ROUNDS):  # a mean field, damped so that two forms do not both give way at once
            shares[cells] += (0.5 if number else 1) * (np.exp(log_softmax(fits / SOFTNESS)) - shares[cells])
            fits = own + PULL * (likeness @ shares / (DOUBTING_INSTANCES + shares.sum(axis=0) - shares))[cells]
        return fits[-1]
