"""Which files a list of files and folders stands for."""

from collections.abc import Collection, Iterable
from pathlib import Path

from calibration.importing.report import Report
from calibration.importing.sensors import SENSOR
from device.camera.formats import is_video

LOG_SUFFIXES = {"", ".csv", ".tsv", ".txt", ".log", ".dat", ".cap", ".json", ".jsonl", ".ndjson"}
LOG_SUFFIXES |= {".parquet", ".npy", ".grt", ".cbor", ".labels"}
PHONE_SENSORS = ("accelerometer", "gyroscope")
DOCUMENTS = ("readme", "license", "licence", "copying", "notes")
BOOK_SUFFIX = ".phrases.csv"


def files_in(sources: Iterable[Path], outputs: Collection[Path], report: Report) -> list[Path]:
    """Each file once. A file that is named is always read; of a folder, only what could be a log or a video."""
    found: dict[Path, Path] = {}
    written = {path.resolve() for path in outputs}
    for source in sources:
        if not source.is_dir():
            found.setdefault(source.resolve(), source)
            continue
        paths = sorted(source.rglob("*"))
        # Beside a phone logger's file for each sensor lie its positions, sounds and notes.
        of_phones = {path.parent for path in paths if path.stem.lower() in PHONE_SENSORS and path.suffix}
        for path in paths:
            hidden = any(part.startswith((".", "__MACOSX")) for part in path.relative_to(source).parts)
            if hidden or not path.is_file() or path.resolve() in written:
                continue
            folder = path.parent.parent if path.parent.name == "meta" else path.parent
            if (_could_be_log(path) or is_video(path)) and (folder not in of_phones or SENSOR.search(path.stem)):
                found.setdefault(path.resolve(), path)
            else:
                report.dropped(path, "files that are not logs")
    return list(found.values())


def stem_of(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def book_beside(table: Path) -> Path:
    return table.with_name(stem_of(table) + BOOK_SUFFIX)


def _could_be_log(path: Path) -> bool:
    name = Path(path.name.lower().removesuffix(".gz"))
    return name.suffix in LOG_SUFFIXES and name.stem not in DOCUMENTS and not name.name.endswith(BOOK_SUFFIX)
