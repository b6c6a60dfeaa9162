"""Speaks through pygame's mixer on threads of its own, and reports what really happened."""

import io
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass

import pygame

from device import DeviceError
from device.speech.synthesiser import Synthesiser, VoiceChanged

KEPT_SOUNDS = 16
POLL_SECONDS = 0.005
STALL_SECONDS = 2.0


@dataclass(frozen=True)
class SpeechStarted:
    turn: int
    seconds: float


@dataclass(frozen=True)
class SpeechEnded:
    turn: int


@dataclass(frozen=True)
class SpeechFailed:
    turn: int
    reason: str


SpeechEvent = SpeechStarted | SpeechEnded | SpeechFailed | VoiceChanged


class Speaker:
    """Call it from one thread. No call but `close` waits."""

    def __init__(self, voice: str, post: Callable[[SpeechEvent], None]) -> None:
        self._post = post
        self._synthesiser = Synthesiser(voice, post)
        self._making = ThreadPoolExecutor(1, "synthesis")
        self._playing = ThreadPoolExecutor(1, "playback")
        self._sounds: dict[str, Future[bytes]] = {}  # in memory only, the most recently wanted last
        self._interrupt = threading.Event()
        self._making.submit(self._synthesiser.load)
        with suppress(pygame.error):  # tried again, and reported, when there is something to say
            open_mixer()

    def prepare(self, text: str) -> None:
        """Make the sound ahead, silently, in place of any other that has not been begun."""
        sound = self._sounds.pop(text, None)
        self._sounds = {key: kept for key, kept in list(self._sounds.items())[-KEPT_SOUNDS:] if not kept.cancel()}
        if sound is None or (sound.done() and sound.exception()):
            sound = self._making.submit(self._synthesiser.synthesise, text)
        self._sounds[text] = sound

    def say(self, turn: int, text: str) -> None:
        self.stop()
        self.prepare(text)
        self._interrupt = threading.Event()
        self._playing.submit(self._play, turn, self._sounds[text], self._interrupt)

    def stop(self) -> None:
        self._interrupt.set()

    def close(self) -> None:
        self.stop()
        self._playing.shutdown()
        self._making.shutdown(wait=False, cancel_futures=True)
        self._synthesiser.close()
        self._making.shutdown()
        pygame.mixer.quit()

    def _play(self, turn: int, sound: Future[bytes], interrupt: threading.Event) -> None:
        while not sound.done() and not interrupt.is_set():
            wait([sound], POLL_SECONDS)
        if interrupt.is_set():
            return
        try:
            self._sound_out(turn, sound.result(), interrupt)
        except pygame.error as error:
            pygame.mixer.quit()
            self._post(SpeechFailed(turn, f"no sound output: {error}"))
        except (DeviceError, OSError) as error:
            self._post(SpeechFailed(turn, str(error)))

    def _sound_out(self, turn: int, file: bytes, interrupt: threading.Event) -> None:
        open_mixer()
        sound = pygame.mixer.Sound(file=io.BytesIO(file))
        if not sound.get_raw().strip(b"\0"):
            raise DeviceError("the voice made only silence")
        if interrupt.is_set():
            return
        channel = sound.play()
        self._post(SpeechStarted(turn, sound.get_length()))
        deadline = time.monotonic() + 1.2 * sound.get_length() + STALL_SECONDS
        while channel.get_busy():
            if interrupt.wait(POLL_SECONDS):
                channel.stop()
                return
            if time.monotonic() > deadline:
                raise pygame.error("the device stopped playing")
        self._post(SpeechEnded(turn))


def open_mixer() -> None:
    if not pygame.mixer.get_init():
        pygame.mixer.init(frequency=22050, size=-16, channels=1, buffer=512)
