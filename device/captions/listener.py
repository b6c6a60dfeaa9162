"""The captions' own process. The sound is never written anywhere, and never leaves it."""

import os
import queue
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from enum import Enum, auto
from multiprocessing.connection import Connection
from pathlib import Path

import pygame
from pygame._sdl2 import sdl2

from device.captions.events import Caption, CaptionsChanged, Listening
from device.captions.moonshine import FILES, Moonshine
from device.captions.sound_file import read_sound_file
from device.captions.transcriber import Transcriber
from device.captions.utterances import RATE_HZ
from device.data.errors import HandsayError
from device.speech.microphone import CHUNK, open_microphone

DEAD_SECONDS = 5  # of pure silence, as from a microphone that is muted, unplugged or not allowed
NO_SOUND = "No sound from the microphone"


class Order(Enum):
    VOICE_BEGINS = auto()
    VOICE_ENDS = auto()
    FINISH = auto()


class Listener:
    def __init__(self, file: Path | None, pipe: Connection) -> None:
        self._file, self._pipe = file, pipe
        self._chunks: queue.SimpleQueue[tuple[bytes, bool] | None] = queue.SimpleQueue()  # None ends them
        self._own_voice = self._began = False
        self._finishing = threading.Event()

    def listen(self) -> None:
        threading.Thread(target=self._obey, name="orders", daemon=True).start()
        try:
            source = self._playing(read_sound_file(self._file)) if self._file else self._recording()
            transcriber = Transcriber(self._model(), time.thread_time)
            self._began = True
            with source:
                self._pipe.send(CaptionsChanged(Listening.ON))
                self._follow(transcriber)
            self._send(transcriber.end())
        except Exception as error:  # whatever it is, the wearer must know that nothing is heard
            self._pipe.send(CaptionsChanged(Listening.OFF, str(error).partition("\n")[0][:300] or repr(error)))
        else:
            self._pipe.send(CaptionsChanged(Listening.OFF))

    def _model(self) -> Moonshine:
        try:
            FILES.fetch(lambda share: self._pipe.send(CaptionsChanged(Listening.STARTING, f"Downloading: {share:.0%}")))
        except HandsayError as error:
            raise HandsayError(f"Captions need a download first. {error}") from None
        return Moonshine()

    def _follow(self, transcriber: Transcriber) -> None:
        sounded_at, note = time.monotonic(), ""
        while chunk := self._next_chunk():
            self._send(transcriber.add(*chunk))
            if self._chunks.empty():
                self._send(transcriber.so_far())
            if self._file or any(chunk[0]):
                sounded_at = time.monotonic()
            shown, note = note, NO_SOUND if time.monotonic() - sounded_at > DEAD_SECONDS else ""
            if note != shown:
                self._pipe.send(CaptionsChanged(Listening.ON, note))

    def _next_chunk(self) -> tuple[bytes, bool] | None:
        try:
            return self._chunks.get(timeout=1)
        except queue.Empty:
            return b"", False

    def _send(self, captions: Iterable[Caption]) -> None:
        for caption in captions:
            self._pipe.send(caption)

    def _take(self, chunk: bytes) -> None:
        if not self._finishing.is_set():
            self._chunks.put((chunk, self._own_voice))

    @contextmanager
    def _recording(self) -> Iterator[None]:
        try:
            sdl2.init_subsystem(sdl2.INIT_AUDIO)
            microphone = open_microphone(RATE_HZ, self._take)
        except (pygame.error, sdl2.error):
            raise HandsayError("No microphone. Connect one, and let handsay use it.") from None
        with closing(microphone):
            yield

    @contextmanager
    def _playing(self, sound: bytes) -> Iterator[None]:
        def play() -> None:
            start = time.monotonic()
            for end in range(2 * CHUNK, len(sound) + 2 * CHUNK, 2 * CHUNK):
                time.sleep(max(0, start + end / 2 / RATE_HZ - time.monotonic()))
                self._take(sound[end - 2 * CHUNK : end])
            self._chunks.put(None)

        threading.Thread(target=play, name="file", daemon=True).start()
        yield

    def _obey(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                if (order := self._pipe.recv()) is not Order.FINISH:
                    self._own_voice = order is Order.VOICE_BEGINS
                elif self._began:
                    self._finishing.set()
                    self._chunks.put(None)
                else:
                    self._pipe.send(CaptionsChanged(Listening.OFF))
                    break
        os._exit(0)  # a download does not stop when asked, and a microphone must not outlive the window


def listen(file: Path | None, pipe: Connection) -> None:
    Listener(file, pipe).listen()
