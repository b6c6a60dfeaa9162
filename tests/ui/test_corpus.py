import json
import resource
from dataclasses import replace
from io import BytesIO
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

from calibration.corpus.store import TakeStore
from calibration.exchange.tables import read_table, write_table
from calibration.profile import Profile
from device.controls.bindings import Control
from device.data.frames import Frames
from device.data.takes import Take
from tests.support.commands import failure, objects, output, run
from tests.support.data import shared
from tests.support.profiles import changed
from ui.drawing.style import DRAWN, TEXT
from ui.equipment.take_viewer import plot_png, replay
from ui.hub.frontend import Status

CORPUS = [
    ("POSE:REST", "POSE:REST", "ann", "monday"),
    ("POSE:REST", "POSE:REST", "ann", "monday"),
    ("recorded", "RENT", "ann", "monday"),
    ("recorded", "RENT~2 HOW MUCH", "ann", "monday"),
    ("POSE:REST", "POSE:REST", "ann", "friday"),
    ("recorded", "PAY RENT RENT", "ann", "friday"),
    ("recorded-3", "HOW RENT", "simulated-1", ""),
    ("recorded", "", "ann", "friday"),
]


@pytest.fixture
def store():
    return TakeStore(Profile.named("default").takes)


@pytest.fixture
def corpus(store, takes):
    own = [
        Take(name, take.frames, tuple(signs.split()), signer, session, "left")
        for take, (name, signs, signer, session) in zip(takes, CORPUS, strict=False)
    ]
    store.add(own)
    return own


def listed(*filters):
    return [each["id"] for each in objects("takes", "list", *filters)]


def test_list_filters_and_marks_what_is_simulated(corpus):
    assert listed("--sign", "rent") == [3, 4, 6, 7]
    assert listed("--sign", "rent", "--sign", "how", "--signer", "ann") == listed("--sign", "rent~2") == [4]
    assert listed("--session", "friday") == [5, 6, 8]
    assert listed("--profile", "nobody") == []
    assert [line.split()[0] for line in output("takes", "list").splitlines() if "(simulated)" in line] == ["7"]


def test_relabel_delete_undelete_and_purge(corpus, store):
    output("takes", "relabel", "recorded-3", "pet", "allow")
    assert store.takes()[7].signs == ("PET", "ALLOW")
    output("takes", "delete", "--session", "friday")
    output("takes", "undelete", "6")
    assert listed("--deleted") == [5, 8]
    assert "Erased 2 takes" in output("takes", "purge")
    assert "no deleted take 5" in failure("takes", "undelete", "5")
    assert list(store.takes()) == [1, 2, 3, 4, 6, 7]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("takes delete", "say which takes"),
        ("takes delete 3 99", "no take 99"),
        ("takes delete recorded", "4 takes are named recorded"),
        ("takes delete --sign PET", "no take matches"),
        ("takes relabel 1 RENT", "poses cannot be relabelled"),
        ("takes relabel 3 not-signing rent", "whole label"),
        ("takes plot 3 --out {folder}/takes.jpg", "must end in .png"),
        ("export", "say where"),
        ("export --out {folder}/takes.sqlite", "which this would destroy"),
        ("export --out {folder}/out.csv --signer nobody", "no take matches"),
        ("restore {folder}/takes.sqlite --replace", "not a handsay backup"),
    ],
)
def test_slips_are_named_and_change_nothing(corpus, store, command, message):
    before = store.path.read_bytes()
    assert message in failure(*(word.format(folder=store.path.parent) for word in command.split()))
    assert store.path.read_bytes() == before


def test_coverage_counts_takes_and_neighbours_and_the_books_missing_signs(corpus, tmp_path):
    (tmp_path / "book.csv").write_text("text,signs\nPets?,PET RENT\n")
    rows = objects("takes", "coverage", "--phrasebook", tmp_path / "book.csv")
    assert list(rows[0]) == ["sign", "takes", "alone", "in_phrases", "neighbours", "simulated"]
    assert [tuple(row.values()) for row in rows] == [
        ("PET", 0, 0, 0, 0, 0),
        ("MUCH", 1, 0, 1, 1, 0),
        ("PAY", 1, 0, 1, 1, 0),
        ("HOW", 2, 0, 2, 2, 1),
        ("RENT", 4, 1, 3, 3, 1),
    ]
    assert "THANK-YOU" in output("takes", "coverage")
    assert [row["takes"] for row in objects("takes", "coverage", "--sign", "rent", "--session", "friday")] == [1]


