"""simulate."""

from pathlib import Path

import click

from ui.cli import options


@click.command()
@click.option("--out", type=options.FILE, required=True, help="The takes table to write.")
@options.phrasebook_option
@click.option("--signers", type=click.IntRange(1, 100), default=3, show_default=True)
@click.option("--repeats", type=click.IntRange(1, 100), default=1, show_default=True)
@click.option("--seed", default=0)
@options.profile_option
def simulate(out: Path, book_path: Path | None, signers: int, repeats: int, seed: int) -> None:
    """Write simulated takes of a phrasebook, to try the other commands on."""
    from calibration.exchange.tables import write_table
    from calibration.teaching.simulated import simulated_corpus
    from ui.cli import inputs, overwriting

    overwriting.check_output(out, overwriting.TABLE, [book_path] if book_path else [])
    takes = simulated_corpus(inputs.book(book_path), signers, repeats, seed)
    write_table(takes, out)
    click.echo(f"Wrote {len(takes)} simulated takes to {out}.")
