"""Landmarks under a header. A name holds an axis, a point and perhaps a part, in any order and spelling."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from calibration.importing.landmarks.hands import BODY_POINTS, POINTS, Landmarks
from calibration.importing.landmarks.unnamed import POSE_POINTS, landmarks_among
from device.data.frames import Floats

Part = dict[int, dict[str, int]]  # by point and axis, its column

JOINTS = [
    "wrist",
    *(f"thumb {joint}" for joint in ("cmc", "mcp", "ip", "tip")),
    *(f"{finger} {joint}" for finger in ("index", "middle", "ring", "pinky") for joint in ("mcp", "pip", "dip", "tip")),
]
JOINT = re.compile(rf"\b({'|'.join(JOINTS)})\b")
BODY = dict(zip(("nose", "left shoulder", "right shoulder"), BODY_POINTS, strict=True))
POSE = re.compile(r"\b(pose|body)")


def landmarks_named(names: Sequence[str], values: Floats) -> Landmarks | None:
    for parts in _readings_of(tuple(names)):
        poses = [part for name, part in parts.items() if POSE.search(name) or len(part) == POSE_POINTS]
        hands = {name: part for name, part in parts.items() if _is_hand(name, part)}
        if hands:
            order = sorted(hands, key=lambda name: ("world" in name, bool(re.search(r"\b(left|l|lh)\b", name)), name))
            alike = [name for name in order if ("world" in name) == ("world" in order[0])][:2]
            bodies = (_body(values, part) for part in poses)
            found = [_points(values, hands[name], sorted(hands[name])) for name in alike]
            return Landmarks(found, next((body for body in bodies if body is not None), None))
        for part in parts.values():  # several parts may be numbered straight through
            if len(part) > POINTS and (
                whole := landmarks_among(_points(values, part, sorted(part)).reshape(len(values), -1))
            ):
                return whole
    return None


def is_of_face(name: str) -> bool:
    return bool(re.fullmatch(r"([xyz]_)?face_\w*\d+(_[xyz])?", name))


@lru_cache(maxsize=8)
def _readings_of(names: tuple[str, ...]) -> list[dict[str, Part]]:
    """Two ways to group the columns: taking a name's last number for its point, and taking its first."""
    readings: list[dict[str, Part]] = []
    for which in (-1, 0):
        parts: defaultdict[str, Part] = defaultdict(lambda: defaultdict(dict))
        for column, name in enumerate(names):
            words = _words(name)
            axes = [word for word in words if word in ("x", "y", "z")]
            numbers = [place for place, word in enumerate(words) if word.isdigit()]
            if len(axes) == 1 and numbers:
                point = int(words.pop(numbers[which]))
                parts[" ".join(word for word in words if word != axes[0])][point].setdefault(axes[0], column)
        whole = {name: part for name, part in parts.items() if all({"x", "y"} <= axes.keys() for axes in part.values())}
        readings.append(whole)
    return readings


def _words(name: str) -> list[str]:
    """With the names of joints as their numbers."""
    text = " ".join(re.findall(r"[a-z]+|[0-9]{1,6}", name.lower())).replace(" finger", "").replace("little", "pinky")
    text = re.sub(r"\b([lr])([xyz])\b", r"\1 \2", text)
    for point, number in BODY.items():
        if point in text:
            return ["body", str(number), *re.findall(r"\b[xyz]\b", text)]
    return JOINT.sub(lambda joint: str(JOINTS.index(joint[0])), text).split()


def _is_hand(name: str, part: Part) -> bool:
    return len(part) == POINTS == max(part) - min(part) + 1 and not POSE.search(name) and "face" not in name


def _body(values: Floats, part: Part) -> Floats | None:
    wanted = [point + (min(part) if len(part) == POSE_POINTS else 0) for point in BODY_POINTS]
    return _points(values, part, wanted)[..., :2] if part.keys() >= set(wanted) else None


def _points(values: Floats, part: Part, points: Sequence[int]) -> Floats:
    axes = "xyz" if all("z" in part[point] for point in points) else "xy"
    return values[:, np.array([[part[point][axis] for axis in axes] for point in points])]
