"""From the glove and display options to a working rig."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from device import DeviceError
from device.gloves.linked import LinkedGlove
from device.gloves.merged import MergedGloves, prefix_of
from device.gloves.performer import Performer
from device.gloves.source import Source
from device.gloves.spec import GloveSpec, read_glove_settings
from device.links.serial_ports import identity_of
from device.simulation.signer import CHANNELS, SimulatedSigner
from device.takes import SIMULATED_SIGNER_PREFIX
from recognizer.model import Model
from ui.cli import inputs
from ui.hud.window import Window
from ui.rig.dialogue import Dialogue, Left
from ui.rig.front import REPLAY, SIMULATED, Front
from ui.rig.headless import StandardStreams
from ui.rig.rig import Rig
from ui.settings import load_settings
from ui.teaching.calibrating import Wearer

NO_GLOVE = "no glove is chosen: run `handsay devices`, or give --glove"


@dataclass(frozen=True)
class Stand:
    """A source of frames, and what the screen must say of it."""

    glove: Source | None
    label: str = ""


@dataclass(frozen=True)
class GloveChoice:
    sources: Sequence[str] = ()
    protocol: str | None = None
    baud: int | None = None
    glove_settings: Path | None = None

    @property
    def simulated(self) -> bool:
        return list(self.sources) == ["sim"]

    @property
    def stands_in(self) -> bool:
        return self.simulated or (len(self.sources) == 1 and self.sources[0].startswith("replay:"))

    def specs(self, afresh: bool = False) -> list[GloveSpec]:
        """The real gloves that were named, or else those that were saved."""
        given = read_glove_settings(self.glove_settings) if self.glove_settings else {}
        given |= {key: value for key, value in (("protocol", self.protocol), ("baud", self.baud)) if value}
        saved = [] if afresh else load_settings(inputs.profile()).gloves
        specs = [_spec(text, number, saved) for number, text in enumerate(self.sources)] or saved
        if len({spec.name for spec in specs}) < len(specs):
            raise DeviceError("give each glove a name of its own, as in --glove left=serial:PORT")
        return [GloveSpec.of(vars(spec) | given) for spec in specs]

    def stand(self, model: Model | None = None, optional: bool = False) -> Stand:
        label = f"{SIMULATED} MODEL" if model and model.trained_on.simulated else ""
        if self.simulated:
            if model:
                model.features.require(CHANNELS, "the simulated glove")
            return Stand(Performer.simulating(SimulatedSigner(seed=time.time_ns())), SIMULATED)
        if self.stands_in:
            takes = inputs.takes([Path(self.sources[0].removeprefix("replay:"))])
            if model:
                model.features.require_of(takes)
            return Stand(Performer.replaying(takes), SIMULATED if takes[0].simulated else REPLAY)
        if not (specs := self.specs()):
            if optional:
                return Stand(None)
            raise DeviceError(NO_GLOVE)
        channels = model.glove_channels if model else ()
        # A port that was just typed and is not there is a slip. A saved glove is waited for.
        gloves = {
            spec.name: LinkedGlove(spec, needed_from(spec, specs, channels), bool(self.sources) and spec.is_serial)
            for spec in specs
        }
        return Stand(gloves[""] if list(gloves) == [""] else MergedGloves(gloves), label)


def needed_from(spec: GloveSpec, specs: Sequence[GloveSpec], channels: Sequence[str]) -> tuple[str, ...]:
    """This glove's share of a model's channels, under its own names for them."""
    prefixes = sorted((prefix_of(each.name) for each in specs), key=len, reverse=True)
    own = prefix_of(spec.name)
    return tuple(name.removeprefix(own) for name in channels if next(filter(name.startswith, prefixes), None) == own)


@contextmanager
def rig(stand: Stand, headless: bool, fullscreen: bool, script: Front | None = None) -> Iterator[Rig]:
    bindings = load_settings(inputs.profile()).bindings
    with ExitStack() as parts:
        front = (script or StandardStreams()) if headless else parts.enter_context(closing(Window(fullscreen)))
        built = parts.enter_context(closing(Rig(front, bindings)))
        built.attach(stand.glove, stand.label)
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


def _spec(text: str, number: int, saved: Sequence[GloveSpec]) -> GloveSpec:
    parts = re.fullmatch(r"(?:(\w+)=)?(serial|ble):(.+)", text)
    if not parts:
        raise DeviceError(f"unknown glove {text!r}: use serial:PORT or ble:NAME, or, alone, replay:TABLE or sim")
    name, link, target = parts.groups()
    source = f"{link}:{identity_of(target) if link == 'serial' else target}"
    known = next((spec for spec in saved if spec.source == source), GloveSpec(source))
    return replace(known, name=(name or ("second" if number else "")).lower())
