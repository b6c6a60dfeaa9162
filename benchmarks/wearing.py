"""The first part of `everything` by itself: the waits that a wearer feels, and the memory."""

from pathlib import Path

from benchmarks.everything.inputs import prepare
from benchmarks.everything.wearing import measure


def main(folder: Path) -> None:
    measure(prepare(folder, "usual"))
