"""The system's default microphone. What it picks up stays in memory, until it is closed."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pygame
from pygame._sdl2 import sdl2
from pygame._sdl2.audio import AUDIO_S16, AudioDevice

from device.data.frames import Floats

CHUNK = 512


def open_microphone(rate_hz: int, take: Callable[[bytes], None]) -> AudioDevice:
    """`take` is given 16-bit samples, on SDL's thread."""
    device = AudioDevice(None, True, rate_hz, AUDIO_S16, 1, CHUNK, 0, lambda _, chunk: take(bytes(chunk)))
    device.pause(0)
    return device


class Microphone:
    """Listens while the device speaks. The mixer must be open. Without a microphone, it stays empty."""

    def __init__(self, rate_hz: int) -> None:
        self._rate_hz = rate_hz
        self._chunks: list[bytes] = []
        self._device: AudioDevice | None = None
        with suppress(pygame.error, sdl2.error):
            self._device = open_microphone(rate_hz, self._chunks.append)

    @property
    def is_open(self) -> bool:
        return self._device is not None

    @property
    def seconds(self) -> float:
        return len(self._chunks) * CHUNK / self._rate_hz

    def samples(self) -> Floats:
        return np.frombuffer(b"".join(self._chunks[:]), "<i2").astype(float)

    def close(self) -> None:
        if self._device:
            self._device.close()
            self._device = None
        self._chunks.clear()
