"""The real `handsay` command."""

import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from math import inf
from unittest import mock

COMMAND = [sys.executable, "-m", "handsay"]
ON_FILES_ALONE = {"adapt", "backup", "book", "evaluate", "export", "import", "lessons", "me", "notes", "phrases"}
ON_FILES_ALONE |= {"forget", "history", "recognize", "redo", "restore", "simulate", "study", "takes", "train", "undo"}
share_process = False  # the tests set it, or those commands would spend most of their time on imports


def run(*arguments, **options):
    on_files = arguments[0] in ON_FILES_ALONE and {"--headless", "review"}.isdisjoint(arguments)
    if share_process and on_files and not options:
        return _run_here(list(map(str, arguments)))
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, **{"input": "", **options})


def _run_here(arguments):
    from click.testing import CliRunner

    from handsay.cli.main import main

    mask, on_stop = os.umask(0o022), signal.getsignal(signal.SIGTERM)
    with CliRunner().isolation() as (out, errors, _), mock.patch("sys.argv", ["handsay", *arguments]):
        try:
            main()
        except SystemExit as ending:
            code = ending.code
        finally:
            os.umask(mask)
            signal.signal(signal.SIGTERM, on_stop)
        said, complaints = out.getvalue().decode(), errors.getvalue().decode()
    message = f"{code}\n" * isinstance(code, str)
    return subprocess.CompletedProcess(arguments, 1 if message else code, said, complaints + message)


def output(*arguments):
    done = run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def succeeds(*arguments):
    return run(*arguments).returncode == 0


def objects(*arguments):
    return [json.loads(line) for line in output(*arguments, "--json").splitlines()]


def failure(*arguments):
    done = run(*arguments)
    assert done.returncode != 0
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


class Headless:
    """A command run with --headless: send it controls, and await its events."""

    before, after = COMMAND, ("--headless",)

    def __init__(self, *arguments, **environment):
        self.process = subprocess.Popen(
            [*self.before, *map(str, arguments), *self.after],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | environment,
        )
        self.seen = []
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, failed, *_):
        try:
            if not failed and self.process.poll() is None:
                self.send("quit")
                assert self.process.wait(30) == 0
        finally:
            self.process.kill()
            self.process.wait()

    def send(self, *controls):
        self.process.stdin.write("".join(f"{control}\n" for control in controls))
        self.process.stdin.flush()

    def expect(self, event, seconds=90, deadline=inf, **fields):
        """It fails after a silence of `seconds`. Captions never fall silent, so beside them give a `deadline`."""
        while True:
            assert time.monotonic() < deadline, f"no {event} came in time, after {self.seen[-6:]}"
            try:
                line = self._lines.get(timeout=seconds)
            except queue.Empty as silence:
                silence.add_note(
                    f"no {event} came, after {[each for each in self.seen if each['event'] != 'picture'][-6:]}"
                )
                raise
            assert line, f"it ended before {event}, after {self.seen[-5:]}"
            self.seen.append(json.loads(line))
            wanted = self.seen[-1]["event"] in ({event} if isinstance(event, str) else event)
            if wanted and self.seen[-1].items() >= fields.items():
                return self.seen[-1]

    def perform(self):
        """One take of a stand-in for the wearer."""
        self.send("press")
        self.expect("performed")
        self.send("press")

    def go_to(self, *rows, pause=0):
        """From the ready screen, through the menu's rows that begin so. A window's keys need a `pause`."""
        for row in ("Menu", *rows):
            for _ in range(500):
                time.sleep(pause)
                self.send("next")
                if self.expect("highlight")["text"].startswith(row):
                    break
            else:
                raise AssertionError(f"no row begins with {row}")
            self.send("select")

    def _read(self):
        with self.process.stdout:
            for line in self.process.stdout:
                self._lines.put(line)
        self._lines.put("")


class Windowed(Headless):
    """A command with its window, worked by keys: see `watched`."""

    before, after = (sys.executable, "-m", "tests.support.watched"), ()
