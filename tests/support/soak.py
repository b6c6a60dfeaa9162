"""A day's wear, sped up: the real command and window, a glove, a camera, and one fault after another."""

import errno
import os
import random
import resource
import time
from bisect import bisect
from collections import Counter
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import cycle
from math import ceil

import psutil

from calibration.profile import Profile
from calibration.settings.camera import CameraSpec
from calibration.settings.stored import Settings
from device.camera.simulated import colour_model
from device.captions.captioner import CRASHED
from device.captions.utterances import RATE_HZ
from device.controls.bindings import BOUNCE_SECONDS, DOUBLE_PRESS_SECONDS
from recognizer.model_file import save_model
from tests.support.cameras import MjpegServer, grey
from tests.support.commands import Windowed
from tests.support.footage import Footage
from tests.support.loudspeaker import Loudspeaker
from tests.support.speech import as_bytes, joined, readings
from tests.support.wearer import QuickSigner, wearing

GLOVE_PACE, FOOTAGE_PACE = 15, 3
CAMERA_TAKE_PACE = 7  # of the glove beside the camera, which then signs for about half a second
PAUSE_SECONDS = 3  # between the utterances that the microphone hears
TALK_SECONDS_A_TURN, SPARE_TALK_SECONDS = 2, 600
HANG_SECONDS = 40
SOUND_LAG_SECONDS = 0.5  # through the driver's and the FIFO's buffers
YEARS = 365 * 86_400


@dataclass(frozen=True)
class Usage:
    turn: int
    megabytes: float  # of all its processes
    threads: int
    descriptors: int


@dataclass
class Day:
    turns: int = 0
    lists: int = 0
    captions: int = 0  # final ones
    cores: float = 0  # the share that its processes used
    faults: Counter = field(default_factory=Counter)
    chosen: list = field(default_factory=list)  # text, from when, until when
    said: list = field(default_factory=list)  # text, when
    sounded_at: list = field(default_factory=list)
    usage: list = field(default_factory=list)

    def unchosen_phrases(self):
        return [text for text, at in self.said if self._chosen_at(at, 0) != text]

    def unchosen_sounds(self):
        return [at for at in self.sounded_at if self._chosen_at(at, SOUND_LAG_SECONDS) is None]

    def _chosen_at(self, at, lag):
        place = bisect(self.chosen, at, key=lambda choice: choice[1])
        return self.chosen[place - 1][0] if place and at <= self.chosen[place - 1][2] + lag else None


def wear_glove(folder, book_path, sentences, train, turns, calm_turns, captions=False):
    """A simulated glove is recognised, beside a camera that finds it by colour. `train` makes a model of takes."""
    signer, profile = QuickSigner(wearer=3, pace=GLOVE_PACE), Profile.named("glove")
    profile.update_settings(lambda _: Settings(camera=CameraSpec(colour=colour_model().to_json())))
    save_model(train([signer.take(signs) for signs in sentences]), profile.model)
    with _worn(folder, profile, signer, None, turns if captions else None, "--phrasebook", book_path) as soak:
        return soak.run(sentences, turns, calm_turns)


def wear_camera(folder, sentences, turns, calm_turns):
    """The base model reads real videos, beside captions. The glove is only shown, and sets the length of a take."""
    signer, footage = QuickSigner(wearer=3, pace=CAMERA_TAKE_PACE), Footage(FOOTAGE_PACE)
    with _worn(folder, Profile.named("camera"), signer, footage, turns, "--model", "asl") as soak:
        return soak.run(sentences, turns, calm_turns)


@contextmanager
def _worn(folder, profile, signer, footage, captioned_turns, *options):
    (folder := folder / profile.name).mkdir()
    with (
        MjpegServer(footage and footage.picture) as camera,
        wearing(folder, signer) as wearer,
        closing(Loudspeaker(folder / "speaker")) as speaker,
    ):
        options += "--glove", wearer.source, "--camera", camera.url, "--profile", profile.name, "--notes", "Soak"
        environment, has_captions = speaker.environment, captioned_turns is not None
        if has_captions:
            options += "--captions", "mic"
            environment = environment | {"SDL_DISKAUDIOFILEIN": _talk(folder / "talk.raw", captioned_turns)}
        with Windowed("run", *options, **environment) as session:
            yield _Soak(session, wearer, camera, speaker, footage, has_captions)


def _talk(path, turns):
    """Real speech for SDL's disk driver to give as the microphone's, more than enough for that many turns."""
    talk = joined((samples for samples, _ in readings()), PAUSE_SECONDS)
    repeats = ceil((SPARE_TALK_SECONDS + turns * TALK_SECONDS_A_TURN) * RATE_HZ / len(talk))
    path.write_bytes(as_bytes(talk) * repeats)
    return str(path)


