"""camera."""

from dataclasses import replace

import click

from ui.cli import options
from ui.cli.output import note


@click.command()
@click.argument("source", required=False)
@click.option("--forget", is_flag=True, help="Stop using a camera.")
@options.display_options
@options.profile_option
def camera(source: str | None, forget: bool, headless: bool, fullscreen: bool) -> None:
    """Set up a camera and save it. SOURCE is as for --camera; by default, the saved one or else 0."""
    from ui.cli import inputs, wiring
    from ui.cli.sensors import SensorChoice
    from ui.settings.stored import load_settings, save_settings
    from ui.teaching.mounting import mount_camera

    settings = load_settings(inputs.profile())
    if forget:
        save_settings(inputs.profile(), replace(settings, camera=replace(settings.camera, source="")))
        return
    choice = SensorChoice(camera=source or settings.camera.source or "0")
    stand = choice.stand(tracking=False)
    with wiring.dialogue(stand, headless, fullscreen) as dialogue:
        assert stand.camera
        save_settings(
            inputs.profile(), replace(settings, camera=mount_camera(dialogue, stand.camera, choice.camera_spec()))
        )
        note("Saved. Other commands now use it without --camera.")
