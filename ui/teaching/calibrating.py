"""Leads the wearer through the calibration poses."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from calibration.corpus.store import TakeStore
from calibration.sensors.health import sensor_faults
from device.data.channels import GLOVE
from device.data.frames import Frames
from device.data.takes import POSE_PREFIX, Take
from device.hand import CALIBRATION_POSES
from device.source import FINGER_RANGE
from recognizer.models import AnyModel
from recognizer.wearings import fit_check_faults
from ui.conversation.messages import report
from ui.drawing.canvas import Canvas
from ui.drawing.pictures import draw_hand
from ui.drawing.style import (
    BUTTONS,
    CONTENT,
    FAULT,
    GAP,
    GOOD,
    LARGE,
    LARGER,
    MARGIN,
    TEXT,
    cut_bottom,
    cut_top,
    side_by_side,
)
from ui.hub.dialogue import REDO, Dialogue
from ui.hub.frontend import Status
from ui.hud.wording import plainly

WORDS = {
    "REST": "Let your arm hang",
    "FLAT": "Flat hand, palm down",
    "FIST": "Fist, palm down",
    "PALM-UP": "Palm up",
    "THUMB-UP": "Like a handshake",
    "FINGERS-UP": "Fingers up, palm away",
}
CHECK_POSES = ("FLAT", "FIST")
SECONDS_A_POSE, SECONDS_A_CHECK_POSE = 4.0, 2.5
HELD_SECONDS = 1.1  # only the end of a pose is kept, since the hand takes time to get there
FRESH_SECONDS = 3 * 3600  # after which the glove has presumably been off
SKIP = "Skip"
SECONDS_TO_OPEN_AND_CLOSE = 15.0


@dataclass(frozen=True)
class Wearer:
    """Whose takes these are, and the wearing that they belong to."""

    signer: str
    hand: str
    session: str = ""

    def anew(self) -> "Wearer":
        return replace(self, session=datetime.now().isoformat(" ", "seconds"))

    def take(self, name: str, frames: Frames, signs: tuple[str, ...]) -> Take:
        return Take(
            name, replace(frames, times=frames.times - frames.times[0]), signs, self.signer, self.session, self.hand
        )


@dataclass(frozen=True)
class Calibrated:
    wearer: Wearer
    poses: list[Take]
    faults: list[str]


def latest_poses(store: TakeStore) -> tuple[list[Take], bool]:
    """The poses of the last wearing that had any, and whether they are recent."""
    records = [record for record in store.records() if record.signs.startswith(POSE_PREFIX)]
    if not records:
        return [], False
    last = records[-1]
    ids = [record.id for record in records if (record.signer, record.session) == (last.signer, last.session)]
    return list(store.takes(ids).values()), 0 <= time.time() - last.added_at < FRESH_SECONDS


def calibrate(
    dialogue: Dialogue,
    keep: Callable[[list[Take]], object],
    wearer: Wearer,
    check_only: bool,
    model: AnyModel | None,
) -> Calibrated | None:
    """Begins a new wearing, and compares it with how the model was taught. None if the wearer skipped it."""
    while made := _make_poses(dialogue, wearer, check_only):
        wearer, poses, whole = made
        keep(poses)
        # Two poses do not move every sensor, so a check cannot tell that one is stuck.
        broken = [str(fault) for fault in sensor_faults(whole) if not check_only or fault.kind == "dead"]
        said = report("calibrated", faults=(faults := broken + fit_check_faults(model, poses)))
        if not faults:
            dialogue.hub.tell(said)
        if not faults or dialogue.ask(partial(_faults, faults), said, [REDO]) != REDO:
            return Calibrated(wearer, poses, faults)
    return None


def _make_poses(dialogue: Dialogue, wearer: Wearer, check_only: bool) -> tuple[Wearer, list[Take], Frames] | None:
    """The new wearing, the end of each pose, and all of their frames."""
    names, seconds = (CHECK_POSES, SECONDS_A_CHECK_POSE) if check_only else (tuple(WORDS), SECONDS_A_POSE)
    title, trouble = "Fit check" if check_only else "Fit the glove", ""
    while True:
        said = report("calibrate", poses=list(names), seconds=seconds * len(names), trouble=trouble)
        if (
            dialogue.ask(partial(_introduction, title, names, seconds, trouble, wearer), said, [SKIP], go="Start")
            == SKIP
        ):
            return None
        _await_finger_range(dialogue, title, wearer)
        wearer, whole, poses = wearer.anew(), [], []
        for name in names:
            label, status = POSE_PREFIX + name, dialogue.hub.status
            paint = partial(_pose, title, name, wearer, status, status.now, seconds)
            captured = dialogue.capture(paint, report("pose", name=name), [label], seconds)
            if not (frames := captured.frames and captured.frames.of_source(GLOVE)):
                trouble = captured.trouble or "Link lost"
                break
            whole.append(frames)
            poses.append(wearer.take(label, frames[frames.times > frames.times[-1] - HELD_SECONDS], (label,)))
        else:
            return wearer, poses, Frames.joined(whole)


def _await_finger_range(dialogue: Dialogue, title: str, wearer: Wearer) -> None:
    """Until a glove that finds its own range has seen a fist, a flat hand reads as noise."""
    status = dialogue.hub.status
    paint, give_up_at = partial(_open_and_close, title, wearer, status), status.now + SECONDS_TO_OPEN_AND_CLOSE
    while FINGER_RANGE in status.advice and status.now < give_up_at:
        dialogue.watch(paint, 0.1)


def _open_and_close(title: str, wearer: Wearer, status: Status, canvas: Canvas) -> None:
    canvas.title(title)
    pose = CALIBRATION_POSES[CHECK_POSES[int(status.now) % 2]]
    hand, words = cut_bottom(CONTENT, 52)
    draw_hand(canvas, hand, pose, wearer.hand == "left")
    canvas.text("Open and close your hand", words, LARGER)


def _introduction(
    title: str, names: tuple[str, ...], seconds: float, trouble: str, wearer: Wearer, canvas: Canvas
) -> None:
    canvas.title(title)
    words, hands = cut_top(CONTENT, 96)
    asked = f"Copy these {len(names)} hand shapes. It takes {seconds * len(names):.0f} seconds."
    canvas.text(f"{plainly(trouble)}. Try again." if trouble else asked, words, LARGE, FAULT if trouble else TEXT)
    for name, cell in zip(names, side_by_side(hands, [1] * len(names), gap=0), strict=True):
        draw_hand(canvas, cell, CALIBRATION_POSES[name], wearer.hand == "left")


def _pose(title: str, name: str, wearer: Wearer, status: Status, began: float, seconds: float, canvas: Canvas) -> None:
    canvas.title(title)
    hand, words = cut_bottom(CONTENT, 52)
    draw_hand(canvas, hand, CALIBRATION_POSES[name], wearer.hand == "left")
    canvas.text(WORDS[name], words, LARGER)
    elapsed, (bar, step) = status.now - began, side_by_side(BUTTONS, [3, 1], MARGIN)
    word, colour = ("Hold still", GOOD) if elapsed > seconds - HELD_SECONDS - 0.3 else ("Get ready", TEXT)
    canvas.bar(bar.inflate(0, -3 * GAP), elapsed / seconds, colour)
    canvas.text(word, step, LARGE, colour)


def _faults(faults: list[str], canvas: Canvas) -> None:
    canvas.title("Check the glove", FAULT)
    more = [f"and {len(faults) - 4} more"] * (len(faults) > 4)
    canvas.notice("\n".join([*faults[:4], *more]), CONTENT)
