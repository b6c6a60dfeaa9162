"""Takes to and from files and arrays."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from calibration.exchange.export import distinctly_named
from calibration.exchange.tables import read_tables, write_table
from calibration.importing.log import Given
from calibration.outputs.kinds import Kind
from calibration.profile import Profile
from device.data.errors import HandsayError
from device.data.frames import Frames
from device.data.takes import Take
from device.protocols.text import unnamed
from handsay.api.arguments import Signs, readings_of, signs_of, take_of, takes_of
from handsay.api.files import LOG, WRITER, FileName, file_to_read, path_of, paths_of
from handsay.app.importing import read_logs
from handsay.app.inputs import no_bars


def read_takes(*tables: FileName | Iterable[FileName]) -> list[Take]:
    """From takes tables: CSV, gzipped CSV or Parquet."""
    return read_tables(map(file_to_read, paths_of(tables)))


def write_takes(takes: Take | Iterable[Take], path: FileName) -> None:
    """As Parquet or gzipped CSV if the name's ending says so, or else as CSV. An earlier table is kept beside it."""
    named = as_in_a_table(takes)
    with WRITER.output(path_of(path), Kind.TABLE).writing() as new:
        write_table(named, new)


def import_logs(
    *sources: FileName | Iterable[FileName],
    label: str | None = None,
    label_from: Literal["name", "folder", "outer-folder"] | None = None,
    label_column: str | int | None = None,
    signer: str | None = None,
    session: str | None = None,
    hand: Literal["left", "right"] | None = None,
    rate_hz: float | None = None,
    take_seconds: float | None = None,
    picture: tuple[int, int] | None = None,
) -> list[Take]:
    """From glove logs, landmarks, videos and folders of them, as `handsay import` reads them. Nothing is stored.

    What had to be assumed or dropped is logged as a warning.
    """
    if label_from not in (None, "name", "folder", "outer-folder") or hand not in (None, "left", "right"):
        raise HandsayError("label_from must be 'name', 'folder' or 'outer-folder', and hand 'left' or 'right'")
    if not all(each is None or 0 < each < np.inf for each in (rate_hz, take_seconds, *(picture or ()))):
        raise HandsayError("rate_hz, take_seconds and the picture's size must be positive")
    column, signer, session = (None if each is None else str(each) for each in (label_column, signer, session))
    given = Given(label, label_from, column, signer, session, hand, rate_hz, take_seconds, picture)
    imported = read_logs(Profile.named(), paths_of(sources), given, no_bars)
    remarks = imported.report.sections()
    for section in ("dropped", "assumed"):
        for remark in remarks[section]:
            LOG.warning("%s: %s", section.capitalize(), remark)
    return imported.takes


def take_from_array(
    values: ArrayLike,
    channels: Sequence[str] | None = None,
    *,
    rate_hz: float | None = None,
    times: ArrayLike | None = None,
    signs: Signs = (),
    name: str = "array",
    signer: str = "",
    session: str = "",
    hand: Literal["left", "right", ""] = "",
) -> Take:
    """From (frames, channels), with NaN for a missing reading. Give the rate, or the frames' times in seconds.

    Without `channels`, they are named as a data frame's columns are, or else channel_0, channel_1 and so on.
    """
    readings = readings_of(values, f"take {name}").copy()
    if (rate_hz is None) == (times is None) or not (rate_hz is None or 0 < rate_hz < np.inf):
        raise HandsayError("give either a positive rate_hz, or times")
    seconds = np.arange(len(readings)) / rate_hz if rate_hz else np.array(times)
    names = (column_names(values) or unnamed(readings.shape[1])) if channels is None else channels
    frames = Frames(names, seconds, readings)  # type: ignore[arg-type]  # checked next, and made a tuple
    return take_of(Take(name, frames, signs_of(signs), signer, session, hand))


def column_names(values: object) -> tuple[str, ...]:
    """Those of a data frame, unless they are only numbers."""
    names = tuple(getattr(values, "columns", ()))
    return names if all(isinstance(name, str) for name in names) else ()


def as_in_a_table(takes: Take | Iterable[Take]) -> list[Take]:
    """A table tells takes apart by their names, so takes that share a name are renamed."""
    if not (named := distinctly_named(dict(enumerate(takes_of(takes), start=1)))):
        raise HandsayError("there are no takes")
    return named
