"""A model in a process of its own, where loading it cannot stall the display, nor a crash end the conversation."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

NICENESS = 5  # on a busy core, the display and the search come first


def start_process(name: str, work: Callable[[Connection], None]) -> tuple[BaseProcess, Connection]:
    """`work` is given the far end of the pipe, and is ended by its closing."""
    # Read by glibc as the process starts. Otherwise it holds on to a model's large buffers, some 70 MB.
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", "100000")
    context = multiprocessing.get_context("spawn")
    pipe, far_end = context.Pipe()
    process = context.Process(target=_run, args=(work, far_end), name=name, daemon=True)
    process.start()
    far_end.close()
    return process, pipe


def _run(work: Callable[[Connection], None], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(NICENESS)
    os.dup2(2, 1)  # standard output is the parent's, and may be carrying JSON
    with suppress(EOFError, OSError):
        work(pipe)
