"""Runs each page's examples in order, through a shell and under strace, for a simulated wearer with one phrase.

Hardware is replaced as STAND_INS says. A command that waits for its user is stopped once it has shown something.
"""

import re
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from calibration.corpus.store import TakeStore
from calibration.exchange.tables import write_table
from calibration.profile import Profile
from calibration.settings.camera import CameraSpec
from calibration.settings.stored import Settings
from device.gloves.spec import GloveSpec
from device.simulation.signer import simulated_takes
from phrasebook.book import HIDDEN, Phrase, Row, read_phrasebook
from recognizer.model_file import save_model
from recognizer.training.embedded import train_gaussians
from tests.support.cameras import pictures_of, write_video
from tests.support.commands import COMMAND, Windowed
from tests.support.connections import outside, reached, traced
from tests.support.data import APARTMENT, shared
from tests.support.firmwares.parts import idle_signing
from tests.support.firmwares.text import TextFirmware
from tests.support.gloves import far_end, running
from tests.support.manual import PAGES, blocks, examples
from tests.support.profiles import changed
from tests.support.studies import Sitting
from tests.support.wearer import wearing

STAND_INS = {"camera 0": "camera sim", "camera 1": "camera sim", "/dev/ttyUSB0": "{port}", "MyGlove": "Glove"}
WAITS = re.compile(
    r"handsay (demo|run|setup|record|teach|monitor|controls|camera sim|book review|study (demo|run|review))"
)
SHOWN = re.compile(r'"event": "picture"|^http')
KEPT = "Hello."


def set_up_profile(wearer, takes, model):
    """The book is cut down, so that what is simulated from it trains quickly."""
    profile = Profile.named("default")
    profile.update_settings(lambda _: Settings(gloves=[GloveSpec(wearer.source)]))
    save_model(model, profile.model)
    TakeStore(profile.takes).add(takes[:10])
    unwanted = (each.text for each in read_phrasebook(APARTMENT).phrases if each.text != KEPT)
    changed(profile, keep_phrases=[[Row(Phrase(text, (), tags=frozenset({HIDDEN}))) for text in unwanted]])


def lay_out_files(page, folder, takes):
    """Those that the page's examples name without making them."""
    (folder / "viewing.jsgf").write_text(blocks(PAGES["models.md"], "jsgf")[0])
    if page == "importing.md":
        (folder / "logs").mkdir()
        write_table(takes[20:22], folder / "logs/more.csv")
        CameraSpec().new_tracker()  # the hand models are fetched once, as part of setting up
        pictures = [picture[::2, ::2] for picture in pictures_of(shared("video/words/BUY.mp4"))[20:26]]
        for name in ("signs/WHERE.mp4", "letters/a.mp4", "words/cat.mp4"):
            write_video(folder / name, pictures[len(name) % 3 :])
    elif page == "spelling.md":
        write_table(letters := simulated_takes(["A", "B", "AB"], wearers=2), folder / "words.csv")
        save_model(train_gaussians(letters), folder / "letters.model")
    elif page == "studies.md":
        sitting = Sitting("P00", simulated=True).start().turn(KEPT, "HELLO").end(easy=4).save()
        shutil.copytree(sitting.record.folder, Profile.named("default").studies / "pilot/P00")


def carry_out(line, folder, log):
    program = shlex.join(Windowed.before if WAITS.match(line) else COMMAND)
    command = [*traced(log), "sh", "-c", line.replace("handsay", f"exec {program}", 1)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, text=True, **pipes) as shell:
        if stopped := WAITS.match(line) and any(map(SHOWN.search, shell.stdout)):
            psutil.Process(shell.pid).children()[0].terminate()
        said, complaints = shell.communicate("\n" * (not stopped))
    assert shell.returncode in ((0, 143) if stopped else (0,)), (line, said, complaints)
    assert "Traceback" not in complaints, (line, complaints)


@pytest.mark.long(seconds=30)
@pytest.mark.usefixtures("fetched_voice")
@pytest.mark.parametrize("page", [name for name, path in PAGES.items() if examples(path)])
def test_a_pages_examples_work_and_reach_nothing_outside(page, tmp_path, takes, model):
    with ExitStack() as parts:
        wearer = parts.enter_context(wearing(tmp_path))
        if page == "gloves.md":
            parts.enter_context(running(TextFirmware(idle_signing), parts.enter_context(far_end("ble", tmp_path))[0]))
        set_up_profile(wearer, takes, model)
        lay_out_files(page, tmp_path, takes)
        for line in examples(PAGES[page]):
            for real, stand_in in STAND_INS.items():
                line = line.replace(real, stand_in.format(port=wearer.port.path))
            carry_out(line, tmp_path, log := tmp_path / "calls.txt")
            assert outside(log) == [], line


def test_the_trace_sees_a_connection_that_a_child_makes(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"import socket; socket.create_connection({server.getsockname()})"
        subprocess.run([*traced(log := tmp_path / "calls.txt"), "sh", "-c", f'{sys.executable} -c "{script}"; true'])
        assert (reached(log), outside(log)) == ([server.getsockname()], [])
    log.write_text(log.read_text().replace("127.0.0.1", "192.0.2.1"))
    assert len(outside(log)) == 1
