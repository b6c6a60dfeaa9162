"""The waits that a wearer feels, then every command, screen and Python call at two sizes. All signing is SIMULATED."""

from pathlib import Path

from benchmarks.everything import api, commands, screens, wearing
from benchmarks.everything.inputs import prepare


def main(folder: Path) -> None:
    wearing.measure(prepare(folder, "usual"))
    sizes = [prepare(folder, "small"), prepare(folder, "tenfold")]
    commands.measure(sizes)
    screens.measure(sizes)
    api.measure(sizes)
