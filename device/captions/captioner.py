"""Turns captions on and off. While they are off there is no process, so no microphone is open and no model loaded."""

import threading
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from device.captions.events import Caption, CaptionsChanged, Listening
from device.captions.listener import Order, listen
from device.processes import start_process

CRASHED = "Captions stopped working. Turn them on again."


class Captioner:
    """Only `close` blocks."""

    def __init__(self, file: Path | None, post: Callable[[Caption | CaptionsChanged], None]) -> None:
        """`file` is played in the microphone's place."""
        self.file, self._post = file, post
        self._running: tuple[BaseProcess, Connection] | None = None
        self._relay: threading.Thread | None = None
        self._sounding = False
        self._lock = threading.RLock()

    def start(self) -> None:
        with self._lock:
            if not self._running:
                self._post(CaptionsChanged(Listening.STARTING))
                self._running = start_process("captions", partial(listen, self.file))
                self.leave_out_voice(self._sounding)
                self._relay = threading.Thread(target=self._pass_on, args=self._running, name="captions", daemon=True)
                self._relay.start()

    def stop(self) -> None:
        """What has been said by now is still captioned."""
        self._order(Order.FINISH)

    def leave_out_voice(self, sounding: bool) -> None:
        with self._lock:
            self._sounding = sounding
            self._order(Order.VOICE_BEGINS if sounding else Order.VOICE_ENDS)

    def close(self) -> None:
        with self._lock:
            if self._running:
                self._running[0].kill()
        if self._relay:
            self._relay.join()

    def _order(self, order: Order) -> None:
        with self._lock, suppress(OSError):  # if the process has died, `_pass_on` reports that
            if self._running:
                self._running[1].send(order)

    def _pass_on(self, process: BaseProcess, pipe: Connection) -> None:
        ending = CaptionsChanged(Listening.OFF, CRASHED)
        with suppress(EOFError, OSError):
            while isinstance(event := pipe.recv(), Caption) or event.listening is not Listening.OFF:
                self._post(event)
            ending = event
        process.kill()
        process.join()  # only now is it sure that nothing listens
        with self._lock, closing(pipe):
            self._post(ending)
            self._running = None
