"""The scripted viewing, with simulated signing."""

from pathlib import Path
from statistics import median

from benchmarks._timing import show
from tests.support.viewing import hold_viewing, median_seconds


def main(_: Path) -> None:
    turns = hold_viewing()
    show("modelled median from first press to sound, 0.6 s a sign", median_seconds(turns, 0.6), "s", "7")
    show("the same at 1.4 s a sign", median_seconds(turns, 1.4), "s")
    show("of which measured: waiting for the list and the sound", median(turn.waited for turn in turns), "s")
