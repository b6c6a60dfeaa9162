"""The real `handsay run` with its window and Piper, worked by keys: with a SIMULATED glove, and with real videos.

Each is worn first by itself, and then beside captions of real speech with no break. Spelled words come last.
"""

import random
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
import psutil

from benchmarks._timing import peak_megabytes, seconds, show
from benchmarks.everything.inputs import WEARER, Inputs
from device.captions.moonshine import Moonshine
from device.controls.bindings import BOUNCE_SECONDS
from device.simulation.sensors import COUNTS_PER_G, ZERO_G_COUNTS
from device.simulation.signer import CHANNELS, SimulatedSigner
from phrasebook.book import COMMITS
from phrasebook.slots import SLOT
from tests.support.commands import Windowed, output
from tests.support.data import shared
from tests.support.speech import joined, readings, write_wav
from tests.support.wearer import Wearer, wearing

STARTS, WAITING_SECONDS, TRAINING_CONTROLS = 3, 6, 100
GLOVE_TURNS, CAMERA_TURNS, CAPTIONED_TURNS, SPELLED_TURNS = 40, 24, 12, 12
FIRST_TAKES = 10  # of a wearing, while the recognizer is still finding out how the glove sits
READING_SECONDS, STEP_SECONDS = 1.0, 0.2  # of the modelled wearer
GAIN_SPREAD, OFFSET_SPREAD = 0.1, 0.2 * COUNTS_PER_G


class _DriftedSigner(SimulatedSigner):
    """The glove sits differently from its lessons: each channel has another gain and offset."""

    def performance(self, signs):
        take, poses = super().performance(signs)
        gains, offsets = np.random.default_rng(0).normal([1, 0], [GAIN_SPREAD, OFFSET_SPREAD], (len(CHANNELS), 2)).T
        values = ZERO_G_COUNTS + offsets + gains * (take.frames.values - ZERO_G_COUNTS)
        return replace(take, frames=replace(take.frames, values=values.round())), poses


def measure(inputs: Inputs) -> None:
    Moonshine()  # its first use downloads it
    talk = write_wav(inputs.folder / "talk.wav", joined((samples for samples, _ in readings()[:24]), 0.5))
    show("handsay --help, median of 9", median(seconds(output, "--help") for _ in range(9)), "s", "0.2")
    _show_start("handsay demo to its first screen", ("demo",), ready=("picture",))
    _with_glove(inputs, talk)
    _with_camera(talk)
    _with_spelled_words()


def _with_glove(inputs: Inputs, talk: Path) -> None:
    print("with a glove that sits differently from its lessons")
    output("train", inputs.folder / "takes.csv", "--profile", inputs.size)
    taught = inputs.book.taught({sign for label in inputs.labels for sign in label})
    plain = [each.usual_way for each in taught.phrases if not SLOT.search(each.text) and COMMITS not in each.tags]
    ways = random.Random(0).sample(plain, GLOVE_TURNS + CAPTIONED_TURNS)
    with wearing(inputs.folder, _DriftedSigner(WEARER, seed=1)) as wearer:
        command = "run", "--glove", wearer.source, "--profile", inputs.size
        _show_start("handsay run to ready", command)
        with Windowed(*command) as session:
            timer = _Timer(session, wearer, {"voice"})
            show("share of a core when waiting", timer.share_when_waiting(), "%", "3")
            for signs in ways[:GLOVE_TURNS]:
                timer.turn(signs)
            show("share of a core when signing", timer.share_when_signing(), "%", "15")
            show("peak memory with glove and voice, summed over its processes", timer.memory(), "MB", "350")
            timer.browse_while_training(inputs.folder / "takes.csv")
        timer.show()
        show(f"stop press to list, slowest of the first {FIRST_TAKES}", 1000 * max(timer.lists[:FIRST_TAKES]), "ms")
        print("with that glove, put on anew, beside captions")
        with Windowed(*command, "--captions", talk) as session:
            timer = _Timer(session, wearer, {"voice", "caption"})
            for signs in ways[GLOVE_TURNS:]:
                timer.turn(signs, speak=False)
        timer.show()


def _with_camera(talk: Path) -> None:
    print("with a camera and the base model")
    command = "run", "--camera", shared("video/signs"), "--model", "asl"
    _show_start("handsay run to ready", command)
    with Windowed(*command) as session:
        timer = _Timer(session, None, {"voice", "link"})
        for _ in range(CAMERA_TURNS):
            timer.turn(speak=False)
        show("share of a core when signing", timer.share_when_signing(), "%")
    timer.show()
    print("with a camera and the base model, beside captions")
    with Windowed(*command, "--captions", talk) as session:
        timer = _Timer(session, None, {"voice", "link", "caption"})
        for number in range(CAPTIONED_TURNS):
            timer.turn(speak=number % 3 == 0)
        show("peak memory with camera, captions and voice, summed over its processes", timer.memory(), "MB", "800")
    timer.show()