def test_check_points_at_a_wrong_label_until_it_is_mended(store, takes):
    store.add([*takes[:9], replace(takes[9], signs=("PET", "ALLOW")), *takes[10:]])
    [found] = objects("takes", "check")
    assert (found["problem"], found["id"], found["simulated"]) == ("mislabelled", 10, True)
    output("takes", "relabel", 10, *found["recognised"])
    assert store.takes()[10].signs == takes[9].signs
    assert output("takes", "check") == ""


@pytest.mark.parametrize("imported", [False, True])
def test_check_finds_penslrs_identical_takes(penslr, store, tmp_path, imported):
    write_table([take for take in penslr if take.signer == "s3"], tmp_path / "s3.csv")
    if imported:
        output("import", shared("corpora/penslr.csv.gz"))
        changed(Profile.named(), mark=([record.id for record in store.records() if record.signer != "s3"], True))
    found = objects("takes", "check", *[tmp_path / "s3.csv"] * (not imported))
    [pair] = [each for each in found if each["problem"] == "duplicate"]
    assert (pair["labels_differ"], [each["take"] for each in pair["takes"]]) == (True, ["t01385", "t01558"])


def test_an_export_keeps_takes_apart_and_poses_in_place(corpus, store, tmp_path):
    output("export", "--out", tmp_path / "all.csv.gz")
    back = read_table(tmp_path / "all.csv.gz")
    assert len({take.name for take in back}) == len(corpus)
    for take, original in zip(back, corpus, strict=True):
        assert (take.signs, take.pose, take.wearing) == (original.signs, original.pose, original.wearing)
        np.testing.assert_array_equal(take.frames.values, original.frames.values)
    assert store.add(back) == []
    output("export", "--sign", "PAY", "--out", tmp_path / "pay.csv", "--htk", tmp_path / "htk")
    assert [take.signs for take in read_table(tmp_path / "pay.csv")] == [("POSE:REST",), ("PAY", "RENT", "RENT")]
    assert (tmp_path / "htk" / "words.list").read_text() == "PAY\nRENT\n"


def test_a_profile_moves_by_backup_and_restore(corpus, tmp_path):
    output("backup", tmp_path / "ann.zip")
    assert "--replace" in failure("restore", tmp_path / "ann.zip")
    output("restore", tmp_path / "ann.zip", "--profile", "moved")
    assert objects("takes", "list", "--profile", "moved") == objects("takes", "list") != []


@pytest.mark.parametrize("command", ["export --out", "export --htk", "backup"])
def test_an_output_that_does_not_fit_is_named_and_leaves_nothing(corpus, tmp_path, command, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # the limit would cut cached modules short too
    done = run(
        *command.split(), tmp_path / "out", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))
    )
    assert done.returncode
    assert done.stderr.startswith(f"handsay: {tmp_path / 'out'}: ")
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def pixels(png):
    return pygame.surfarray.array3d(pygame.image.load(BytesIO(png)))


def test_plot_and_replay_find_a_take_in_the_profile_or_in_a_table(corpus, files, takes, tmp_path):
    output("takes", "plot", "4", "--out", tmp_path / "take.png")
    np.testing.assert_array_equal(pixels((tmp_path / "take.png").read_bytes()), pixels(plot_png(corpus[3])))
    lines = output("takes", "replay", takes[8].name, "--table", files / "takes.csv", "--headless").splitlines()
    events = {each.pop("event"): each for each in map(json.loads, lines)}
    assert "simulated" in events
    assert (events["replay"]["signs"], events["replayed"]["frames"]) == (["HELLO"], len(takes[8].frames))


@pytest.mark.parametrize("channel", [0, 29, 59])
def test_a_plot_shows_one_frames_spike_in_any_of_many_channels(channel):
    still = Frames(tuple(f"c{number}" for number in range(60)), np.arange(2000) / 100, np.zeros((2000, 60)))
    spiked = replace(still, values=still.values.copy())
    spiked.values[1001, channel] = 1
    before, after = (pixels(plot_png(Take("t", frames))) for frames in (still, spiked))
    changed = {tuple(colour) for colour in after[(before != after).any(axis=2)]}
    assert changed & {DRAWN, TEXT}


def test_replay_follows_the_clock_and_can_start_again():
    script = iter([(50, []), (50.6, []), (51.9, [Control.NEXT]), (53, []), (60, [Control.PRESS]), (61, [Control.QUIT])])
    status, shown = Status(), []

    def events(busy):
        status.now, controls = next(script)
        return controls

    hub = SimpleNamespace(status=status, events=events, show=lambda picture, _: shown.append(picture.shows))
    replay(hub, Take("t", Frames(("a",), 7 + np.array([0, 0.5, 0.7, 2]), np.zeros((4, 1)))))
    assert shown == [(1, 0), (2, 0), (3, 1), (4, 1), (1, 1)]  # frames so far, and the page
