"""The sound output. SDL plays on silently when its device is lost, so this checks that the device is there."""

import ctypes
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import pygame
from pygame._sdl2.audio import get_audio_device_names

from device.speech.events import OutputChanged

MIXER_DEVICE = 2  # SDL's number for the first device opened
STAND_IN = "Dummy Output"  # what PulseAudio and PipeWire offer when there is nothing


class Output:
    """Its calls raise pygame.error when sound has nowhere to go."""

    def __init__(self, post: Callable[[OutputChanged], None]) -> None:
        self._post = post
        self._names: set[str] = set()
        self.ok: bool | None = None

    def open(self) -> None:
        """Keep the device that is open, or move to another if that one has gone."""
        with suppress(pygame.error):
            if self.ok:
                self.check()
                return
        try:
            if self.ok:
                pygame.mixer.quit()
            open_mixer()
            self._names = set()
            self.check()
        except pygame.error:
            pygame.mixer.quit()
            self._tell(False)
            raise
        self._tell(True)

    def check(self) -> None:
        """Takes microseconds. A sound server moves playback elsewhere unasked, so the loss of any device counts."""
        names = set(get_audio_device_names(False)) if _is_running() else None
        if names is None or self._names - names or names == {STAND_IN}:
            raise pygame.error("the device is disconnected")
        self._names = names

    def _tell(self, ok: bool) -> None:
        if ok != self.ok:
            self.ok = ok
            self._post(OutputChanged(ok))


def open_mixer() -> None:
    if not pygame.mixer.get_init():
        pygame.mixer.init(frequency=22050, size=-16, channels=1, buffer=512)


def _is_running() -> bool:
    status = _device_status()
    return bool(pygame.mixer.get_init()) and (status is None or status(MIXER_DEVICE) != 0)


@cache
def _device_status() -> Callable[[int], int] | None:
    """pygame does not wrap this call, and SDL's event for it reaches only a window's loop."""
    with suppress(OSError, AttributeError):
        return ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.mixer.__file__).SDL_GetAudioDeviceStatus
    return None
