"""import."""

from pathlib import Path

import click

from ui.cli import options


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=options.FILE)
@click.option("--out", type=options.FILE, help="Write a takes table, and leave the profile alone.")
@options.profile_option
def import_takes(files: tuple[Path, ...], out: Path | None) -> None:
    """Add takes tables to the profile, or join them into one."""
    from calibration.store import TakeStore
    from calibration.tables import write_table
    from ui.cli import inputs

    inputs.check_output(out, files)
    takes = inputs.takes(files)
    if out:
        write_table(takes, out)
        click.echo(f"Wrote {len(takes)} takes to {out}.")
    else:
        added = len(TakeStore(inputs.profile().takes).add(takes))
        click.echo(f"Added {added} takes; {len(takes) - added} were there already.")
