"""Files named from Python."""

import logging
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from calibration.outputs.output import Writer
from device.data.errors import HandsayError
from handsay.api.arguments import expect

FileName = str | PathLike[str]

LOG = logging.getLogger("handsay")
WRITER = Writer("python", "", LOG.warning)


def path_of(name: FileName) -> Path:
    """No shell has expanded `~`."""
    expect(name, str | PathLike, "a file's name")
    return Path(name).expanduser()


def paths_of(names: Iterable[FileName | Iterable[FileName]]) -> list[Path]:
    """Each may itself be a list, or what `glob` gave."""
    lists = ([each] if isinstance(each, str | PathLike) else each for each in names)
    if not (paths := [path_of(name) for each in lists for name in each]):
        raise HandsayError("no file was named")
    return paths


def file_to_read(name: FileName) -> Path:
    if (path := path_of(name)).is_dir():
        raise HandsayError(f"{path} is a folder, and not a file")
    if not path.exists():
        raise HandsayError(f"there is no file {path.absolute()}")
    return path


def contents_of(path: Path, max_bytes: int) -> bytes:
    """For telling whether a file has changed. One that is over the limit is refused when it is parsed."""
    with path.open("rb") as file:
        return file.read(max_bytes + 1)
