"""teach and undo."""

from dataclasses import replace
from typing import Any

import click

from ui.cli import options
from ui.cli.output import note


@click.command()
@click.argument("signs", nargs=-1)
@click.option("--text", help="The English to speak for these signs. With no signs, it gets one new sign of its own.")
@click.option("--variant", is_flag=True, help="Add your own way of making these signs, beside the one already known.")
@click.option("--alphabet", is_flag=True, help="Show each letter once and spell a few words, for fingerspelling.")
@options.count_option
@options.sensor_options
@options.display_options
@options.profile_option
def teach(
    signs: tuple[str, ...],
    text: str | None,
    variant: bool,
    alphabet: bool,
    count: int | None,
    headless: bool,
    fullscreen: bool,
    **glove: Any,
) -> None:
    """Add a phrase, a sign, or your own variant of a sign. With nothing named: the next one saved for later."""
    from calibration.teaching.learning import remember
    from calibration.teaching.own_signs import plan_alphabet, plan_teaching
    from phrasebook.own import add_phrases
    from ui.cli import inputs, sensors, wiring
    from ui.settings.stored import load_settings, save_settings
    from ui.teaching.sitting import Sitting

    profile, model, book = inputs.profile(), inputs.model_if_any(), inputs.book(None)
    settings = load_settings(profile)
    text = text or (None if signs or alphabet else next(iter(settings.preferences.to_teach), None))
    plan = plan_alphabet(count) if alphabet else plan_teaching(" ".join(signs), text, variant, count, model, book)
    if plan.prompts:
        stand, learned = sensors.SensorChoice(**glove).stand(model, teaching=True), False
        with wiring.dialogue(stand, headless, fullscreen) as dialogue:
            sitting = Sitting(dialogue, profile, wiring.wearer(stand.label), book)
            sitting.fit()
            sitting.record("TEACH", plan.prompts, quickly=not alphabet)
            learned = sitting.has_learned
        if not learned:
            note("Nothing was taught.")
            return
    else:
        remember(profile)
    if plan.text:
        add_phrases(profile.phrases, [(plan.text, plan.signs)])
        waiting = [each for each in settings.preferences.to_teach if each != plan.text]
        save_settings(profile, replace(settings, preferences=replace(settings.preferences, to_teach=waiting)))
    note(f"Taught {' '.join(plan.signs)}{f': {plan.text}' if plan.text else ''}. `handsay undo` takes it back.")


@click.command()
@options.profile_option
def undo() -> None:
    """Take back the last lesson: the model and the phrases before it return."""
    from calibration.teaching import learning
    from ui.cli import inputs

    ids = learning.undo(inputs.profile())
    click.echo(f"Undone. {len(ids)} takes are marked as deleted; `handsay takes undelete` brings them back.")
