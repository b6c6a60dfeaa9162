"""Training on PenSLR, and the waits that a wearer feels, through the real command and a serial port."""

import time
from pathlib import Path

import numpy as np

from benchmarks._timing import seconds, show
from calibration.exchange.tables import read_table
from tests.support.commands import Headless, output
from tests.support.data import shared
from tests.support.ports import Port

TURNS = 20


def main(folder: Path) -> None:
    table, model, book = shared("corpora/penslr.csv.gz"), folder / "model", folder / "book.csv"
    show("handsay train, 3,013 PenSLR takes", seconds(output, "train", table, "--model", model), "s", "60")
    show("handsay recognize, the same takes", seconds(output, "recognize", table, "--model", model), "s")
    takes = read_table(table)
    labels = sorted({" ".join(take.signs) for take in takes})
    book.write_text("text,signs\n" + "".join(f"{label.lower()},{label}\n" for label in labels))
    waits = []
    arguments = "--glove", f"serial:{folder / 'glove'}", "--model", model, "--phrasebook", book
    with Port(folder / "glove") as port, Headless("run", *arguments) as session:
        session.expect("voice")
        for take in takes[:: len(takes) // TURNS][:TURNS]:
            session.send("press")
            port.play(take.frames)
            start = time.perf_counter()
            session.send("press")
            session.expect("choices")
            waits.append(time.perf_counter() - start)
            session.send("stop")
    show(f"stop press to list, {len(labels)} phrases, median of {TURNS}", 1000 * np.median(waits), "ms")
    show("stop press to list, the slowest", 1000 * max(waits), "ms", "100")
