"""The TOML file in which a glove's builder names and scales its channels."""

from pathlib import Path
from typing import Any

from device import DeviceError
from device.gloves.spec import GloveSpec
from phrasebook.text_files import read_toml

MAX_BYTES = 100_000


def read_glove_settings(path: Path) -> dict[str, Any]:
    try:
        settings = read_toml(path, MAX_BYTES)
        GloveSpec.of({**settings, "source": ""})
    except (ValueError, DeviceError) as error:
        raise DeviceError(f"{path}: {error}") from None
    return {key.lower(): value for key, value in settings.items()}
