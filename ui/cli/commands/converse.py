"""run and demo."""

from pathlib import Path
from typing import Any

import click

from ui.cli import options

DEMO_TURNS = 3
partner_option = click.option("--partner", is_flag=True, help="Open a second window, for the person you talk to.")


@click.command()
@options.sensor_options
@options.model_option
@options.phrasebook_option
@options.voice_option
@click.option("--notes", metavar="TITLE", help="Keep a transcript, under this title.")
@partner_option
@options.display_options
@options.profile_option
def run(
    model_path: Path | None,
    book_path: Path | None,
    voice: str | None,
    notes: str | None,
    partner: bool,
    headless: bool,
    fullscreen: bool,
    **sensors: Any,
) -> None:
    """The translator: sign, choose, speak. With no sensor, pick or type phrases."""
    from phrasebook.translator import require_phrases
    from recognizer.model import Model
    from recognizer.spelling.letters import can_spell
    from ui.cli import inputs, wiring
    from ui.cli.conversing import Occasion, converse
    from ui.cli.sensors import SensorChoice, Stand

    choice, book = SensorChoice(**sensors), inputs.book(book_path)
    named = bool(choice.sources or choice.camera)
    if choice.simulated and not model_path and not inputs.profile().model.exists():
        model: Model | None = inputs.simulated_model(book)
    else:
        model = inputs.model(model_path) if named or model_path else inputs.model_if_any()
    if model and named and not can_spell(model):
        require_phrases(model, book)
    with wiring.rig(
        choice.stand(model, optional=not named) if model else Stand(), headless, fullscreen, partner
    ) as rig:
        converse(rig, model, Occasion(book_path, voice, headless, choice.simulated, not model_path, notes_title=notes))


@click.command()
@options.voice_option
@partner_option
@options.display_options
@options.profile_option
def demo(voice: str | None, partner: bool, headless: bool, fullscreen: bool) -> None:
    """Try the whole loop with a simulated signer."""
    from ui.cli import inputs, wiring
    from ui.cli.conversing import Occasion, converse
    from ui.cli.sensors import SensorChoice
    from ui.live.script import Script

    model = inputs.simulated_model(inputs.book(Path("apartment")))
    stand = SensorChoice(["sim"], camera=None if headless else "sim").stand(model)
    with wiring.rig(stand, headless, fullscreen, partner, Script(DEMO_TURNS)) as rig:
        converse(rig, model, Occasion(Path("apartment"), voice, headless, simulated=True, own_model=False))
