"""The waits that a wearer feels, then every HUD screen and every command, at two sizes. All signing is SIMULATED."""

from pathlib import Path

from benchmarks.everything import commands, screens, wearing
from benchmarks.everything.inputs import prepare


def main(folder: Path) -> None:
    wearing.measure(prepare(folder, "usual"))
    sizes = [prepare(folder, "small"), prepare(folder, "tenfold")]
    commands.measure(sizes)
    screens.measure(sizes)
