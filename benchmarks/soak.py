"""5,000 turns with the apartment book and captions, under every fault in turn. It fails on a crash, a hang or a leak.

In 2,000 the base model reads real videos, sped up, from a camera. The others are a SIMULATED glove's. The two wearings
run side by side.
"""

import os
import time
import traceback
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from statistics import median

from benchmarks._timing import show
from calibration.teaching.lessons import lessons
from phrasebook.book import read_phrasebook
from recognizer.training.embedded import train_gaussians
from recognizer.training.pipeline import train
from tests.support.data import APARTMENT
from tests.support.soak import Day, wear_camera, wear_glove

TURNS = int(os.environ.get("HANDSAY_SOAK_TURNS", "5000"))
CAMERA_TURNS, GLOVE_TURNS = 2 * TURNS // 5, 3 * TURNS // 5
IS_TRIAL = TURNS < 500  # too short to show a leak, so it only tries each fault, with a quick model
CALM_TURNS = 3 if IS_TRIAL else 30  # between two faults
MOST_GROWTH = {"megabytes": 20, "threads": 1, "descriptors": 1}


def main(folder: Path) -> None:
    sentences = [prompt for lesson in lessons(read_phrasebook(APARTMENT), {}) for prompt in lesson.prompts]
    training, start, failures = train_gaussians if IS_TRIAL else train, time.monotonic(), []
    with ProcessPoolExecutor(2) as pool:
        camera = pool.submit(wear_camera, folder, sentences, CAMERA_TURNS, CALM_TURNS)
        glove = pool.submit(wear_glove, folder, APARTMENT, sentences, training, GLOVE_TURNS, CALM_TURNS, captions=True)
        wearings = {camera: "the camera and the base model", glove: "the glove"}
        for done in as_completed(wearings):
            if error := done.exception():  # it is shown at once, since the other may go on for half an hour
                traceback.print_exception(error)
                failures.append(f"with {wearings[done]}: {error!r}")
            else:
                failures += _report(wearings[done], done.result(), time.monotonic() - start)
    assert not failures, failures


def _report(wearing: str, day: Day, seconds: float) -> list[str]:
    """Returns what went wrong."""
    print(f"with {wearing}")
    show("turns", day.turns, "")
    show("taking", seconds / 60, "min")
    show("share of a core", 100 * day.cores, "%")
    for fault, count in day.faults.items():
        show(f"  {fault.replace('_', ' ')}", count, "")
    show("lists shown", day.lists, "")
    show("final captions", day.captions, "")
    show("phrases spoken", len(day.said), "")
    show("  unchosen", len(day.unchosen_phrases()), "", "0")
    show("  stretches of sound outside a chosen phrase", len(day.unchosen_sounds()), "", "0")
    failures = ["unchosen speech"] if day.unchosen_phrases() or day.unchosen_sounds() else []
    fifth = max(1, len(day.usage) // 5)
    for name, most in MOST_GROWTH.items():
        values = [getattr(each, name) for each in day.usage]
        early, late = median(values[fifth : 2 * fifth]), median(values[-fifth:])
        show(f"{name}: the median of the second fifth", early, "")
        show(f"{name}: of the last", late, "", f"up to {most} more")
        if late - early > most:
            failures.append(f"{name} grew")
    print("  megabytes over the day:", *(round(each.megabytes) for each in day.usage))
    return [f"with {wearing}: {failure}" for failure in failures]
