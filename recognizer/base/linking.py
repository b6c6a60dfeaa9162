"""Gives each frame's detections to the right and the left hand, as they come. Slots may swap, or hold a hand twice."""

from cmath import isnan
from collections import deque
from math import exp, inf, log, tanh
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from recognizer.arrays import Floats
from recognizer.base.gauge import Gauge
from recognizer.base.points import centres, hands_and_body, held_over, sizes
from recognizer.base.tracks import Tracks

LAG_SECONDS = 0.4  # a frame is settled this long after it came, so that one bad frame cannot swap the hands
# Distances are in palms, and costs are in palms jumped.
SAME_HAND, BYSTANDER_SIZE = 0.3, 0.4
NEW_HAND_COST, LONGEST_JUMP = 1.0, 3.0
RETURN_COST = 2.0  # for a hand that was lost while the other was seen, lest a lone hand flicker between the two
FORGETTING_SECONDS = 0.2  # over which a lost hand's last place comes to count half
SHAPE_COST, SURE_ODDS = 1.5, 4.0  # a second, for each unit of log odds that it is the other hand
NOSE_ODDS = 2.0  # for a hand that is well to its own side of the nose
SIDE_COST = 7.0  # a second, for hands that are crossed
FACING_SECONDS = 0.3  # the head start of a camera that faces the signer over one that sees the hands from behind
USUAL_ASPECT, USUAL_ASPECT_SECONDS = 1.5, 0.03
LONGEST_FRAME_SECONDS = 0.1

_Sighting = tuple[complex, float]  # where a hand was last seen, and when


class _Survivor(NamedTuple):
    cost: float
    right: _Sighting
    left: _Sighting
    swaps: int  # a bit for each unsettled frame, the latest lowest


class Linker:
    """A Viterbi search between the two ways of giving out each frame's slots, with a fixed lag."""

    def __init__(self, gauge: Gauge) -> None:
        self._gauge = gauge
        unseen = complex("nan"), 0.0
        self._survivors = [_Survivor(0.0, unseen, unseen, 0)]
        self._waiting = Tracks.empty()
        self._times: deque[float] = deque()  # of the waiting frames
        self._facing = FACING_SECONDS
        self._sighted = 0.0  # when any hand was last seen
        self._aspect_sum, self._aspect_seconds = log(USUAL_ASPECT) * USUAL_ASPECT_SECONDS, USUAL_ASPECT_SECONDS
        self._body = np.full((2, 3, 1), np.nan, np.float32)

    def push(self, times: Floats, values: Floats) -> tuple[Floats, Tracks]:
        """Rows of CHANNELS in; the frames that they settle, and their times, out."""
        hands, body = hands_and_body(values)
        places, palms = centres(hands[:2]), sizes(hands)
        twice = np.hypot(*(places[:, 0] - places[:, 1])) < SAME_HAND * palms.max(axis=0)
        unwanted = palms < BYSTANDER_SIZE * palms[::-1]
        unwanted[1] |= twice & ~unwanted[0]
        hands[:, :, unwanted], places[:, unwanted], palms[unwanted] = np.nan, np.nan, np.nan
        body = self._held(body)
        self._waiting = self._waiting.then(Tracks(hands, body, np.ones(len(times), np.float32)))
        odds, aspects = self._gauge.read(hands)
        aside = np.nan_to_num(np.clip((body[0, 0] - places[0]) / palms, -1, 1))
        odds = np.nan_to_num(np.clip(odds, -SURE_ODDS, SURE_ODDS)) + NOSE_ODDS * aside
        columns = times, (places[0] + 1j * places[1]).T, np.fmax(*palms), odds[0] - odds[1], aspects.T
        settled: list[tuple[float, int, float]] = []
        for time, *frame in zip(*(column.tolist() for column in columns), strict=True):
            self._step(time, *frame)
            while self._times[0] <= time - LAG_SECONDS:
                settled.append(self._settle_oldest())
        return self._released(settled)

    def finish(self) -> tuple[Floats, Tracks]:
        return self._released([self._settle_oldest() for _ in range(len(self._times))])

    def _step(self, time: float, places: list[complex], palm: float, odds: float, aspects: list[float]) -> None:
        seconds = min(time - self._times[-1], LONGEST_FRAME_SECONDS) if self._times else LONGEST_FRAME_SECONDS / 2
        self._times.append(time)
        if isnan(palm):
            self._survivors = [_Survivor(cost, right, left, swaps << 1) for cost, right, left, swaps in self._survivors]
            return
        for aspect in aspects:
            if not isnan(aspect):
                self._aspect_sum += aspect * seconds
                self._aspect_seconds += seconds
        # From the front the right hand is on the picture's left. From a hat it is not, as the hands' shapes soon show.
        apart = (places[1] - places[0]).real / palm
        apart = 0.0 if isnan(apart) else max(-1.0, min(apart, 1.0))
        self._facing += apart * odds / (2 * SURE_ODDS) * seconds
        in_order = (SHAPE_COST * odds + SIDE_COST * apart * tanh(self._facing / FACING_SECONDS)) * seconds
        options, unsettled = [], (1 << len(self._times)) - 1
        for swap, (right, left) in enumerate((places, places[::-1])):
            cost, best = inf, self._survivors[0]
            for each in self._survivors:
                jumps = self._jump(each.right, right, time, palm) + self._jump(each.left, left, time, palm)
                if each.cost + jumps < cost:
                    cost, best = each.cost + jumps, each
            options.append(
                _Survivor(
                    cost + (in_order if swap else -in_order) / 2,
                    best.right if isnan(right) else (right, time),
                    best.left if isnan(left) else (left, time),
                    (best.swaps << 1 | swap) & unsettled,
                )
            )
        self._survivors, self._sighted = options, time

    def _jump(self, last: _Sighting, place: complex, time: float, palm: float) -> float:
        if isnan(place):
            return 0.0
        last_place, last_time = last
        if isnan(last_place):
            return NEW_HAND_COST + RETURN_COST
        trust = 1 / (1 + (time - last_time) / FORGETTING_SECONDS)
        jump = trust * min(abs(place - last_place) / palm, LONGEST_JUMP) + (1 - trust) * NEW_HAND_COST
        return jump + RETURN_COST * (last_time < self._sighted)

    def _settle_oldest(self) -> tuple[float, int, float]:
        swaps = min(self._survivors, key=attrgetter("cost")).swaps
        return self._times.popleft(), swaps >> len(self._times) & 1, exp(self._aspect_sum / self._aspect_seconds)

    def _released(self, settled: list[tuple[float, int, float]]) -> tuple[Floats, Tracks]:
        times, swaps, aspects = np.array(settled).reshape(-1, 3).T
        done, self._waiting = self._waiting[: len(times)], self._waiting[len(times) :]
        hands = np.where(swaps > 0, done.hands[:, :, ::-1], done.hands)
        return times, Tracks(hands, done.body, aspects.astype(np.float32))

    def _held(self, body: Floats) -> Floats:
        """The body is tracked less often than the hands, so each point keeps its last reading."""
        body = held_over(np.concatenate([self._body, body], axis=-1))
        self._body = body[..., -1:]
        return body[..., 1:]
