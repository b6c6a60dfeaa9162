"""A study's records as a folder of tables, videos and ELAN files."""

from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from calibration.outputs.kinds import Kind, kind_of
from calibration.outputs.output import Writer
from calibration.outputs.register import is_condemned
from handsay.study.analysis.elan import write_elan
from handsay.study.analysis.participants import Participant, file_names, note_copy
from handsay.study.analysis.tables import tidy_tables
from handsay.study.analysis.video import write_video
from handsay.study.record import CAMERAS


def export_study(
    participants: Sequence[Participant],
    folder: Path,
    writer: Writer,
    progress: Callable[[Sequence[Participant]], Iterable[Participant]] = iter,
) -> None:
    """Every name is checked before any file is written."""
    folder.mkdir(parents=True, exist_ok=True)
    tables = tidy_tables(participants)
    kinds = dict.fromkeys(tables, Kind.STUDY_TABLE)
    for each in participants:
        kinds |= zip(file_names(each.name), (Kind.ELAN, *[Kind.VIDEO] * len(CAMERAS)), strict=True)
    outputs = {name: writer.output(folder / name, kind) for name, kind in kinds.items()}
    note_copy(participants, folder)
    _clear_out(folder, outputs, writer)
    for name, content in tables.items():
        outputs[name].write(content)
    for each in progress(participants):
        annotations, *videos = (outputs[name] for name in file_names(each.name))
        filmed = []
        for camera, video in zip(CAMERAS, videos, strict=True):
            with video.writing() as path:
                filmed += [video.path] * write_video(each, camera, path)
        with annotations.writing() as path:
            write_elan(each, filmed, path)


def _clear_out(folder: Path, wanted: Collection[str], writer: Writer) -> None:
    """Deletes the files of people who are not in this export. A file that may have been edited is only named."""
    for path in sorted(path for pattern in file_names("*") for path in folder.glob(pattern) if path.is_file()):
        if is_condemned(path) or (path.name not in wanted and writer.wrote(path)):
            path.unlink()
            writer.tell(f"Deleted {path}, which belonged to someone who is not in the study.")
        elif path.name not in wanted and kind_of(path) in (Kind.ELAN, Kind.VIDEO):
            writer.tell(f"{path} belongs to nobody in the study. It may hold your own work, so it is left to you.")
