"""The real command with its window, watched from inside: `python -m tests.support.watched run ...`.

It writes the events of --headless, and a `picture` whenever a changed one has been shown, each with its monotonic
time `at`. It reads a line at a time: a control, whose key it presses; `clock SECONDS` to move the wall clock; or
`train TABLE` to keep training on a thread of this process. WEBCAMS may name videos to stand in for the webcams.
"""

import json
import os
import threading
import time
from contextlib import suppress
from pathlib import Path

from handsay.cli.main import main


def emit(**fields):
    os.write(1, f"{json.dumps(fields | {'at': time.monotonic()})}\n".encode())


def obey():
    import pygame

    from device.controls.bindings import DEFAULT_BINDINGS

    keys = {control: name.removeprefix("keyboard: ") for name, control in reversed(DEFAULT_BINDINGS.items())}
    with open(0, "rb", buffering=0, closefd=False) as stdin:
        for line in stdin:
            word, _, rest = line.decode().strip().partition(" ")
            if word == "clock":
                import time_machine

                time_machine.travel(time.time() + float(rest)).start()
            elif word == "train":
                threading.Thread(target=keep_training, args=(Path(rest),), daemon=True).start()
            elif word == "quit":
                pygame.event.post(pygame.Event(pygame.QUIT))
            else:
                held, _, key = keys[word].rpartition("+")
                pygame.event.post(
                    pygame.Event(pygame.KEYDOWN, key=pygame.key.key_code(key), mod=pygame.KMOD_LCTRL * bool(held))
                )


def keep_training(table):
    from calibration.exchange.tables import read_table
    from recognizer.training.pipeline import train

    takes = read_table(table)
    emit(event="training")
    with suppress(RuntimeError):  # its threads are refused once the process is ending
        while True:
            train(takes)


def watch():
    from ui.hud.window import Window

    if "WEBCAMS" in os.environ:
        from handsay.app import first_use

        first_use.WEBCAMS = os.environ["WEBCAMS"].split(",")
    show, obeying = Window.show, threading.Thread(target=obey, daemon=True)

    def show_and_tell(window, picture, status):
        before = window._shown
        show(window, picture, status)
        if window._shown is not before and (not before or before[0] != picture.shows):
            emit(event="picture")
        if not obeying.ident:
            obeying.start()

    def tell(_, reports):
        for said in reports:
            emit(**said.fields)

    Window.show, Window.tell = show_and_tell, tell


if __name__ == "__main__":
    watch()
    main()
