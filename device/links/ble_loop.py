"""Runs bleak's coroutines for synchronous callers."""

import asyncio
import threading
import time
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from device.links import ble_bluez
from device.links.ble_faults import system_fault
from device.links.link import LinkLost

T = TypeVar("T")


class BleLoop:
    """An event loop on a thread. Each link and scan has its own, so none inherits a stale picture of BlueZ."""

    def __init__(self) -> None:
        self._stop = asyncio.Event()
        started: Future[asyncio.AbstractEventLoop] = Future()
        self._thread = threading.Thread(target=self._run, args=(started,), name="bluetooth", daemon=True)
        self._thread.start()
        self._loop = started.result()

    def call(
        self, work: Coroutine[Any, Any, T], seconds: float, failure: str, cancelled: threading.Event | None = None
    ) -> T:
        """Raises only LinkLost, which says `failure` unless a better reason is known."""
        try:
            return asyncio.run_coroutine_threadsafe(_supervise(work, seconds, cancelled), self._loop).result()
        except LinkLost:
            raise
        except Exception as error:  # each of bleak's backends lets its platform's own errors through
            raise LinkLost(system_fault(error) or failure) from error

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    def _run(self, started: Future[asyncio.AbstractEventLoop]) -> None:
        with asyncio.Runner() as runner:
            try:
                # A lost link fails bleak's background tasks too, and it is reported once already.
                runner.get_loop().set_exception_handler(lambda *_: None)
                ble_bluez.check_version(runner)
            finally:
                started.set_result(runner.get_loop())
            runner.run(self._serve())

    async def _serve(self) -> None:
        await self._stop.wait()
        await _cancel({task for task in asyncio.all_tasks() if task is not asyncio.current_task()})
        ble_bluez.close_manager()


async def _supervise(work: Coroutine[Any, Any, T], seconds: float, cancelled: threading.Event | None) -> T:
    task, deadline = asyncio.create_task(work), time.monotonic() + seconds
    while not task.done():
        await asyncio.wait({task}, timeout=0.05)
        if cancelled and cancelled.is_set():
            await _cancel({task})
            raise LinkLost("the search for the glove was stopped")
        if not task.done() and time.monotonic() > deadline:
            await _cancel({task})
            raise TimeoutError
    return task.result()


async def _cancel(tasks: set[asyncio.Task[Any]]) -> None:
    while tasks:  # again and again, since a task's tidying up may wait on a Bluetooth service that has hung
        for task in tasks:
            task.cancel()
        _, tasks = await asyncio.wait(tasks, timeout=1)
