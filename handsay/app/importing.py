"""Other people's logs into the profile, or into one table."""

from collections.abc import Sequence
from pathlib import Path

from calibration.exchange.tables import write_table
from calibration.history.actions import Action
from calibration.importing.files import book_beside, files_in
from calibration.importing.importer import Imported, import_files
from calibration.importing.log import Given
from calibration.importing.one_glove import of_one_glove
from calibration.importing.phrases import plain_phrases
from calibration.importing.report import Report
from calibration.importing.videos import Watcher
from calibration.outputs.kinds import Kind
from calibration.outputs.output import Writer
from calibration.profile import Profile
from device.data.takes import Take
from handsay.app.inputs import ProgressBars
from phrasebook.own import book_bytes, own_rows, with_phrases


def import_to_profile(
    profile: Profile, sources: Sequence[Path], given: Given, progress: ProgressBars
) -> tuple[Imported, int]:
    """With how many of the takes were new."""
    existing = list(profile.store.takes().values())
    result = read_logs(profile, sources, given, progress, existing)
    takes = of_one_glove(existing, result.takes)
    result.phrases |= plain_phrases(result.takes, {*result.phrases, *(way for _, way in profile.phrasebook().rows())})
    with Action(profile, "import").change() as change:
        if result.phrases:
            change.add_phrases((text, signs) for signs, text in result.phrases.items())
        added = change.add_takes(takes)
    return result, len(added)


def import_to_table(
    profile: Profile, sources: Sequence[Path], given: Given, progress: ProgressBars, table: Path, writer: Writer
) -> Imported:
    """Any phrases go in a book beside it. What the last run left in a folder of logs is not read as one of them."""
    left_by_last_run = [table] if writer.wrote(table) else []
    output = writer.output(table, Kind.TABLE, files_in(sources, left_by_last_run, Report()))
    result = read_logs(profile, sources, given, progress, outputs=[table])
    result.phrases |= plain_phrases(result.takes, result.phrases) if result.from_logs else {}
    if result.phrases:
        book = writer.output(book_beside(table), Kind.BOOK, sources)
        rows = with_phrases(own_rows(book.path), ((text, signs) for signs, text in result.phrases.items()))
        book.write(book_bytes(rows))
    with output.writing() as path:
        write_table(result.takes, path)
    return result


def read_logs(
    profile: Profile,
    sources: Sequence[Path],
    given: Given,
    progress: ProgressBars,
    existing: Sequence[Take] = (),
    outputs: Sequence[Path] = (),
) -> Imported:
    """Hands in videos are found by the colour of the wearer's glove if that was calibrated, or else by landmarks."""
    watcher = Watcher(lambda: profile.load_settings().camera, progress("Tracking"), bool(given.take_seconds))
    return import_files(sources, given, existing, outputs, progress("Reading"), watcher.watching)
