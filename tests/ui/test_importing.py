"""From other people's logs to speech, through the real commands."""

import queue
import shutil
import threading
import time

import numpy as np
import pytest
from numpy.random import default_rng

from calibration.exchange.tables import read_table, write_table
from device.data.frames import Frames
from device.data.takes import Take
from phrasebook.book import read_phrasebook
from tests.support.commands import Headless, failure, objects, output, run
from tests.support.data import shared
from tests.support.logs import VALUES
from tests.support.ports import Port

LOG = "# label=Thank you.\n1,5\n3,2\n2,4\n"
FRAME_SECONDS = 0.05


def test_a_table_gets_a_phrasebook_beside_it_and_the_profile_is_left_alone(tmp_path, home):
    (tmp_path / "thanks.txt").write_text(LOG)
    (tmp_path / "README.md").write_text("About these logs.")
    for _ in range(2):  # the second time, the folder holds the table as well
        summary = output("import", tmp_path, "--out", tmp_path / "all.csv.gz")
        assert "1 take, 1 label and 3 frames" in summary
    assert str(tmp_path / "all.phrases.csv") in summary
    assert read_phrasebook(tmp_path / "all.phrases.csv").rows() == [("Thank you.", ("THANK-YOU",))]
    assert read_table(tmp_path / "all.csv.gz")[0].signs == ("THANK-YOU",)
    assert not (home / "profiles").exists()


def test_importing_again_adds_nothing(tmp_path):
    (tmp_path / "first.txt").write_text(LOG)
    (first,) = objects("import", tmp_path / "first.txt")
    assert first["added"] == 1
    assert "--rate" in first["assumed"][0]
    (second,) = objects("import", (tmp_path / "first.txt").rename(tmp_path / "moved.log"), "--rate", 7)
    assert (second["added"], second["already_there"]) == (0, 1)


def test_one_bad_file_keeps_all_of_them_out(tmp_path, home):
    (tmp_path / "good.txt").write_text(LOG)
    (tmp_path / "empty.txt").touch()
    assert "empty.txt is empty" in failure("import", tmp_path)
    assert "2 problems" in run("import", tmp_path, tmp_path / "absent.txt").stderr
    assert not (home / "profiles").exists()


class Glove(threading.Thread):
    """Sends a take's raw lines at their own pace, and between takes repeats the last line."""

    def __init__(self, port, line):
        super().__init__(daemon=True)
        self.port, self.line, self.lines, self.stopped = port, line, queue.Queue(), False

    def run(self):
        due = time.monotonic()
        while not self.stopped:
            waiting = not self.lines.empty()
            self.line = self.lines.get() if waiting else self.line
            self.port.notify(self.line)
            if waiting:
                self.lines.task_done()
            due += FRAME_SECONDS
            time.sleep(max(0, due - time.monotonic()))

    def send(self, lines):
        for line in lines:
            self.lines.put(line)
        self.lines.join()


@pytest.mark.long(seconds=110)
def test_imported_phrases_are_spoken_and_rest_is_not(tmp_path):
    logs = shutil.copytree(shared("logs/echosign/phrases"), tmp_path / "logs", copy_function=shutil.copyfile)
    logs.chmod(0o700)
    held_out = {}
    for path in sorted(logs.glob("*_02.txt")):
        lines = path.read_bytes().splitlines(keepends=True)
        held_out[lines[0].decode().partition("=")[2].strip()] = [line for line in lines if line.startswith(b"FLEX")]
        path.unlink()
    (summary,) = objects("import", logs)
    assert (summary["added"], len(held_out)) == (118, 12)
    output("train")

    with Port(tmp_path / "glove") as port, Headless("run", "--glove", f"serial:{port.path}") as session:
        glove = Glove(port, held_out["Rest"][0])
        glove.start()
        try:
            session.expect("link", up=True)
            for text, lines in held_out.items():
                glove.send(lines[:1])
                session.send("press")
                session.expect("signing")
                glove.send(lines[1:])
                session.send("press")
                choices = session.expect("choices")
                session.send("select")
                if text == "Rest":
                    assert choices["rejected"]
                else:
                    assert (choices["phrases"][0], choices["rejected"]) == (text, False)
                    session.expect("spoken")
        finally:
            glove.stopped = True
            glove.join()
    spoken = [each["text"] for each in session.seen if each["event"] == "speaking"]
    assert spoken == [text for text in held_out if text != "Rest"]


def test_every_imported_label_can_be_spoken_even_if_taught_by_single_rows(tmp_path):
    shapes, rng = {"tea": [300, 700, 420], "hot_milk": [680, 310, 560], "hello": [500, 520, 800]}, default_rng(0)
    lines = [",".join([*map(str, rng.normal(shape, 6).round()), sign]) for sign, shape in [*shapes.items()] * 5]
    (tmp_path / "shapes.csv").write_text("\n".join(["index,middle,ring,sign", *lines]))
    (summary,) = objects("import", tmp_path / "shapes.csv")
    assert summary["phrases"] == ["Tea", "Hot milk"]  # the book has a phrase for HELLO
    assert objects("train")[0]["takes"] == 15
    channels, times = ("index", "middle", "ring"), np.arange(40) / 30
    held = [Take(sign, Frames(channels, times, rng.normal(shape, 4, (40, 3)))) for sign, shape in shapes.items()]
    write_table(held[:2], tmp_path / "held.csv")
    results = objects("recognize", tmp_path / "held.csv")
    assert [(each["phrases"][0], each["rejected"]) for each in results] == [("Tea", False), ("Hot milk", False)]


def test_another_gloves_logs_are_kept_out_of_the_profile(tmp_path):
    headers = {"tea": "f1,f2,f3", "milk": "f1,f2", "bread": "f1,ax,ay"}
    for number, (name, header) in enumerate(headers.items()):
        np.savetxt(tmp_path / f"{name}.csv", VALUES[number:9, : header.count(",") + 1], "%g", ",", header=header)
    assert "is of another glove" in failure("import", tmp_path / "tea.csv", tmp_path / "bread.csv")
    output("import", tmp_path / "tea.csv")
    output("import", tmp_path / "milk.csv")  # it only lacks a sensor
    assert objects("train")[0]["takes"] == 2
    assert "it has ax, ay, where the profile's takes have f2, f3" in failure("import", tmp_path / "bread.csv")
    output("import", tmp_path / "bread.csv", "--profile", "other")
    output("import", tmp_path / "milk.csv", "--profile", "fewer")
    assert "have f3, which the profile's takes lack" in failure("import", tmp_path / "tea.csv", "--profile", "fewer")
