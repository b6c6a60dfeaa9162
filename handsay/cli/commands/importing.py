"""import."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from device.data.messages import counted, some
from handsay.cli import options
from handsay.cli.output import emit, progress

if TYPE_CHECKING:
    from calibration.importing.importer import Imported
    from calibration.profile import Profile

LABELS_SHOWN, CUTS_SHOWN = 30, 100


def _a_number(_context: click.Context, _option: click.Parameter, value: float | None) -> float | None:
    if value != value:  # NaN is within any range
        raise click.BadParameter("give a number")
    return value


def _a_size(_context: click.Context, _option: click.Parameter, value: str | None) -> tuple[int, int] | None:
    if value is None:
        return None
    if not (size := re.fullmatch(r"([1-9][0-9]{0,4})[xX]([1-9][0-9]{0,4})", value)):
        raise click.BadParameter("give a width and a height, such as 640x480")
    return int(size[1]), int(size[2])


@click.command("import")
@click.argument("sources", metavar="FILE_OR_FOLDER...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--out", type=options.FILE, help="Write a takes table, and leave the profile alone.")
@click.option("--label", help="What was signed in all of these files: glosses, or an English sentence.")
@click.option("--label-from", type=click.Choice(["name", "folder", "outer-folder"]), help="Label each file by this.")
@click.option("--label-column", metavar="NAME|NUMBER", help="The column of labels. The first is 1.")
@click.option("--signer", help="Who signed.")
@click.option("--session", help="A name for this wearing of the glove.")
@click.option("--hand", type=click.Choice(["left", "right"]), help="The signer's dominant hand.")
@click.option(
    "--rate", type=click.FloatRange(0.01, 100_000), callback=_a_number, help="Frames a second, if there are no times."
)
@click.option(
    "--take-seconds", type=click.FloatRange(0.1, 400), callback=_a_number, help="Cut logs into takes about this long."
)
@click.option("--glove-settings", type=options.FILE, help="The TOML file that names and scales this glove's channels.")
@click.option("--picture", metavar="WIDTHxHEIGHT", callback=_a_size, help="Its size, if landmarks are in pixels.")
@click.option("--spelled", is_flag=True, help="Each video spells its name: one sign a letter.")
@options.json_option
@options.profile_option
def import_takes(
    profile: Profile,
    sources: tuple[Path, ...],
    out: Path | None,
    glove_settings: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Add glove logs, landmarks, videos or takes tables to the profile, or join them into one table."""
    from calibration.importing.files import book_beside
    from calibration.importing.log import Given
    from calibration.settings.glove_file import read_glove_settings
    from device.gloves.spec import GloveSpec
    from handsay.app.importing import import_to_profile, import_to_table

    glove = GloveSpec("").overridden(read_glove_settings(glove_settings) if glove_settings else {})
    said = Given(**given, layout=glove.layout)
    if out:
        result = import_to_table(profile, sources, said, progress, out, options.writer())
        _summarise(result, len(result.takes), out, book_beside(out), as_json)
    else:
        _summarise(*import_to_profile(profile, sources, said, progress), None, profile.phrases, as_json)


def _summarise(result: Imported, added: int, out: Path | None, book: Path, as_json: bool) -> None:
    takes, sections = result.takes, result.report.sections()
    labels = Counter(sorted(" ".join(take.signs) for take in takes if take.labelled))
    frames, repeats = sum(len(take.frames) for take in takes), result.already_there + len(takes) - added
    if as_json:
        emit(
            takes=len(takes),
            frames=frames,
            labels=labels,
            added=added,
            already_there=repeats,
            table=out and str(out),
            phrases=list(result.phrases.values()),
            phrasebook=str(book) if result.phrases else None,
            cuts=list(map(asdict, result.cuts)),
            **sections,
        )
        return
    for section, remarks in sections.items():
        if remarks:
            click.echo("\n  ".join([f"{section.capitalize()}:", *remarks]))
    for file, cuts in groupby(result.cuts, lambda cut: cut.file):
        spans = [f"{cut.start:.1f}-{cut.end:.1f}" for cut in cuts]
        click.echo(click.wrap_text(f"Cuts in {file}, in seconds: {some(spans, CUTS_SHOWN)}", subsequent_indent="  "))
    if labels:
        click.echo(f"Labels: {some([f'{label} ({count})' for label, count in labels.items()], LABELS_SHOWN)}")
    found = f"{counted(len(takes), 'take')}, {counted(len(labels), 'label')} and {counted(frames, 'frame')}"
    if out or not repeats:
        click.echo(f"Wrote {found} to {out}." if out else f"Added {found}.")
    else:
        click.echo(f"Added {counted(added, 'take')}; {repeats:,} {'was' if repeats == 1 else 'were'} there already.")
    if result.phrases:
        use = ": give it as --phrasebook" if out else ""
        click.echo(f"Put {counted(len(result.phrases), 'phrase')} in {book}{use}.")
