"""Starts the voice's process, asks it for sounds, and starts it again if it dies or hangs."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from multiprocessing.connection import wait

from device.data.errors import HandsayError
from device.processes import start_process
from device.speech.events import VoiceChanged
from device.speech.voice import SPEEDS
from device.speech.voice_process import serve_voice
from device.workers import Trouble

PATIENCE_SECONDS = 30  # of silence from the process, after which it is taken to have hung
GLANCE_SECONDS = 0.05


class Synthesiser:
    """Not thread-safe, except that its properties, `switch` and `close` may be used while another call waits."""

    def __init__(self, voice: str, post: Callable[[VoiceChanged | Trouble], None]) -> None:
        self._voice, self._post = voice, post
        self._chosen = self._wanted = voice
        self._closed = False
        self._status: VoiceChanged | None = None  # None until the process can speak
        self.downloads = 0  # how many have ended
        self._spawn()

    @property
    def has_died(self) -> bool:
        return not self._closed and bool(wait([self._process.sentinel], 0))

    @property
    def is_downloading(self) -> bool:
        """If so, the system's voice makes the sounds, and `load` passes the progress on."""
        status = self._status
        return status is not None and not status.ready

    def switch(self, voice: str) -> None:
        """Use another voice from the next sound on. A download that is under way is given up."""
        self._wanted = voice

    def load(self) -> None:
        """Wait for a voice, restarted if it has died. If Piper fails on the way, the system voice takes over."""
        if self.has_died:
            self._post(Trouble("The voice failed: restarting"))
            self._respawn()
        try:
            while not self._status or self._wanted != self._chosen or (self.is_downloading and self._pipe.poll()):
                if self._wanted != self._chosen:
                    self._voice = self._chosen = self._wanted
                    self._respawn()
                self._receive(unless=lambda: self._wanted != self._chosen)
        except HandsayError:
            self._voice = "system"
            raise

    def finish_downloading(self) -> None:
        self.load()
        while self.is_downloading:
            time.sleep(GLANCE_SECONDS)
            self.load()

    def synthesise(self, text: str, speed: float = 1.0) -> bytes:
        """A sound file of the text."""
        self.load()
        with suppress(OSError):  # the missing answer tells of it
            self._pipe.send((text, min(max(speed, SPEEDS[0]), SPEEDS[1])))
        while (answer := self._receive()) is None:
            pass
        if not isinstance(answer, bytes):
            raise HandsayError(answer)
        return answer

    def close(self) -> None:
        self._closed = True
        self._end_process()

    def _respawn(self) -> None:
        if not self._closed:
            self._end_process()
            self._pipe.close()
            self._spawn()

    def _spawn(self) -> None:
        self._process, self._pipe = start_process("voice", partial(serve_voice, self._voice))
        self._status = None

    def _receive(self, unless: Callable[[], bool] = bool) -> bytes | str | None:
        """The next message, if it is a sound or a complaint. None for any other, or as soon as `unless` holds."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        with suppress(EOFError, OSError):
            while not self._closed and time.monotonic() < deadline:
                if unless():
                    return None
                if self._pipe.poll(GLANCE_SECONDS):
                    return self._passed_on(self._pipe.recv())
        self._end_process()
        raise HandsayError("the voice stopped working; it restarts for the next phrase")

    def _passed_on(self, message: VoiceChanged | bytes | str | None) -> bytes | str | None:
        if not isinstance(message, VoiceChanged):
            return message
        self.downloads += self.is_downloading and message.ready
        self._status = message
        self._post(message if self._voice == self._chosen else replace(message, note="Piper did not start"))
        return None

    def _end_process(self) -> None:
        self._process.kill()
        self._process.join()
