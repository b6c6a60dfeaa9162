"""The TOML file in which a glove's builder names and scales its channels."""

import tomllib
from pathlib import Path
from typing import Any

from device import DeviceError
from device.gloves.spec import GloveSpec
from phrasebook.text_files import read_text

MAX_BYTES = 100_000


def read_glove_settings(path: Path) -> dict[str, Any]:
    try:
        settings = tomllib.loads(read_text(path, MAX_BYTES))
        GloveSpec.of({**settings, "source": ""})
    except (tomllib.TOMLDecodeError, RecursionError, DeviceError) as error:
        raise DeviceError(f"{path}: {error}") from None
    return {key.lower(): value for key, value in settings.items()}
