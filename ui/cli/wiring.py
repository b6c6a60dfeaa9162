"""From a source and the display options to a working rig."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from device.takes import SIMULATED_SIGNER_PREFIX
from ui.cli import inputs
from ui.cli.sensors import Stand
from ui.hud.window import Window
from ui.rig.dialogue import Dialogue, Left
from ui.rig.front import SIMULATED, Front
from ui.rig.headless import StandardStreams
from ui.rig.rig import Rig
from ui.settings.stored import load_settings
from ui.teaching.calibrating import Wearer


@contextmanager
def rig(
    stand: Stand, headless: bool, fullscreen: bool, partner: bool = False, script: Front | None = None
) -> Iterator[Rig]:
    bindings = load_settings(inputs.profile()).bindings
    with ExitStack() as parts:
        front = (script or StandardStreams()) if headless else parts.enter_context(closing(Window(fullscreen, partner)))
        built = parts.enter_context(closing(Rig(front, bindings)))
        built.attach(stand.source, stand.label)
        yield built


@contextmanager
def dialogue(stand: Stand, headless: bool, fullscreen: bool) -> Iterator[Dialogue]:
    """Quitting leaves the block."""
    with rig(stand, headless, fullscreen) as built, suppress(Left):
        yield Dialogue(built)


def wearer(label: str) -> Wearer:
    """Takes of a simulated signer are marked as such."""
    profile = inputs.profile()
    return Wearer(SIMULATED_SIGNER_PREFIX if label == SIMULATED else profile.name, load_settings(profile).hand)
