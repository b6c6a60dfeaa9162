"""Captions of real speech through the real `handsay run` and its window. It plays in real time, for five minutes.

Meanwhile a SIMULATED glove signs, and keys move through the lists. Memory is then measured with a camera instead.
"""

import random
import time
from pathlib import Path

import numpy as np
import psutil
from rapidfuzz.distance import Levenshtein

from benchmarks._timing import peak_megabytes, show
from benchmarks._word_times import word_ends
from benchmarks.everything.inputs import WEARER, prepare
from device.captions.moonshine import Moonshine
from device.captions.utterances import RATE_HZ
from device.simulation.signer import SimulatedSigner
from tests.support.commands import Windowed, output
from tests.support.data import shared
from tests.support.speech import joined, readings, word_error, words, write_wav
from tests.support.wearer import wearing

PAUSE_SECONDS, STEP_SECONDS = 0.5, 0.4
LAST_TURN_SECONDS = 20  # the captions' process must still be there when its time is read
CAMERA_TURNS = 5


def main(folder: Path) -> None:
    Moonshine()  # its first use downloads it
    read = readings()
    sound = write_wav(folder / "speech.wav", joined((samples for samples, _ in read), PAUSE_SECONDS))
    _beside_a_glove(folder, sound, read)
    _beside_a_camera(sound)


def _beside_a_glove(folder: Path, sound: Path, read: list[tuple[np.ndarray, str]]) -> None:
    inputs, rng = prepare(folder, "usual"), random.Random(0)
    output("train", inputs.folder / "takes.csv", "--profile", inputs.size)
    phrases = inputs.book.taught({sign for label in inputs.labels for sign in label}).phrases
    lengths = [len(samples) / RATE_HZ + PAUSE_SECONDS for samples, _ in read]
    lists, pictures = [], []
    with (
        wearing(inputs.folder, SimulatedSigner(WEARER, seed=1)) as wearer,
        Windowed("run", "--glove", wearer.source, "--profile", inputs.size, "--captions", sound) as session,
    ):
        start = session.expect("captions", on=True)["at"]
        children = psutil.Process(session.process.pid).children()
        before = [sum(each.cpu_times()[:2]) for each in children]
        while time.monotonic() < start + sum(lengths) - LAST_TURN_SECONDS:
            _wait(session, "press", "signing")
            wearer.perform(rng.choice(phrases).patterns[0])
            lists.append(_wait(session, "press", {"choices", "ready"}))
            if session.seen[-1]["event"] == "ready":  # a busy machine lost the take
                lists.pop()
                time.sleep(1)
                continue
            for _ in range(4):
                time.sleep(STEP_SECONDS)
                pictures.append(_wait(session, "next", "highlight"))  # which is told once its picture is up
            session.send("stop")
            time.sleep(1)
        spent = max(sum(each.cpu_times()[:2]) - then for each, then in zip(children, before, strict=True))
        share = spent / (time.monotonic() - start)
        session.expect("captions", on=False)
    captions = [each for each in session.seen if each["event"] == "caption"]
    said = " ".join(text for _, text in read)
    heard = " ".join(each["text"] for each in captions if each["final"])
    begins = start + np.cumsum([0, *lengths[:-1]])
    ends = np.concatenate(
        [at + word_ends(samples, words(text)) for at, (samples, text) in zip(begins, read, strict=True)]
    )
    delays = _delays(captions, words(said), ends)
    show(f"word error, of {len(ends)} words", 100 * word_error(said, heard), "%", "6")
    show(f"from a word's end until it shows rightly, median of {len(delays)}", np.median(delays), "s")
    show("  95th percentile", np.percentile(delays, 95), "s", "1")
    show("  share within a second", 100 * np.mean(delays <= 1), "%")
    show("share of a core for captions, of talk with no break", 100 * share, "%", "50")
    show(f"stop press to list, 95th percentile of {len(lists)}", 1000 * np.percentile(lists, 95), "ms", "50")
    show(
        f"a control to its picture, 99th percentile of {len(pictures)}", 1000 * np.percentile(pictures, 99), "ms", "33"
    )


def _beside_a_camera(sound: Path) -> None:
    video = shared("video/signs/BATHROOM.mp4")
    with Windowed("run", "--camera", video, "--model", "asl", "--captions", sound) as session:
        session.expect("voice", name="piper")
        session.expect("caption", final=True)
        for _ in range(CAMERA_TURNS):
            session.send("press")
            session.expect("performed")
            session.send("press")
            listed = session.expect({"choices", "ready"})  # a busy machine may lose the take
            for control in (*["next"] * listed["rejected"], "select", "stop") if "phrases" in listed else ():
                time.sleep(1)
                session.send(control)
            time.sleep(1)
        command = psutil.Process(session.process.pid)
        memory = sum(peak_megabytes(each.pid) for each in (command, *command.children(recursive=True)))
    show("peak memory with a camera, the base model and Piper, over all processes", memory, "MB", "800")


def _wait(session: Windowed, control: str, event: str | set[str]) -> float:
    start = time.monotonic()
    session.send(control)
    return session.expect(event)["at"] - start


def _delays(captions: list[dict], said: list[str], ends: np.ndarray) -> np.ndarray:
    """Of the words that are right in some caption."""
    shown, settled = np.full(len(said), np.nan), []
    for caption in captions:
        heard = [*settled, *words(caption["text"])]
        begun = int(np.searchsorted(ends, caption["at"])) + 1
        for block in Levenshtein.opcodes(said[:begun], heard).as_matching_blocks():
            places = slice(block.a, block.a + block.size)
            shown[places] = np.fmin(shown[places], caption["at"])
        settled = heard if caption["final"] else settled
    return (shown - ends)[~np.isnan(shown)]
