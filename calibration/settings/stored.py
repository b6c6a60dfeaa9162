"""The file of a wearer's saved choices."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from boltons.fileutils import atomic_save
from msgspec import field

from calibration.settings.camera import CameraSpec
from calibration.settings.preferences import Preferences
from device.controls.bindings import Control
from device.data.errors import DamagedFile, HandsayError
from device.data.text_files import read_bytes
from device.data.validation import Section, validated
from device.gloves.spec import GloveSpec
from phrasebook.book import SHIPPED

VERSION = 1
MAX_BYTES = 2_000_000


class Settings(Section, frozen=True):
    hand: str = ""  # the dominant one
    controls_chosen: bool = False
    mouse_known: bool = True  # whether it is worn as a control, or points
    webcam_declined: bool = False  # so that `run` offers it no more
    preferences: Preferences = field(default_factory=Preferences)
    gloves: list[GloveSpec] = field(default_factory=list)
    camera: CameraSpec = field(default_factory=CameraSpec)
    bindings: dict[str, Control] = field(default_factory=dict)  # by the physical control's name

    def __post_init__(self) -> None:
        if self.preferences.book not in SHIPPED:
            raise ValueError(f"book must be one of {', '.join(SHIPPED)}")


def read_settings(path: Path) -> Settings:
    try:
        return validated(_saved(path), Settings) if path.exists() else Settings()
    except ValueError as error:
        raise DamagedFile(f"{path} is damaged ({error}): mend it, or delete it to start anew") from None


def salvaged_settings(path: Path) -> Settings:
    """Each setting of a damaged file that is sound by itself. One mistyped volume should not cost the glove."""
    sound: dict[str, Any] = {"preferences": {}}
    with suppress(ValueError):
        for name, value in _saved(path).items():
            if name == "preferences" and isinstance(value, dict):
                sound[name] = {key: each for key, each in value.items() if _is_sound({name: {key: each}})}
            elif _is_sound({name: value}):
                sound[name] = value
    return validated(sound, Settings)


def write_settings(path: Path, settings: Settings) -> None:
    with atomic_save(str(path), overwrite_part=True) as file:
        file.write(json.dumps({"version": VERSION, **msgspec.to_builtins(settings)}, indent=2).encode())


def _saved(path: Path) -> dict[str, Any]:
    try:
        saved = json.loads(read_bytes(path, MAX_BYTES))
    except (HandsayError, RecursionError) as error:
        raise ValueError(error) from None
    match saved:
        case {"version": int(version), **settings}:
            if version > VERSION:
                raise HandsayError(f"{path} is from a newer handsay: upgrade to open it")
            # A file without this is from when every mouse was a control, unbound.
            return {"mouse_known": False} | {str(name): value for name, value in settings.items()}
    raise ValueError("it has no version")


def _is_sound(settings: dict[str, Any]) -> bool:
    with suppress(ValueError):
        return bool(validated(settings, Settings))
    return False
