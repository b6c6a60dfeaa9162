"""What an icon shows of a sign: the hand's shape, the shape that it changes to, and its path."""

from dataclasses import dataclass

import numpy as np

from device.data.frames import Floats
from recognizer.arrays import Indices
from recognizer.model import Model
from recognizer.topology import END, START
from ui.hud.icons.fingers import PALM, Readings, curls

ARRIVED_SHARE = 0.7  # of a sign's greatest distance from rest: short of it, the hand is only arriving or leaving
PATH_STATES = 3  # at least
CHANGED_CURL = 0.5
SWINGS, PATH_POINTS = 2, 20
PLACED = r"^(glove\.)?((left|right|hand|pos|position)[_.])*"
DEPTH_SLANT = (0.4, 0.3)  # moving away is drawn up and to the right


@dataclass(frozen=True, eq=False)
class Shape:
    curls: Floats  # (5,) from 0, straight, to 1, closed; the thumb first
    lean: float  # radians clockwise from fingers up
    thumb_on_left: bool


@dataclass(frozen=True, eq=False)
class Sketch:
    shapes: tuple[Shape, ...]  # two if the shape changes, and none if no sensor feels it
    path: Floats | None  # (points, 2), y downwards; a usual sign spans 1


class Sketcher:
    def __init__(self, model: Model, left_handed: bool) -> None:
        readings = Readings(model, left_handed)
        self._left_handed = left_handed
        self._dwells = model.topology.dwells
        trained = np.bincount(readings.trained, minlength=len(self._dwells)) > 0
        own_states = {sign: model.topology.variants[sign][0][:-1] for sign in model.taught_signs}
        chains = {sign: states[trained[states]] for sign, states in own_states.items()}
        in_room = _in_room(readings)
        self._places = _seen_or_turned(readings) if in_room is None else in_room
        # A camera loses a resting hand, and a tilt says little of where it is: then all channels must tell.
        levels = model.levels.means[:, readings.own] if in_room is None else in_room
        self._from_rest = from_rest = np.linalg.norm(levels[:, None] - levels[[START[0], END[-1]]], axis=2).min(axis=1)
        self._cores = {sign: _core(chain, from_rest, PATH_STATES) for sign, chain in chains.items() if len(chain)}
        self._curls, self._leans = curls(readings), _leans(readings)
        self._knuckles = [readings.axes(r"main_shape_", (f"x{point}", f"y{point}")) for point in (0, 5, 17)]
        self._mirrored = left_handed and "camera.main_x" in readings.columns  # its features make every hand a right
        if self._places is not None and self._cores:
            usual = np.median([np.ptp(self._places[core], axis=0).max() for core in self._cores.values()])
            self._places = self._places / (usual + 1e-9) * [-1 if self._mirrored else 1, 1]

    def sketch(self, sign: str) -> Sketch | None:
        core = self._cores.get(sign)
        if core is None or (self._curls is None and self._places is None):
            return None
        shapes = self._shapes(_core(core, self._from_rest, 1))
        return Sketch(shapes, None if self._places is None else _smoothed(self._places[core]))

    def _shapes(self, core: Indices) -> tuple[Shape, ...]:
        if self._curls is None:
            return ()
        third = max(len(core) // 3, 1)
        first, last = (self._shape(self._curls, states) for states in (core[:third], core[-third:]))
        changes = np.abs(first.curls - last.curls).max() > CHANGED_CURL
        return (first, last) if changes else (self._shape(self._curls, core),)

    def _shape(self, all_curls: Floats, states: Indices) -> Shape:
        weights = self._dwells[states] / self._dwells[states].sum()
        bent = weights @ all_curls[states]
        seen = [weights @ points[states] for points in self._knuckles if points is not None]
        if len(seen) < 3:
            lean = 0.0 if self._leans is None else float(weights @ self._leans[states])
            return Shape(bent, lean if self._left_handed else -lean, not self._left_handed)
        wrist, index, little = np.array(seen) @ [-1 if self._mirrored else 1, 1j]
        pointing = (index + little) / 2 - wrist
        return Shape(bent, float(np.angle(pointing * 1j)), bool(((little - index) * pointing.conjugate()).imag > 0))


def _core(chain: Indices, from_rest: Floats, fewest: int) -> Indices:
    far = from_rest[chain]
    arrived = np.flatnonzero(far >= min(ARRIVED_SHARE * far.max(), np.sort(far)[-fewest:][0]))
    return chain[arrived[0] : arrived[-1] + 1]


def _smoothed(path: Floats) -> Floats:
    """Only the slowest swings are kept: at this size, the others would be a scribble."""

    def waves(count: int) -> Floats:
        return np.cos(np.outer(np.linspace(0, np.pi, count), np.arange(min(SWINGS + 1, len(path)))))

    return np.asarray(waves(PATH_POINTS) @ np.linalg.lstsq(waves(len(path)), path)[0])


def _in_room(readings: Readings) -> Floats | None:
    """Where a tracker on the glove puts the hand: (rows, 2)."""
    if (room := readings.axes(PLACED)) is None:
        return None if (flat := readings.axes(PLACED, "xy")) is None else flat * [1, -1]
    # Of the two axes that may be upwards, it is the one in which signing ranges farther.
    up, away = (1, 2) if room[readings.trained, 1].std() > room[readings.trained, 2].std() else (2, 1)
    return np.asarray((room[:, [0, up]] + room[:, [away]] * DEPTH_SLANT) * [1, -1])


def _seen_or_turned(readings: Readings) -> Floats | None:
    """Where a camera sees the hand, or failing that which way it is turned: (rows, 2)."""
    for pattern in (r"^camera\.main_swing_", r"^camera\.((main|left|right|hand)_)*"):
        if (seen := readings.axes(pattern, "xy")) is not None:
            return seen
    turned = (
        readings.axes("", ("yaw", "pitch")),
        readings.axes("", ("roll", "pitch")),
        readings.axes("gravity_?", "xy"),
        readings.axes(PALM, "xy"),
        readings.axes("gyro?_?", "xy"),
    )
    return next((each / each[readings.trained].std(axis=0) * [1, -1] for each in turned if each is not None), None)


def _leans(readings: Readings) -> Floats | None:
    """How far the fingers are from pointing up, as far as a right angle."""
    felt = readings.gravity(r"(palm|back|gravity|(^|\.|left_|right_)acc[a-z]*)_?")
    if felt is not None and (up := readings.in_poses(felt, "FINGERS-UP")) is not None:
        cosines = felt @ up[0] / (np.linalg.norm(felt, axis=1) * np.linalg.norm(up) + 1e-9)
        return np.asarray(np.arccos(np.clip(cosines, 0, 1)))
    pitch = readings.axes("", ("pitch",))
    return None if pitch is None else (1 - readings.share(pitch[:, 0])) * np.pi / 2
