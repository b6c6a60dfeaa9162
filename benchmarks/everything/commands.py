"""Every command, once at each size, from starting its process to its end, or to its first screen."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

from benchmarks._timing import rounded, seconds
from benchmarks.everything import logs, refusals
from benchmarks.everything.inputs import Inputs
from calibration.notes import Notes
from device.simulation.signer import SimulatedSigner
from tests.support.commands import COMMAND
from tests.support.data import shared
from tests.support.studies import Sitting
from tests.support.wearer import wearing

TURNS_A_PARTICIPANT = 20
# In an order in which each has what it needs. After a bar comes what its output shows when the wait is over.
# few.csv is a twentieth of the takes, and hands.parquet is real hand landmarks.
COMMANDS = """
--version
--help
completion bash
simulate --out simulated.csv --phrasebook book.csv --signers 1
import takes.csv
train
adapt few.csv --out adapted.model
recognize few.csv --phrasebook book.csv --json
recognize few.csv --grammar free --json
train hands.parquet --model hands.model
adapt hands.parquet --model asl --out hands-adapted.model
recognize hands.parquet --model asl --phrasebook book.csv --json
evaluate takes.csv --repeats 1 --phrasebook book.csv --html evaluation.html
phrases --phrasebook book.csv
phrases ME NEED --phrasebook book.csv
phrases - --phrasebook book.csv --json < signs.txt
phrases --search "need help" --phrasebook book.csv
lessons --phrasebook book.csv
run --glove {glove} --phrasebook book.csv --headless | "ready"
run --camera videos/BATHROOM.mp4 --model asl --headless | "ready"
run --captions speech.wav --phrasebook book.csv --headless | "ready"
demo --headless | "ready"
setup --glove {glove} --phrasebook book.csv --headless | "hand"
record --glove {glove} --phrasebook book.csv --headless | "calibrate"
teach NEW --glove {glove} --headless | "calibrate"
teach --alphabet --glove {glove} --headless | "calibrate"
teach --numbers --glove {glove} --headless | "calibrate"
calibrate --glove {glove} --headless | "calibrate"
controls --glove {glove} --headless | "bind"
monitor --glove {glove} --headless | "link"
camera sim --headless | "camera_place"
devices --glove {glove}
doctor --glove {glove} --phrasebook book.csv --json | "voice"
takes list
takes plot 1 --out take.png
takes replay 1 --headless | "replay"
takes coverage --phrasebook book.csv
takes check
takes relabel 1 OTHER
takes delete 1 2
takes undelete 1
takes purge
export --out export.csv
export --out export.parquet
export --htk htk
backup backup.zip
restore backup.zip --replace
book check book.csv
book import book.csv
book export exported.csv
book review reviewed.csv --phrasebook book.csv --headless | "review"
undo
redo
history
forget
me --name Name
notes
notes last
notes last --out notes.md
study new new.toml
study list demo
study report demo --out report.html
study export demo --out study
study phrases demo --out proposed.csv
study takes demo --out study.csv
study review demo | http
study run demo P99 --glove {glove} --headless | "consent"
study demo --headless | http
study withdraw demo {size}-0
""".strip().splitlines()


class Run(NamedTuple):
    seconds: float
    line_times: list[float]  # when each line of its output came

    @property
    def ms_a_line(self) -> float:
        return 1000 * (self.line_times[-1] - self.line_times[0]) / (len(self.line_times) - 1)


def measure(sizes: Sequence[Inputs]) -> None:
    lines = [*COMMANDS, *(f"import {name} --out imported.csv" for name in logs.KINDS)]
    _row("seconds", [each.size for each in sizes])
    _row("(Python, starting)", [rounded(seconds(subprocess.run, [sys.executable, "-c", ""]))])
    for each in sizes:
        _furnish(each)
        logs.write_all(each)
    with wearing(sizes[0].folder, SimulatedSigner()) as wearer:
        for line in lines:
            runs = [_run(line.format(glove=wearer.source, size=each.size), each) for each in sizes]
            name = re.sub(r" \|.*| --glove \S+| --phrasebook \S+| --headless| --out imported.csv", "", line)
            _row(name.replace("{size}-0", "P"), [rounded(run.seconds) for run in runs])
            if line.startswith("recognize"):
                _row("    takes", [len(run.line_times) for run in runs])
                _row("    ms a take, from the first result to the last", [rounded(run.ms_a_line) for run in runs])
    refusals.measure(sizes[0])


def _row(name: str, cells: Sequence[object]) -> None:
    print(f"  {name[:52]:<52}", *(f"{cell:>9}" for cell in cells), flush=True)


def _furnish(inputs: Inputs) -> None:
    """A transcript and a study, each with as many turns as there are takes, and a twentieth of the takes."""
    (inputs.folder / "signs.txt").write_text("\n".join(map(" ".join, inputs.labels[::20])))
    shutil.copy(min(shared("speech").glob("*.wav")), inputs.folder / "speech.wav")
    lines = (inputs.folder / "takes.csv").read_text().splitlines(keepends=True)
    (inputs.folder / "few.csv").write_text("".join(lines[: len(lines) // 20]))
    notes, signer, rows = Notes(inputs.profile.notes), SimulatedSigner(), inputs.book.rows()
    for place, first in enumerate(range(0, len(inputs.labels), TURNS_A_PARTICIPANT)):
        sitting = Sitting(f"{inputs.size}-{place}", place, simulated=True, profile=inputs.size).start()
        for number, signs in enumerate(inputs.labels[first : first + TURNS_A_PARTICIPANT], first):
            notes.add("said", text := rows[number % len(rows)][0])
            sitting.turn(text, " ".join(signs), frames=signer.take(signs).frames)
        sitting.end(easy=3).save()


def _run(line: str, inputs: Inputs) -> Run:
    command, _, awaited = line.partition(" | ")
    command, _, typed = command.partition(" < ")
    arguments = [*COMMAND, "--profile", inputs.size, *shlex.split(command)]
    start, line_times = time.perf_counter(), []
    with (
        (inputs.folder / "errors.txt").open("w+") as errors,
        (inputs.folder / typed).open() if typed else nullcontext(subprocess.PIPE) as keyboard,
        subprocess.Popen(
            arguments,
            stdin=keyboard,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            cwd=inputs.folder,
            start_new_session=True,
        ) as process,
    ):
        for said in process.stdout:
            line_times.append(time.perf_counter())
            if awaited and awaited in said:
                os.killpg(process.pid, signal.SIGKILL)
                return Run(line_times[-1] - start, line_times)
        succeeded, took = process.wait() == 0 and not awaited, time.perf_counter() - start
        errors.seek(0)
        assert succeeded, f"{command}: {errors.read()}"
    return Run(took, line_times)
