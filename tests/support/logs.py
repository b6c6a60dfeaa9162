"""Invented logs, and what an import makes of them."""

import numpy as np

from calibration.importing.importer import import_files
from calibration.importing.log import Given

VALUES = np.random.default_rng(0).integers(-900, 900, (40, 3)) / 4
LABELS = ["HELLO"] * 20 + ["BYE"] * 20


def rows(template, values=VALUES, step=20):
    """A line for each row of values, which may also show {label}, {ms}, {s} and {n}."""
    return "".join(
        template.format(*row, label=LABELS[n % 40], ms=5000 + n * step, s=f"{n * step / 1000:06.3f}", n=n) + "\n"
        for n, row in enumerate(values)
    )


def saved(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [folder / name for name in files]


def imported(folder, files, existing=(), **options):
    """Each file is named."""
    return import_files(saved(folder, files), Given(**options), existing)


def imported_folder(folder, files, **options):
    saved(folder, files)
    return import_files([folder], Given(**options))


def said(result, section):
    return "\n".join(result.report.sections()[section])


def summary(result):
    """Each take's label and length."""
    return [(" ".join(take.signs), len(take.frames)) for take in result.takes]


def readings(takes):
    return np.concatenate([take.frames.values for take in takes])
