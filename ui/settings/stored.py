"""A wearer's saved choices."""

import json
from dataclasses import asdict, dataclass, field
from itertools import chain

from boltons.fileutils import atomic_save

from calibration import CalibrationError
from calibration.profile import Profile
from device import DeviceError
from device.gloves.spec import GloveSpec
from device.speech.voice import SPEEDS, VOICES
from phrasebook.book import SHIPPED
from phrasebook.text_files import read_bytes
from ui.rig.controls import Control
from ui.settings.camera import CameraSpec
from ui.settings.preferences import TEXT_SIZES, Preferences

VERSION = 1
MAX_BYTES = 2_000_000


@dataclass(frozen=True)
class Settings:
    hand: str = ""  # the dominant one
    controls_chosen: bool = False
    preferences: Preferences = field(default_factory=Preferences)
    gloves: list[GloveSpec] = field(default_factory=list)
    camera: CameraSpec = field(default_factory=CameraSpec)
    bindings: dict[str, Control] = field(default_factory=dict)  # by the physical control's name


def load_settings(profile: Profile) -> Settings:
    if not profile.settings.exists():
        return Settings()
    try:
        saved = json.loads(read_bytes(profile.settings, MAX_BYTES))
        if saved.pop("version") > VERSION:
            raise CalibrationError(f"{profile.settings} is from a newer handsay: upgrade to open it")
        saved["gloves"] = [GloveSpec.of(glove) for glove in saved["gloves"]]
        saved["bindings"] = {name: Control(action) for name, action in saved["bindings"].items()}
        saved["camera"] = CameraSpec(**saved["camera"])
        saved["preferences"] = Preferences(**saved["preferences"])
        return _checked(Settings(**saved))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, DeviceError) as error:
        raise CalibrationError(
            f"{profile.settings} is damaged ({error}): mend it, or delete it to start anew"
        ) from None


def _checked(settings: Settings) -> Settings:
    """The file is plain JSON, and may have been edited."""
    for part in (settings, settings.camera, settings.preferences):
        for name, usual in vars(type(part)()).items():
            if not isinstance(getattr(part, name), (int, float) if isinstance(usual, float) else type(usual)):
                raise ValueError(f"{name} must be of type {type(usual).__name__}")
    for name, allowed in (("book", SHIPPED), ("voice", VOICES), ("text_size", TEXT_SIZES)):
        if getattr(settings.preferences, name) not in allowed:
            raise ValueError(f"{name} must be one of {', '.join(allowed)}")
    own = settings.preferences
    texts = [*own.details.values(), *own.say_as.values(), *own.words, *own.to_teach, *chain(*own.must_ask.values())]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError('details, words and phrases must be in "quotes"')
    if not (0 < own.volume <= 1 and SPEEDS[0] <= own.speed <= SPEEDS[1]):
        raise ValueError(f"volume must be above 0 and up to 1, and speed from {SPEEDS[0]} to {SPEEDS[1]}")
    return settings


def save_settings(profile: Profile, settings: Settings) -> None:
    profile.create()
    with atomic_save(str(profile.settings), overwrite_part=True) as file:
        file.write(json.dumps({"version": VERSION, **asdict(settings)}, indent=2).encode())
