"""From the glove and camera options, or what was saved, to a source of frames."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from calibration.profile import Profile
from calibration.settings.camera import CameraSpec
from calibration.settings.glove_file import read_glove_settings
from calibration.settings.stored import Settings
from device.data.channels import CAMERA, GLOVE
from device.data.errors import HandsayError
from device.data.takes import Take
from device.fused import Fused
from device.gloves.linked import LinkedGlove
from device.gloves.merged import MergedGloves, prefix_of
from device.gloves.performer import Performer
from device.gloves.spec import GloveSpec
from device.links.serial_ports import identity_of
from device.simulation.signer import CHANNELS, SimulatedSigner
from device.source import FrameSource
from recognizer.base.model import load_base_model
from recognizer.models import AnyModel, have_landmarks
from ui.hub.frontend import REPLAY, SIMULATED

if TYPE_CHECKING:
    from device.camera.source import Camera

NO_GLOVE = "no glove is chosen: run `handsay devices`, or give --glove"


@dataclass(frozen=True)
class Sensors:
    """A source of frames, and what the screen must say of it."""

    source: FrameSource | None = None
    label: str = ""
    camera: "Camera | None" = None


@dataclass(frozen=True)
class SensorOptions:
    """Sensors that are named on the command line are used alone. If none is named, the saved ones are used."""

    sources: Sequence[str] = ()
    protocol: str | None = None
    baud: int | None = None
    glove_settings: Path | None = None
    camera: str | None = None

    @property
    def simulated(self) -> bool:
        return list(self.sources) == ["sim"]

    @property
    def named(self) -> bool:
        return bool(self.sources or self.camera)

    @property
    def is_played_back(self) -> bool:
        return self.simulated or (len(self.sources) == 1 and self.sources[0].startswith("replay:"))

    def specs(self, saved: Sequence[GloveSpec] = ()) -> list[GloveSpec]:
        """The real gloves."""
        given = read_glove_settings(self.glove_settings) if self.glove_settings else {}
        given |= {key: value for key, value in (("protocol", self.protocol), ("baud", self.baud)) if value}
        specs = [_spec(text, number, saved) for number, text in enumerate(self.sources)] if self.named else saved
        if len({spec.name for spec in specs}) < len(specs):
            raise HandsayError("give each glove a name of its own, as in --glove left=serial:PORT")
        return [spec.overridden(given) for spec in specs]

    def camera_spec(self, saved: CameraSpec) -> CameraSpec:
        return saved.changed(source=self.camera or ("" if self.sources else saved.source))

    def give_landmarks(self, settings: Settings) -> bool:
        """Whether these sensors give hand landmarks, which the base model can read."""
        replays = self.is_played_back and not self.simulated
        return self.camera_spec(settings.camera).finds_landmarks or (replays and have_landmarks(self._replayed))

    def model_to_teach(self, profile: Profile) -> AnyModel | None:
        """The profile's model. If it has none, a camera with no glove adds its signs to the base model."""
        settings = profile.load_settings()
        camera_alone = self.give_landmarks(settings) and (self.is_played_back or not self.specs(settings.gloves))
        return profile.load_model() or (load_base_model() if camera_alone else None)

    def open(
        self,
        settings: Settings,
        model: AnyModel | None = None,
        optional: bool = False,
        teaching: bool = False,
        tracking: bool = True,
    ) -> Sensors:
        """When `teaching`, a sensor is read even if the model does not use it yet."""
        spec, camera = self.camera_spec(settings.camera), None
        used: dict[str, bool] = {
            GLOVE: not model or bool(model.inputs.glove_channels),
            CAMERA: not model or model.inputs.has_camera,
        }
        if spec.source and (used[CAMERA] or teaching or self.camera):
            from device.camera.source import Camera

            camera = Camera(
                spec.source, spec.mounting, spec.new_tracker if tracking else None, must_exist=bool(self.camera)
            )
        glove, label = self._glove(settings, model, camera) if used[GLOVE] or teaching or self.sources else (None, "")
        if spec.source == "sim":
            label = SIMULATED
        elif spec.source and Path(spec.source).exists() and not Path(spec.source).is_char_device():
            label = label or REPLAY
        label = label or (f"{SIMULATED} MODEL" if model and model.trained_on.simulated else "")
        if not camera:
            if not glove and not optional:
                raise HandsayError(NO_GLOVE if used[GLOVE] else "the model needs a camera: give --camera")
            return Sensors(glove, label)
        parts: dict[str, FrameSource] = {GLOVE: glove, CAMERA: camera} if glove else {CAMERA: camera}
        if not (enough := [part for part in parts if used[part] or teaching]):
            raise HandsayError("the model was trained on a glove, and knows nothing of a camera: give --glove")
        return Sensors(Fused(parts, enough), label, camera)

    @cached_property
    def _replayed(self) -> list[Take]:
        from calibration.exchange.tables import read_table

        return read_table(Path(self.sources[0].removeprefix("replay:")))

    def _glove(
        self, settings: Settings, model: AnyModel | None, camera: "Camera | None"
    ) -> tuple[FrameSource | None, str]:
        if self.simulated:
            if model:
                model.inputs.require(CHANNELS, "the simulated glove")
            signer = SimulatedSigner(seed=time.time_ns())
            return Performer.simulating(signer, camera.perform if camera else None), SIMULATED
        if self.is_played_back:
            takes = self._replayed
            if model:
                model.inputs.require_of(takes)
            return Performer.replaying(takes), SIMULATED if takes[0].simulated else REPLAY
        specs, channels = self.specs(settings.gloves), model.inputs.glove_channels if model else ()
        # A port that was just typed and is not there is a slip. A saved glove is waited for.
        gloves = {
            spec.name: LinkedGlove(spec, needed_from(spec, specs, channels), bool(self.sources) and spec.is_serial)
            for spec in specs
        }
        return MergedGloves(gloves) if gloves.keys() - {""} else gloves.get(""), ""


def needed_from(spec: GloveSpec, specs: Sequence[GloveSpec], channels: Sequence[str]) -> tuple[str, ...]:
    """This glove's share of a model's channels, under its own names for them."""
    prefixes = sorted((prefix_of(each.name) for each in specs), key=len, reverse=True)
    own = prefix_of(spec.name)
    return tuple(name.removeprefix(own) for name in channels if next(filter(name.startswith, prefixes), None) == own)


def _spec(text: str, number: int, saved: Sequence[GloveSpec]) -> GloveSpec:
    parts = re.fullmatch(r"(?:(\w+)=)?(serial|ble):(.+)", text)
    if not parts:
        raise HandsayError(f"unknown glove {text!r}: use serial:PORT or ble:NAME, or, alone, replay:TABLE or sim")
    name, link, target = parts.groups()
    source = f"{link}:{identity_of(target) if link == 'serial' else target}"
    known = next((spec for spec in saved if spec.source == source), GloveSpec(source))
    return known.changed(name=(name or ("second" if number else "")).lower())
