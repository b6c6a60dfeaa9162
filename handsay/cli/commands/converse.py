"""run and demo."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from handsay.cli import options
from handsay.cli.output import progress

if TYPE_CHECKING:
    from calibration.profile import Profile

partner_option = click.option("--partner", is_flag=True, help="Open a second window, for the person you talk to.")


@click.command()
@options.sensor_options
@options.model_option
@options.phrasebook_option
@options.voice_option
@click.option("--notes", metavar="TITLE", help="Keep a transcript, under this title.")
@click.option("--captions", metavar="SOURCE", help="Caption the other person, from mic or from a WAV file.")
@partner_option
@options.display_options
@options.profile_option
def run(
    profile: Profile,
    model_path: Path | None,
    book_path: Path | None,
    voice: str | None,
    notes: str | None,
    captions: str | None,
    partner: bool,
    headless: bool,
    fullscreen: bool,
    **sensors: Any,
) -> None:
    """The translator: sign, choose, speak. With no sensor, pick or type phrases."""
    from device.captions.sound_file import check_sound_file
    from handsay.app.conversation import ConversationOptions
    from handsay.app.sensors import SensorOptions
    from handsay.app.wearing import wear
    from handsay.app.wiring import Display

    if sound_file := None if captions is None or captions == "mic" else Path(captions):
        check_sound_file(sound_file)
    wanted = SensorOptions(**sensors)
    asked = ConversationOptions(
        book_path,
        voice,
        headless,
        wanted.simulated,
        not model_path,
        notes_title=notes,
        captions=captions is not None,
        captions_file=sound_file,
    )
    wear(profile, wanted, Display(headless, fullscreen, partner), model_path, asked, progress)


@click.command()
@options.voice_option
@partner_option
@options.display_options
@options.profile_option
def demo(profile: Profile, voice: str | None, partner: bool, headless: bool, fullscreen: bool) -> None:
    """Try the whole loop with a simulated signer."""
    from handsay.app.wearing import demonstrate
    from handsay.app.wiring import Display

    demonstrate(profile, Display(headless, fullscreen, partner), voice, progress)
