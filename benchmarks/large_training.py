"""`handsay train` on all of WLASL, which is the largest real corpus: from Parquet, and from the same table as CSV."""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks._timing import show
from tests.support.commands import COMMAND
from tests.support.data import shared


def main(folder: Path) -> None:
    parquet, csv = shared("corpora/wlasl.parquet"), folder / "wlasl.csv"
    # In a process of its own, because a child's peak memory starts from its parent's.
    convert = "import polars, sys; polars.scan_parquet(sys.argv[1]).sink_csv(sys.argv[2])"
    subprocess.run([sys.executable, "-c", convert, parquet, csv], check=True)
    for table in (parquet, csv):
        with subprocess.Popen([*COMMAND, "train", table, "--model", folder / f"{table.name}.model"]) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        show(f"train on {table.name}, CPU time", usage.ru_utime + usage.ru_stime, "s", "60")
        show("  peak memory", usage.ru_maxrss * 1024 / 1e9, "GB", "1.5")
