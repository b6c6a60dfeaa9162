"""run and demo."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ui.cli import options
from ui.cli.output import progress

if TYPE_CHECKING:
    from ui.cli.wiring import GloveChoice

DEMO_TURNS = 3


@click.command()
@options.glove_options
@options.model_option
@options.phrasebook_option
@options.voice_option
@options.display_options
@options.profile_option
def run(
    model_path: Path | None, book_path: Path | None, voice: str, headless: bool, fullscreen: bool, **glove: Any
) -> None:
    """The translator: sign, choose, speak."""
    from ui.cli.wiring import GloveChoice

    _converse(GloveChoice(**glove), model_path, book_path, voice, headless, fullscreen, demo=False)


@click.command()
@options.voice_option
@options.display_options
@options.profile_option
def demo(voice: str, headless: bool, fullscreen: bool) -> None:
    """Try the whole loop with a simulated signer."""
    from ui.cli.wiring import GloveChoice

    _converse(GloveChoice(["sim"]), None, None, voice, headless, fullscreen, demo=True)


def _converse(
    glove: "GloveChoice",
    model_path: Path | None,
    book_path: Path | None,
    voice: str,
    headless: bool,
    fullscreen: bool,
    demo: bool,
) -> None:
    from phrasebook.book import APARTMENT
    from phrasebook.translator import require_phrases
    from recognizer.training.recipe import train
    from ui.cli import inputs, wiring
    from ui.cli.conversing import converse
    from ui.conversation.script import Script
    from ui.staging import simulated_corpus

    book = inputs.book(APARTMENT if demo else book_path)
    if demo or (glove.simulated and not model_path and not inputs.profile().model.exists()):
        model = train(simulated_corpus(book, wearers=3), progress=progress("Training on simulated signing"))
    else:
        model = inputs.model(model_path)
    require_phrases(model, book)
    with wiring.rig(glove.stand(model), headless, fullscreen, Script(DEMO_TURNS) if demo else None) as rig:
        converse(rig, model, book, voice, glove.simulated, headless, own_model=not model_path)