class _Soak:
    def __init__(self, session, wearer, camera, speaker, footage, has_captions):
        self._session, self._wearer, self._camera, self._speaker = session, wearer, camera, speaker
        self._footage, self._has_captions, self._rng = footage, has_captions, random.Random(0)
        self._process, self._day = psutil.Process(session.process.pid), Day(sounded_at=speaker.sounded_at)

    def run(self, sentences, turns, calm_turns):
        """At least that many turns, and every fault."""
        self._sentences, began = sentences, time.monotonic()
        faults = [self.unplug, self.noise, self.frozen_camera, self.no_speaker, self.dead_voice, self.full_disk]
        faults += [self.clock_jump, *[self.dead_captions] * self._has_captions]
        self._expect("voice")
        self._await("link", up=True)
        for fault in cycle(faults):
            for _ in range(calm_turns):
                self._turn()
            self._count()
            if fault == faults[0]:
                self._measure()
                if self._day.turns >= turns and self._day.faults:
                    break
            fault()
            self._day.faults[fault.__name__] += 1
        self._day.cores = sum(sum(each.cpu_times()[:4]) for each in self._family()) / (time.monotonic() - began)
        return self._day

    def unplug(self):
        self._turn(in_mid_take=self._wearer.port.unplug)
        self._turns_until("glove", up=False)
        self._wearer.port.plug()
        self._expect("glove", up=True)

    def noise(self):
        for _ in range(2):
            self._turn(in_mid_take=lambda: self._wearer.port.notify(self._rng.randbytes(2000)))

    def frozen_camera(self):
        self._camera.frozen = grey(self._rng.randrange(60, 200))
        self._turns_until("camera", up=False)
        self._camera.frozen = None
        self._turns_until("camera", up=True)

    def no_speaker(self):
        self._speaker.unplug()
        self._turns_until("speech_failed")
        self._speaker.plug()
        self._turns_until("output", ok=True)

    def dead_voice(self):
        self._turn(at_end=lambda: self._child(with_piper=True).kill())
        self._turns_until("error", message="The voice failed: restarting")
        self._turns_until("voice", name="piper")

    def full_disk(self):
        """No file may grow."""
        before = self._process.rlimit(resource.RLIMIT_FSIZE)
        self._process.rlimit(resource.RLIMIT_FSIZE, (0, before[1]))
        self._turns_until("error", message=f"Could not save the notes: {os.strerror(errno.EFBIG)}")
        self._process.rlimit(resource.RLIMIT_FSIZE, before)

    def clock_jump(self):
        seconds = self._rng.choice([3600, 86_400, 10 * YEARS])
        for jump in (-seconds, seconds):
            self._turn(in_mid_take=lambda jump=jump: self._session.send(f"clock {jump}"))

    def dead_captions(self):
        """They are turned on again from the menu, and the wearer then waits to read one."""
        self._turn(at_end=lambda: self._child(with_piper=False).kill())
        self._turns_until("error", message=CRASHED)
        time.sleep(DOUBLE_PRESS_SECONDS)
        self._session.go_to("Turn captions on", pause=1.5 * BOUNCE_SECONDS)
        self._expect("captions", on=True)
        self._expect("caption", final=True)

    def _child(self, with_piper):
        """The voice's process, or the captions'."""

        def has_loaded(child, library):
            return any(library in each.path for each in child.memory_maps())

        models = [child for child in self._process.children() if has_loaded(child, "onnxruntime")]
        return next(child for child in models if has_loaded(child, "/piper/") == with_piper)

    def _has_seen(self, event, fields):
        return any(each.items() >= (fields | {"event": event}).items() for each in self._session.seen)

    def _await(self, event, **fields):
        if not self._has_seen(event, fields):
            self._expect(event, **fields)

    def _turns_until(self, event, **fields):
        deadline = time.monotonic() + HANG_SECONDS
        while not self._has_seen(event, fields):
            assert time.monotonic() < deadline, f"no {event} {fields}"
            self._turn()

    def _turn(self, in_mid_take=bool, at_end=bool):
        session, rng = self._session, self._rng
        self._day.turns += 1
        time.sleep(BOUNCE_SECONDS)
        if self._footage:
            self._footage.cue()
        self._wearer.sign(session, rng.choice(self._sentences), in_mid_take)
        listed = self._expect({"choices", "ready"})
        at_end()
        if listed["event"] == "ready":
            return
        self._day.lists += 1
        if self._day.turns % 10 == 0:  # a list that is looked at and left must stay silent
            time.sleep(2 * SOUND_LAG_SECONDS * (self._day.turns % 50 == 10))
        else:
            text = listed["phrases"][0]
            if listed["rejected"] or rng.random() < 0.3:
                session.send("next")
                text = self._expect("highlight")["text"]
            if self._choose(text) == "spoken":
                return
        session.send("stop")
        self._expect("ready")

    def _choose(self, text):
        """Most phrases are cut short, or the day would take one."""
        since = time.monotonic()
        self._session.send("select")
        event = self._expect({"speaking", "speech_failed", "menu", "signing"})  # a gap for a name is fingerspelled
        if event["event"] == "speaking":
            if self._rng.random() > 0.02:
                self._session.send("stop")
            event = self._expect({"spoken", "interrupted", "speech_failed"})
            self._day.chosen.append((text, since, event["at"]))
            if event["event"] != "speech_failed":
                self._expect("ready")
                return "spoken"
            time.sleep(BOUNCE_SECONDS)
        return event["event"]

    def _expect(self, event, **fields):
        return self._session.expect(event, HANG_SECONDS, deadline=time.monotonic() + HANG_SECONDS, **fields)

    def _count(self):
        seen, self._session.seen = self._session.seen, []
        self._day.said += [(each["text"], each["at"]) for each in seen if each["event"] == "speaking"]
        self._day.captions += sum(each["event"] == "caption" and each["final"] for each in seen)

    def _family(self):
        return [self._process, *self._process.children()]

    def _measure(self):
        family, open_files = self._family(), []
        for _ in range(5):  # a save that is under way holds two more for a moment, whereas a leak stays
            open_files.append(sum(each.num_fds() for each in family))
            time.sleep(0.05)
        self._day.usage.append(
            Usage(
                self._day.turns,
                sum(each.memory_info().rss for each in family) / 1e6,
                sum(each.num_threads() for each in family),
                min(open_files),
            )
        )
