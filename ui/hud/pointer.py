"""A mouse or a finger acts on what it points at, and only when that can have been meant."""

from collections.abc import Sequence
from math import inf

from pygame import Vector2

from ui.drawing.canvas import Canvas, Target

DOUBLE_CLICK_SECONDS, DOUBLE_CLICK_REACH = 0.6, 40  # a finger lands less exactly than a mouse
SEEN_SECONDS = 0.25  # a click sooner than this was aimed at what stood there before
SWIPE = 40


class Pointer:
    def __init__(self) -> None:
        self.hovering: Vector2 | None = None
        self._earliest = self._polled_at = inf
        self._targets: Sequence[tuple[Target, float]] = ()  # each with when it appeared
        self._swipes: tuple[object, object] | None = None
        self._clicked_at, self._clicked, self._repeating = -inf, Vector2(), False
        self._touched: tuple[Vector2, Target | None] | None = None

    def polled(self, now: float) -> None:
        """pygame's events carry no time, so a click is taken to be as old as the poll before it."""
        self._earliest, self._polled_at = self._polled_at, now

    def shown(self, canvas: Canvas, now: float) -> None:
        before = {tuple(target.box): (target.does, since) for target, since in self._targets}
        kept = (before.get(tuple(target.box), (None, now)) for target in canvas.targets)
        self._targets = [
            (target, since if does == target.does else now)
            for target, (does, since) in zip(canvas.targets, kept, strict=True)
        ]
        self._swipes = canvas.swipes

    def under(self, point: Vector2 | None) -> Target | None:
        return self._find(point)[0] if point is not None else None

    def click(self, point: Vector2, now: float) -> object:
        """The event that the click makes. None if it is a double click, or its target has only just appeared."""
        target, since = self._find(point)
        repeats, near = bool(target and target.repeats), point.distance_to(self._clicked) < DOUBLE_CLICK_REACH
        again, made_at = repeats and self._repeating, min(self._earliest, now)
        doubled = near and made_at - self._clicked_at < DOUBLE_CLICK_SECONDS and not again
        self._clicked_at, self._clicked, self._repeating = now, point, repeats and not doubled
        return target.does if target and not doubled and (again or made_at - since >= SEEN_SECONDS) else None

    def touch(self, point: Vector2) -> None:
        """A finger acts when it lifts, since it may be about to swipe."""
        self._touched = point, self.under(point)

    def lift(self, point: Vector2, now: float) -> object:
        touched, self._touched = self._touched, None
        if not touched:
            return None
        start, target = touched
        if abs(travel := point.y - start.y) > SWIPE:
            return self._swipes[travel < 0] if self._swipes else None
        return self.click(point, now) if self.under(point) == target else None

    def _find(self, point: Vector2) -> tuple[Target | None, float]:
        return next((each for each in reversed(self._targets) if each[0].box.collidepoint(point)), (None, inf))