def _with_spelled_words() -> None:
    print("with a camera and the base model, on fingerspelled words")
    with Windowed("run", "--camera", shared("video/words"), "--model", "asl") as session:
        timer = _Timer(session, None, {"voice", "link"})
        for _ in range(SPELLED_TURNS):
            timer.turn(speak=False)
    timer.show()


def _show_start(what: str, command: tuple[object, ...], ready: tuple[str, ...] = ("picture", "link")) -> None:
    """By default, ready is the first picture with the sensor's link up."""
    starts = []
    for _ in range(STARTS):
        start = time.monotonic()
        with Windowed(*command) as session:
            times = _first_times(session, {*ready, "voice"})
        starts.append(np.array([max(times[event] for event in ready), times["voice"]]) - start)
    show(f"{what}, median of {STARTS}", np.median(starts, axis=0)[0], "s", "1.5")
    show("  and until the voice has loaded", np.median(starts, axis=0)[1], "s")


def _first_times(session: Windowed, events: set[str]) -> dict[str, float]:
    times: dict[str, float] = {}
    while due := events - times.keys():
        if (event := session.expect(due)).get("up", True):
            times[event["event"]] = event["at"]
    return times


class _Timer:
    """With no wearer of a glove, each press plays the camera's next video."""

    def __init__(self, session: Windowed, wearer: Wearer | None, loaded: set[str]) -> None:
        _first_times(session, loaded)
        self._session, self._wearer, self._rng = session, wearer, random.Random(0)
        command = psutil.Process(session.process.pid)
        self._family = [command, *command.children(recursive=True)]
        self._pictures: defaultdict[str, list[float]] = defaultdict(list)
        self.lists, self._sounds, self._signing = [], [], np.zeros(2)

    def show(self) -> None:
        show(f"stop press to list, median of {len(self.lists)}", _ms(self.lists, 50), "ms")
        show("  95th percentile", _ms(self.lists, 95), "ms", "30")
        if self._sounds:
            show(f"select to first sound, 95th percentile of {len(self._sounds)}", _ms(self._sounds, 95), "ms", "100")
        for when, waits in self._pictures.items():
            show(f"a control to its picture {when}, 99th percentile of {len(waits)}", _ms(waits, 99), "ms", "33")

    def share_when_waiting(self) -> float:
        time.sleep(2)
        before = self._spent()
        time.sleep(WAITING_SECONDS)
        return 100 * np.divide(*(self._spent() - before))

    def share_when_signing(self) -> float:
        return 100 * np.divide(*self._signing)

    def memory(self) -> float:
        return sum(peak_megabytes(each.pid) for each in self._family)

    def turn(self, signs: tuple[str, ...] = (), speak: bool = True) -> None:
        self._work("press", "in a turn")
        before = self._spent()
        if self._wearer:
            self._wearer.perform(signs)
        else:
            self._session.expect("performed")
        self._signing += self._spent() - before
        if (listed := self._await("press", {"choices", "ready"}, self.lists))["event"] == "ready":
            self.lists.pop()
            print("  a take was lost, and is not counted")
        elif speak:
            self._speak(steps=listed["rejected"] + self._rng.choice([0, 0, 0, 1, 2, 3, 4]))
        else:
            self._step(2)
            self._work("stop", "in a turn")
        time.sleep(STEP_SECONDS)

    def browse_while_training(self, takes: Path) -> None:
        """Through the quick phrases, which keeps the voice busy too."""
        self._session.send(f"train {takes}")
        self._session.expect("training")
        for control in ("next", "select", *["next"] * (TRAINING_CONTROLS - 2)):
            time.sleep(BOUNCE_SECONDS + self._rng.uniform(0.01, 0.04))
            self._work(control, "while training")

    def _speak(self, steps: int) -> None:
        time.sleep(READING_SECONDS)
        self._step(steps)
        speaks = self._await("select", {"speaking", "menu"}, self._sounds)["event"] == "speaking"
        if not speaks:
            self._sounds.pop()  # it has a gap to fill, or commits
        time.sleep(STEP_SECONDS)
        self._work("stop", "while speaking" if speaks else "in a turn")

    def _step(self, count: int) -> None:
        for _ in range(count):
            self._await("next", "highlight", self._pictures["in a turn"])  # which is told once its picture is up
            time.sleep(STEP_SECONDS)

    def _work(self, control: str, when: str) -> None:
        self._await(control, {"press": "signing", "stop": "ready"}.get(control, "picture"), self._pictures[when])

    def _await(self, control: str, event: str | set[str], waits: list[float]) -> dict:
        start = time.monotonic()
        self._session.send(control)
        while (answer := self._session.expect(event))["at"] < start:
            pass
        waits.append(answer["at"] - start)
        return answer

    def _spent(self) -> np.ndarray:
        """Processor time, and the time."""
        return np.array([sum(sum(each.cpu_times()[:2]) for each in self._family), time.monotonic()])


def _ms(waits: list[float], percentile: int) -> float:
    return 1000 * float(np.percentile(waits, percentile))
