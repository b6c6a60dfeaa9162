"""Plays one sound, and reports what really happened to it."""

import io
import threading
import time
from collections.abc import Callable
from contextlib import closing, nullcontext
from dataclasses import dataclass

import pygame

from device.data.errors import HandsayError
from device.speech.events import SpeechEnded, SpeechStarted
from device.speech.hearing import LONGEST_DELAY_SECONDS, was_heard
from device.speech.microphone import Microphone
from device.speech.output import Output
from device.speech.voice import Voice

POLL_SECONDS = 0.005
STALL_SECONDS = 2.0


def load_sound(file: bytes) -> pygame.mixer.Sound:
    """The mixer must be open."""
    try:
        sound = pygame.mixer.Sound(file=io.BytesIO(file))
    except pygame.error as error:
        raise HandsayError(f"the voice made a sound that cannot be played: {error}") from None
    if not sound.get_raw().strip(b"\0"):
        raise HandsayError("the voice made only silence")
    return sound


@dataclass(frozen=True)
class Playback:
    turn: int
    output: Output
    voice: Callable[[], Voice]  # asked again and again, so that the volume can change in mid-phrase
    interrupt: threading.Event
    post: Callable[[SpeechStarted | SpeechEnded], None]
    sounding: Callable[[bool], None]

    def play(self, file: bytes) -> None:
        self.output.open()
        sound = load_sound(file)
        if self.voice().volume <= 0:
            raise HandsayError("the volume is at zero")
        if self.interrupt.is_set():
            return
        rate_hz = round(len(pygame.sndarray.samples(sound)) / sound.get_length())
        with closing(Microphone(rate_hz)) if self.voice().listen_back else nullcontext() as microphone:
            try:
                self.sounding(True)
                self._sound_out(sound)
            finally:
                self.sounding(False)
            heard = self._heard(sound, microphone, rate_hz) if microphone and microphone.is_open else None
        if not self.interrupt.is_set():
            self.post(SpeechEnded(self.turn, heard))

    def _sound_out(self, sound: pygame.mixer.Sound) -> None:
        sound.set_volume(self.voice().volume)
        channel = sound.play()
        self.post(SpeechStarted(self.turn, sound.get_length()))
        deadline = time.monotonic() + 1.2 * sound.get_length() + STALL_SECONDS
        while channel.get_busy():
            if self.interrupt.wait(POLL_SECONDS):
                channel.stop()
                return
            if time.monotonic() > deadline:
                raise pygame.error("the device stopped playing")
            sound.set_volume(self.voice().volume)
            self.output.check()

    def _heard(self, sound: pygame.mixer.Sound, microphone: Microphone, rate_hz: int) -> bool | None:
        deadline = time.monotonic() + STALL_SECONDS
        while microphone.seconds < sound.get_length() + LONGEST_DELAY_SECONDS and time.monotonic() < deadline:
            if self.interrupt.wait(POLL_SECONDS):
                return None
        if not microphone.seconds:
            return None
        played = pygame.sndarray.array(sound)
        return was_heard(played.reshape(len(played), -1).mean(axis=1), microphone.samples(), rate_hz)
