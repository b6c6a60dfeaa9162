"""export, backup and restore."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from device.messages import counted
from ui.cli import options
from ui.cli.output import note


@click.command()
@options.data_argument
@click.option("--out", type=options.FILE, metavar="TABLE", help="Write a takes table, gzipped if it ends in .gz.")
@click.option("--htk", type=click.Path(file_okay=False, path_type=Path), help="Write HTK files to a new folder.")
@click.option("--rate", type=click.IntRange(10, 1000), help="HTK frames a second. By default, the sensor's own.")
@options.filter_options
@options.profile_option
def export(data: tuple[Path, ...], out: Path | None, htk: Path | None, rate: int | None, **filters: Any) -> None:
    """Write takes as a takes table, or as HTK feature and label files."""
    from calibration import CalibrationError
    from calibration.corpus.selection import Selection
    from calibration.exchange.export import distinctly_named, with_their_poses
    from calibration.exchange.htk import write_htk
    from calibration.exchange.tables import write_table
    from ui.cli import inputs, overwriting, picking

    if not out and not htk:
        raise CalibrationError("say where to export to: give --out TABLE or --htk FOLDER")
    if rate and not htk:
        raise CalibrationError("--rate is for --htk: a table keeps the times as they were recorded")
    profile = inputs.profile()
    for target in (out, htk):
        overwriting.check_output(
            target, overwriting.TABLE, [*data, profile.takes, profile.model, profile.settings, profile.phrases]
        )
    chosen = with_their_poses(picking.numbered(data), Selection(**filters))
    if not (takes := distinctly_named({id: take for id, take in chosen.items() if len(take.frames)})):
        raise CalibrationError("no take matches")
    poses = sum(bool(take.pose) for take in takes)
    simulated = " (simulated signing included)" * any(take.simulated for take in takes)
    if empty := len(chosen) - len(takes):
        note(f"Left out {counted(empty)} with no frames.")
    if htk:
        with _writing(htk):
            written = write_htk(takes, htk, rate)
        if unread := len(takes) - poses - written.takes:
            note(f"Left {counted(unread)} with no readings out of the HTK files.")
        if written.filled:
            note(f"A channel is missing throughout {counted(written.filled)}: its mean stands in for it.")
        click.echo(f"Wrote {counted(written.takes)}{simulated} at {written.rate_hz:.4g} Hz to {htk}.")
    if out:
        with _writing(out):
            write_table(takes, out)
        also = f" and {counted(poses, 'calibration pose')}" * bool(poses)
        click.echo(f"Wrote {counted(len(takes) - poses)}{simulated}{also} to {out}.")


@click.command()
@click.argument("file", type=options.FILE)
@options.profile_option
def backup(file: Path) -> None:
    """Save the whole profile as one zip file."""
    from calibration import CalibrationError
    from calibration.exchange.backup import back_up
    from ui.cli import inputs, overwriting

    overwriting.check_output(file, overwriting.BACKUP)
    if file.exists() and file.suffix.lower() != ".zip":
        raise CalibrationError(f"{file} exists and is not named as a backup: choose a name that ends in .zip")
    with _writing(file):
        packed = back_up(inputs.profile(), file)
    for name in packed.left_out:
        note(f"Left out {name!r}: it is not a plain file or folder, or a zip cannot hold its name.")
    click.echo(f"Saved the profile {inputs.profile().name}, {counted(packed.files, 'file')}, to {file}.")


@click.command()
@click.argument("file", type=options.FILE)
@click.option("--replace", is_flag=True, help="Even if the profile has data, which is kept under another name.")
@options.profile_option
def restore(file: Path, replace: bool) -> None:
    """Put a backup into the profile."""
    from calibration.exchange.restore import restore
    from ui.cli import inputs

    with _writing(inputs.profile().folder):
        kept = restore(file, inputs.profile(), replace)
    click.echo(f"Restored the profile {inputs.profile().name} from {file}.")
    if kept:
        click.echo(f"What it held before is now the profile {kept.name}, in {kept.folder}.")


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    """A failed write, as on a full disk, does not say what was being written."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), error.filename or str(target)) from None
