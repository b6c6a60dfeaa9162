"""Takes of single signs, made alike: right-handed, in shoulder widths from the nose, with the sign itself marked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from device.data.takes import Take
from recognizer.arrays import Floats, Mask
from recognizer.base.gauge import Gauge
from recognizer.base.linking import Linker
from recognizer.base.points import CHANNELS, SHOULDERS_IN_PALMS, centres, hands_and_body, shoulder_width, sizes
from recognizer.base.tracks import Tracks

CLIP_HZ = 32
LOW = 1.4  # shoulder widths below the nose: a hand down there is resting, or on its way
TRAVELLING = 1.0  # shoulder widths a second, up or down
LONGEST_TRAVEL, SHORTEST_SIGN = 12, 8  # frames
CLEARLY_BUSIER = 0.25
SPELLING_PLACE = (-0.45, 0.45, 0.0)


@dataclass(frozen=True, eq=False)
class Clip:
    sign: str
    signer: str
    hands: Floats  # (3, 21, 2, frames) with gaps filled in; NaN only for a hand that was never seen
    seen: Mask  # (2, frames)
    start: int  # the sign, without the raising and lowering of the hands
    end: int
    take: str = ""

    def mirrored(self) -> "Clip":
        hands = self.hands[:, :, ::-1].copy()
        hands[0] *= -1
        return replace(self, hands=hands, seen=self.seen[::-1])


def clips_of(takes: Sequence[Take], gauge: Gauge) -> list[Clip]:
    linked = [(take, _linked(take, gauge)) for take in takes]
    linked = [(take, tracks) for take, tracks in linked if (~np.isnan(tracks.hands[0, 0])).sum() >= SHORTEST_SIGN]
    aspects, leanings = defaultdict(list), defaultdict(list)
    for take, tracks in linked:
        aspects[take.signer].append(tracks.aspect[-1])
    usual = {signer: np.median(each) for signer, each in aspects.items()}
    clips = [_clip(take, tracks, np.sqrt(usual[take.signer] * tracks.aspect[-1])) for take, tracks in linked]
    leads = [_right_hands_lead(clip) for clip in clips]
    for clip, lead in zip(clips, leads, strict=True):
        leanings[clip.signer].append(np.sign(lead))
    # Where both hands are about as busy, the signer's habit decides.
    habit = {signer: CLEARLY_BUSIER * np.sign(np.mean(each) + 0.2) for signer, each in leanings.items()}
    return [
        clip if lead + habit[clip.signer] >= 0 else clip.mirrored() for clip, lead in zip(clips, leads, strict=True)
    ]


def held_still(take: Take, gauge: Gauge, rng: np.random.Generator) -> Clip:
    """A picture of a letter or digit, held where one spells."""
    hand = hands_and_body(take.frames.select(CHANNELS))[0][:, :, :1, :1]
    odds, aspect = gauge.read(hand)
    hand[::2] *= np.exp(aspect)
    hand[0] *= np.sign(odds)
    hand = (hand - centres(hand)[:, None]) / sizes(hand) / SHOULDERS_IN_PALMS
    frames = int(rng.integers(14, 30))
    drift = rng.normal(SPELLING_PLACE, 0.1)[:, None] + rng.normal(0, 0.03, (3, 1)) * np.linspace(0, 1, frames)
    hands = np.full((3, 21, 2, frames), np.nan, np.float32)
    hands[:, :, :1] = hand + drift[:, None, None]
    return Clip(take.signs[0], take.signer, hands, ~np.isnan(hands[0, 0]), 0, frames)


def _linked(take: Take, gauge: Gauge) -> Tracks:
    linker, times = Linker(gauge), take.frames.times
    tracks = linker.push(times, take.frames.select(CHANNELS))[1].then(linker.finish()[1])
    return tracks.resampled(times, np.arange(times[0], times[-1], 1 / CLIP_HZ))


def _clip(take: Take, tracks: Tracks, aspect: float) -> Clip:
    hands, body = tracks.hands.copy(), tracks.body[..., -1]
    hands[::2] *= aspect
    if np.isnan(body).any():
        nose, width = np.array([0, -0.22]), SHOULDERS_IN_PALMS * float(np.nanmedian(sizes(hands)))
    else:
        nose, width = body[:, 0] * [aspect, 1], float(shoulder_width(body, aspect))
    hands[:2] -= nose[:, None, None, None]
    hands /= width
    seen = ~np.isnan(hands[0, 0])
    start, end = _sign_in(np.fmin(*centres(hands)[1]))
    for hand in np.flatnonzero(seen.any(axis=1)):
        frames = np.flatnonzero(seen[hand])
        nearest = frames[np.rint(np.interp(np.arange(len(tracks)), frames, np.arange(len(frames)))).astype(int)]
        hands[:, :, hand] = hands[:, :, hand, nearest]
    return Clip(take.signs[0], take.signer, hands, seen, start, end, take.name)


def _sign_in(drops: Floats) -> tuple[int, int]:
    """`drops` is how far below the nose the higher hand is in each frame, NaN without hands."""
    seen = np.flatnonzero(~np.isnan(drops))
    up = np.flatnonzero(drops < max(LOW, float(np.nanmin(drops)) + 0.25))
    drops = np.interp(np.arange(len(drops)), seen, drops[seen])

    def arrival(drops: Floats, first: int) -> int:
        if first == 0 and drops[0] < LOW - 0.3:  # the clip was cut to the sign already
            return 0
        rising = (drops[first:-2] - drops[first + 2 :])[:LONGEST_TRAVEL] * CLIP_HZ / 2 > TRAVELLING
        rising[:2] |= rising[2:3].any()
        return first + int(np.append(rising, False).argmin())

    start, end = arrival(drops, up[0]), len(drops) - arrival(drops[::-1], len(drops) - 1 - up[-1])
    if end - start < SHORTEST_SIGN:
        start = max((start + end - SHORTEST_SIGN) // 2, 0)
        end = min(start + SHORTEST_SIGN, len(drops))
    return start, end


def _right_hands_lead(clip: Clip) -> float:
    """The dominant hand is seen more, is higher and moves more."""
    claims = []
    for hand in range(2):
        points = clip.hands[:2, :, hand, clip.start : clip.end][..., clip.seen[hand, clip.start : clip.end]]
        if points.shape[-1] < 3:
            claims.append(-10.0)
            continue
        ranging = np.sqrt(points.var(axis=-1).sum(axis=0)).mean()
        claims.append(3 * ranging - points[1].mean() + 0.5 * points.shape[-1] / (clip.end - clip.start))
    return float(claims[0] - claims[1])
