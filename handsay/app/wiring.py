"""From the sensors and the display options to a working hub."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass

from calibration.profile import Profile
from calibration.settings.stored import Settings
from device.controls.bindings import Control, wears_mouse
from device.data.errors import HandsayError
from device.data.takes import SIMULATED_SIGNER_PREFIX
from handsay.app.sensors import Sensors
from ui.hub.dialogue import Dialogue, Left
from ui.hub.frontend import SIMULATED, Frontend
from ui.hub.headless import StandardStreams
from ui.hub.hub import Hub
from ui.hud.window import Window
from ui.teaching.calibrating import Wearer


@dataclass(frozen=True)
class Display:
    headless: bool = False
    fullscreen: bool = False
    partner: bool = False
    script: Frontend | None = None  # works the controls of a headless display, in place of standard input

    @contextmanager
    def hub(self, settings: Settings, sensors: Sensors) -> Iterator[Hub]:
        with ExitStack() as parts:
            if self.headless:
                frontend = self.script or StandardStreams()
            else:
                frontend = parts.enter_context(closing(Window(self.fullscreen)))
            hub = parts.enter_context(closing(Hub(frontend, settings.bindings)))
            hub.status.partner_view = self.partner
            hub.attach(sensors.source, sensors.label)
            yield hub

    @contextmanager
    def dialogue(self, settings: Settings, sensors: Sensors) -> Iterator[Dialogue]:
        """Quitting leaves the block."""
        with self.hub(settings, sensors) as hub, suppress(Left):
            yield Dialogue(hub)


def ask_about_mouse(profile: Profile, settings: Settings, hub: Hub) -> None:
    """An earlier release took any mouse for a wrist control, so a wearer from then is asked if they wear one."""

    def keep(bindings: dict[str, Control]) -> None:
        with suppress(HandsayError, OSError):  # then they are asked again
            profile.set_settings(bindings=bindings, mouse_known=True)

    if (settings.gloves or settings.camera.from_hat) and not (settings.mouse_known or wears_mouse(settings.bindings)):
        hub.ask_about_mouse(keep)


def wearer_of(profile: Profile, settings: Settings, hub: Hub) -> Wearer:
    """Takes of a simulated signer are marked as such."""
    return Wearer(SIMULATED_SIGNER_PREFIX if hub.status.label == SIMULATED else profile.name, settings.hand)
