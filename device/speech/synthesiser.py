"""Runs the voice in another process, where loading it cannot stall the display, nor a crash end the conversation."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection

from device import DeviceError
from device.speech.piper_voice import PiperVoice
from device.speech.system_voice import SystemVoice

PATIENCE_SECONDS = 30  # without a sign of life


@dataclass(frozen=True)
class VoiceChanged:
    name: str  # "piper" or "system"
    ready: bool
    note: str = ""


class Synthesiser:
    """Not thread-safe, except that `close` may be called while another call waits."""

    def __init__(self, voice: str, post: Callable[[VoiceChanged], None]) -> None:
        self._voice, self._post = voice, post
        self._closed = False
        self._loaded = False
        self._spawn()

    def load(self) -> None:
        """Wait for the voice. If Piper hangs or crashes on the way, the system voice takes over."""
        try:
            while not self._loaded:
                status = self._receive()
                assert isinstance(status, VoiceChanged)
                self._loaded = status.ready
                self._post(status)
        except DeviceError:
            self._voice = "system"
            raise

    def synthesise(self, text: str) -> bytes:
        """A sound file of the text."""
        if not self._process.is_alive() and not self._closed:
            self._pipe.close()
            self._spawn()
        self.load()
        with suppress(OSError):  # the missing answer tells of it
            self._pipe.send(text)
        answer = self._receive()
        if not isinstance(answer, bytes):
            raise DeviceError(answer)
        return answer

    def close(self) -> None:
        self._closed = True
        self._end_process()

    def _spawn(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(self._voice, far_end), name="voice", daemon=True)
        self._process.start()
        self._loaded = False
        far_end.close()

    def _receive(self) -> object:
        with suppress(EOFError, OSError):
            if self._pipe.poll(PATIENCE_SECONDS):
                return self._pipe.recv()
        self._end_process()
        raise DeviceError("the voice stopped working; it restarts for the next phrase")

    def _end_process(self) -> None:
        self._process.kill()
        self._process.join()


def _serve(name: str, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # standard output is the parent's, and may be carrying JSON
    with suppress(EOFError, OSError):
        voice = _load(name, pipe)
        while True:
            text = pipe.recv()
            try:
                answer: bytes | str = voice.synthesise(text)
            except Exception as error:  # whatever a voice raises, the wearer must be told
                answer = str(error) if isinstance(error, DeviceError) else f"the voice failed: {error}"
            pipe.send(answer)


def _load(name: str, pipe: Connection) -> PiperVoice | SystemVoice:
    note = ""
    if name == "piper":
        try:
            voice = PiperVoice(lambda done: pipe.send(VoiceChanged(name, False, f"Downloading the voice: {done:.0%}")))
        except Exception as error:  # no network, a damaged file, a runtime that will not load
            note = f"Piper is unavailable: {str(error).partition(chr(10))[0][:200]}"
        else:
            pipe.send(VoiceChanged(name, ready=True))
            return voice
    pipe.send(VoiceChanged("system", ready=True, note=note))
    return SystemVoice()
