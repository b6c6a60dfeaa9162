"""Checks each part of the device, and says how to mend what is wrong."""

import os
import queue
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import TypeGuard

import pygame

from calibration.sensors.health import sensor_faults
from device.controls.bindings import WINDOW_DEVICES, Control
from device.controls.evdev_reader import device_of, input_devices
from device.data.errors import HandsayError
from device.data.frames import Frames
from device.data.takes import Take
from device.gloves.identify import identify
from device.gloves.linked import LinkedGlove
from device.gloves.merged import prefix_of
from device.gloves.spec import GloveSpec
from device.source import Advice, BatteryChanged, Dropped, LinkChanged, SourceEvent
from device.speech.events import VoiceChanged
from device.speech.output import open_mixer
from device.speech.playback import load_sound
from device.speech.synthesiser import Synthesiser
from phrasebook.book import Phrasebook
from phrasebook.reach import signable
from recognizer.models import AnyModel
from recognizer.wearings import fit_check_faults, signing_faults
from ui.hub.frontend import LOW_BATTERY

LISTEN_SECONDS = 4.0
MAX_DROPPED_SHARE = 0.02


@dataclass(frozen=True)
class Finding:
    part: str
    ok: bool
    message: str


def check_glove(
    spec: GloveSpec, needs: tuple[str, ...], model: AnyModel | None, ask: Callable[[str], None]
) -> Iterator[Finding]:
    part = spec.title
    try:
        found = identify(spec, may_write=True)
        other = None if found or not spec.is_serial else identify(spec.changed(baud=0, protocol=""), may_write=True)
    except HandsayError as error:
        yield Finding(part, False, str(error))
        return
    if not found:
        mend = "check its power, its cable and its firmware, or set its baud rate or protocol"
        mend = f"the baud rate or protocol is wrong. It is {other}: run `handsay devices` again" if other else mend
        yield Finding(part, False, f"nothing readable comes from {spec.source}: {mend}")
        return
    yield Finding(part, True, f"{spec.source} is {found}")
    ask(f"Open and close your hand, and then {'make some of your signs' if needs else 'turn it'} for a few seconds.")
    events = _listen(LinkedGlove(found.spec, needs), LISTEN_SECONDS * (2 if needs else 1))
    yield from _check_stream(spec, events, model)


def _check_stream(spec: GloveSpec, events: Sequence[SourceEvent], model: AnyModel | None) -> Iterator[Finding]:
    part, pieces = spec.title, [event for event in events if isinstance(event, Frames)]
    if not pieces:
        unfit = next((f"{each.reason}. Name its channels, or train on it" for each in events if _is_unfit(each)), "")
        yield Finding(part, False, unfit or "it stopped sending: check its cable and its battery")
        return
    frames = Frames.joined(pieces)
    dropped = sum(event.count for event in events if isinstance(event, Dropped))
    steady = dropped <= 1 + MAX_DROPPED_SHARE * len(frames)
    rate = f"{frames.rate_hz:.0f} frames a second, {dropped} dropped"
    yield Finding(part, steady, rate if steady else f"{rate}: send fewer, raise the baud rate, or move closer")
    advice = {event.subject: event.message for event in events if isinstance(event, Advice)}
    named = replace(frames, channels=tuple(prefix_of(spec.name) + name for name in frames.channels))
    yield from (Finding(part, False, fault) for fault in (*advice.values(), *signing_faults(model, named)) if fault)
    for fault in sensor_faults(frames):
        yield Finding(part, False, str(fault))
    levels = [event.share for event in events if isinstance(event, BatteryChanged) and event.share is not None]
    if levels:
        charged, level = levels[-1] > LOW_BATTERY, f"battery at {levels[-1]:.0%}"
        yield Finding(part, charged, level if charged else f"{level}: charge it")


def check_last_fit(model: AnyModel, poses: Sequence[Take]) -> Iterator[Finding]:
    for fault in fit_check_faults(model, poses):
        yield Finding("fit check", False, f"{fault}. Run `handsay calibrate --check` once it is put right")


def check_controls(bindings: Mapping[str, Control]) -> Iterator[Finding]:
    present = {device.identity: device for device in input_devices()}
    devices = {device_of(name) for name in bindings if not name.startswith(WINDOW_DEVICES)}
    for identity in sorted(device for device in devices if not device.endswith("glove")):
        if identity not in present:
            yield Finding("controls", False, f"{identity} is not connected: wake it with a press, or pair it again")
        elif not os.access(present[identity].path, os.R_OK):
            mend = "run `sudo usermod -aG input $USER`, then log in again"
            yield Finding("controls", False, f"no permission to read {identity}: {mend}")
        else:
            yield Finding("controls", True, f"{identity} is connected")
    yield Finding(
        "controls",
        True,
        f"{len(bindings)} bound" if bindings else "keyboard and mouse; `handsay controls` binds others",
    )


def check_voice(voice: str) -> Iterator[Finding]:
    """Makes a sound and loads it as if to play it, but plays nothing: the wearer has not chosen to speak."""
    try:
        open_mixer()
        yield Finding("speaker", True, "the sound output opens")
    except pygame.error as error:
        yield Finding(
            "speaker", False, f"no sound output ({error}): connect a speaker and pick it in the system's settings"
        )
    events: list[object] = []
    try:
        with closing(Synthesiser(voice, events.append)) as synthesiser:
            synthesiser.finish_downloading()
            sound = synthesiser.synthesise("Test.")
        if pygame.mixer.get_init():
            load_sound(sound)
        loaded = [event for event in events if isinstance(event, VoiceChanged)][-1]
        yield Finding("voice", True, f"the {loaded.name} voice works{loaded.note and f'; {loaded.note}'}")
    except HandsayError as error:
        yield Finding("voice", False, str(error))
    finally:
        pygame.mixer.quit()


def check_model(model: AnyModel, book: Phrasebook) -> Finding:
    usable = len(signable(book, model).phrases)
    kind = "simulated signs" if model.trained_on.simulated else "signs"
    summary = f"{len(model.signs)} {kind}, for {usable} of {len(book.phrases)} phrases"
    return Finding(
        "model", usable > 0, summary if usable else f"{summary}: teach the book's signs, or use another book"
    )


def _is_unfit(event: SourceEvent) -> TypeGuard[LinkChanged]:
    return isinstance(event, LinkChanged) and "the model needs" in event.reason


def _listen(glove: LinkedGlove, seconds: float) -> Sequence[SourceEvent]:
    """The seconds count from the first frame, since opening the port may have reset the board."""
    inbox: queue.SimpleQueue[SourceEvent] = queue.SimpleQueue()
    events: list[SourceEvent] = []
    with closing(glove), suppress(queue.Empty):
        glove.start(inbox.put)
        deadline = time.monotonic() + 2 * LISTEN_SECONDS + seconds
        while (left := deadline - time.monotonic()) > 0:
            events.append(inbox.get(timeout=left))
            if isinstance(events[-1], Frames):
                deadline = min(deadline, time.monotonic() + seconds)
    return events
