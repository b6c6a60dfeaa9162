"""A WAV file in the microphone's place."""

import os
import struct
from pathlib import Path

from device.captions.utterances import RATE_HZ
from device.data.errors import HandsayError

MAX_BYTES = 200_000_000
RATES_HZ = range(8_000, 192_001)
HEAD_BYTES = 1 << 20  # some recorders put their own notes before the format


def check_sound_file(path: Path) -> None:
    """The checks that are quick enough to make before a window opens."""
    if not path.is_file():
        raise HandsayError(f"there is no file {path}: --captions takes mic, or a WAV file")
    if path.stat().st_size > MAX_BYTES:
        raise HandsayError(f"{path} is over {MAX_BYTES // 10**6} MB, the limit for a WAV file: cut it into parts")
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    form = head.partition(b"fmt ")[2]
    if head[:4] + head[8:12] != b"RIFFWAVE" or len(form) < 12:
        raise HandsayError(f"{path} is not a WAV file: convert it, as with `ffmpeg -i FILE speech.wav`")
    if (rate_hz := struct.unpack_from("<I", form, 8)[0]) not in RATES_HZ:
        raise HandsayError(f"{path} has {rate_hz} samples a second: use from {RATES_HZ[0]} to {RATES_HZ[-1]}")


def read_sound_file(path: Path) -> bytes:
    """As 16-bit mono samples at the model's rate. It takes the mixer over, so it is not for the speaker's process."""
    import pygame

    os.environ["SDL_AUDIODRIVER"] = "dummy"
    pygame.mixer.init(RATE_HZ, -16, 1, allowedchanges=0)
    try:
        with path.open("rb") as file:
            samples = pygame.mixer.Sound(file=file).get_raw()
    except (pygame.error, OSError) as error:
        raise HandsayError(f"{path.name} cannot be played: {error}") from None
    finally:
        pygame.mixer.quit()
    if not samples:
        raise HandsayError(f"{path.name} holds no sound, or its recording was never finished")
    return samples
