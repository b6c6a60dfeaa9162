"""Bare hands, as 21 points each, and the nose and shoulders of a signer who faces the camera."""

from dataclasses import dataclass

import numpy as np

from device.camera.tracker import Image, Tracked
from device.camera.trackers.body import BodyFollower
from device.camera.trackers.body_finder import BodyFinder
from device.camera.trackers.hand_finder import Hand, HandFinder
from device.camera.trackers.hand_models import HandModels
from device.camera.trackers.motion import Glance
from device.camera.trackers.searching import SearchPlan
from device.camera.trackers.slots import Sighting, Slots
from device.data.channels import BODY_CHANNELS, CAMERA
from device.data.frames import Floats

CHANNELS = tuple(f"{CAMERA}.hand{slot}_{axis}{point}" for slot in range(2) for point in range(21) for axis in "xyz")
BONES = ([0, 1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16], [17, 18, 19, 20], [0, 5, 9, 13, 17, 0])
JUST_LOST = 2  # pictures for which a lost hand is searched for in every one
LONGEST_HOLD = 2  # pictures for which a hand that has not moved keeps its points
BOTTOM = 0.85  # of the picture's height: a hand that is lost below this has gone to rest


@dataclass(frozen=True, eq=False)
class _Measured:
    """A hand, and the picture in which the model last placed its points."""

    hand: Hand
    glance: Glance
    picture: int


class LandmarkTracker:
    rate_hz = 15.0

    def __init__(self, models: HandModels, from_hat: bool = False) -> None:
        self._finder, self._from_hat = HandFinder(models), from_hat
        self._body = BodyFollower(BodyFinder(models.body)) if models.body and not from_hat else None
        self.channels = CHANNELS + BODY_CHANNELS if self._body else CHANNELS
        self._size = 0, 0
        self.restart()

    def restart(self) -> None:
        self._slots = Slots(self._from_hat)
        self._last: dict[int, _Measured] = {}
        self._plan, self._picture = SearchPlan(), 0
        if self._body:
            self._body.restart()

    def track(self, image: Image) -> Tracked:
        height, width = image.shape[:2]
        if self._size != (width, height):  # the camera was turned, or is another
            self._size = width, height
            self.restart()
        self._picture += 1
        body, glance = self._body.body_in(image) if self._body else None, Glance(image)
        hands = self._followed(image, glance)
        if region := self._plan.region(glance, hands, self._lost(hands, height), body):
            hands += self._finder.search(image, hands, region)
        points = np.full((2, 21, 3), np.nan)
        marks: list[Floats] = []
        for slot, index in enumerate(self._slots.assign([_sighting(hand, height) for hand in hands])):
            if index is not None:
                if slot not in self._last or self._last[slot].hand is not hands[index]:
                    self._last[slot] = _Measured(hands[index], glance, self._picture)
                points[slot] = hands[index].points / (width, height, width)
                marks += [points[slot, bone, :2] for bone in BONES]
        if not self._body:
            return Tracked(points.ravel(), tuple(marks))
        body_points = body.points / (width, height) if body else np.full((3, 2), np.nan)
        return Tracked(np.append(points, body_points), tuple(marks), (body_points[[0, 1, 2, 0]],) if body else ())

    def _followed(self, image: Image, glance: Glance) -> list[Hand]:
        found = [
            self._follow(image, glance, self._last[slot], track.drift)
            for slot, track in enumerate(self._slots.tracks)
            if track and not track.missed
        ]
        hands = sorted(filter(None, found), key=lambda hand: -hand.presence)
        # Where hands cross, both crops can settle on the one in front.
        return hands[:1] if len(hands) == 2 and hands[0].is_same(hands[1]) else hands

    def _follow(self, image: Image, glance: Glance, last: _Measured, drift: Floats) -> Hand | None:
        if self._picture - last.picture <= LONGEST_HOLD and not glance.changed_around(last.hand.points, last.glance):
            return last.hand
        return self._finder.follow(image, last.hand.points + np.append(drift, 0))

    def _lost(self, hands: list[Hand], height: int) -> list[Hand]:
        """The hands that have just gone missing, as they were last seen."""
        tracks = enumerate(self._slots.tracks)
        recent = [self._last[slot].hand for slot, track in tracks if track and track.missed < JUST_LOST]
        if len(hands) >= len(recent):
            return []
        return [hand for hand in recent if hand.centre[1] < BOTTOM * height]


def _sighting(hand: Hand, height: int) -> Sighting:
    # A quick hand is first seen well inside the picture, but its arm still leads back to the bottom edge.
    wrist, knuckle = hand.points[[0, 9], 1] / height
    return Sighting(hand.centre, hand.size, bool(wrist > BOTTOM or wrist > max(0.5, knuckle)), hand.rightness)
