"""run and demo."""

from pathlib import Path

import click

from ui.cli import options

DEMO_TURNS = 3
headless_option = click.option("--headless", is_flag=True, help="No window: events are printed as JSON lines.")
fullscreen_option = click.option("--fullscreen", is_flag=True, help="Fill the screen. F11 does the same.")
voice_option = click.option("--voice", type=click.Choice(["piper", "system"]), default="piper", show_default=True)


@click.command()
@click.option("--glove", metavar="SOURCE", required=True, help="serial:PORT, replay:TABLE or sim.")
@click.option("--baud", type=click.IntRange(50), default=115200, show_default=True)
@options.model_option
@options.phrasebook_option
@voice_option
@headless_option
@fullscreen_option
@options.profile_option
def run(
    glove: str, baud: int, model_path: Path | None, book_path: Path | None, voice: str, headless: bool, fullscreen: bool
) -> None:
    """The translator: sign, choose, speak."""
    from ui.cli import inputs, wiring

    book = inputs.book(book_path)
    untrained = glove == "sim" and not model_path and not inputs.profile().model.exists()
    model = wiring.simulated_model(book) if untrained else inputs.model(model_path)
    wiring.converse(model, book, glove, baud, voice, headless, fullscreen)


@click.command()
@voice_option
@headless_option
@fullscreen_option
@options.profile_option
def demo(voice: str, headless: bool, fullscreen: bool) -> None:
    """Try the whole loop with a simulated signer."""
    from ui.cli import inputs, wiring

    book = inputs.book(None)
    wiring.converse(wiring.simulated_model(book), book, "sim", 0, voice, headless, fullscreen, DEMO_TURNS)
