"""Captured streams whose samples are not one plain line each."""

import pytest

from calibration.exchange.tables import read_table
from tests.support.commands import run

COUNTS = range(40)


@pytest.mark.parametrize(
    ("sample", "channels"),
    [
        ("Thumb: {0}\r\nRing: {1}\r\n", ("thumb", "ring")),
        (
            "10:00:01.{2:03} -> Pad 1 = {0}\n10:00:01.{2:03} -> Pad 2 = {1}\n10:00:01.{2:03} -> ----\n",
            ("pad_1", "pad_2"),
        ),
        ("Bend:{0}Tilt:{1}\n", ("bend", "tilt")),
    ],
)
def test_every_sample_is_imported(tmp_path, sample, channels):
    (tmp_path / "wave.txt").write_text("Starting\n" + "".join(sample.format(n * n % 37, n % 7, 20 * n) for n in COUNTS))
    done = run("import", tmp_path / "wave.txt", "--out", tmp_path / "takes.csv")
    assert done.returncode == 0, done.stderr
    (take,) = read_table(tmp_path / "takes.csv")
    assert take.frames.channels == channels
    assert take.frames.values.tolist() == [[n * n % 37, n % 7] for n in COUNTS]


def test_a_sample_that_lacks_a_line_is_dropped_and_told_of(tmp_path):
    lines = "".join(f"a: {n % 5}\nb: {n % 5}\n" if n != 20 else "a: 9\n" for n in COUNTS)
    (tmp_path / "wave.txt").write_text(lines)
    done = run("import", tmp_path / "wave.txt", "--out", tmp_path / "takes.csv")
    assert "lack a line" in done.stdout + done.stderr
    assert read_table(tmp_path / "takes.csv")[0].frames.values.tolist() == [[n % 5] * 2 for n in COUNTS if n != 20]
