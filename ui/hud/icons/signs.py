"""Miniature signs: a picture that the wearer supplied, or else a drawing of the sign as the model knows it."""

import io
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from pathlib import Path

import pygame
from pygame import Surface

from device.data.takes import base_glosses, glosses
from recognizer.base.drawing import FRAMES, movement
from recognizer.base.model import BaseModel, load_base_model
from recognizer.model import Model
from recognizer.models import AnyModel
from ui.drawing.style import TEXT
from ui.hud.icons.drawing import draw_sketch
from ui.hud.icons.movement import draw_moment
from ui.hud.icons.sketch import Sketcher

SUFFIXES = (".png", ".jpg", ".jpeg")
SIGNATURES = (b"\x89PNG", b"\xff\xd8")  # pygame would load any format, whatever its name
MOST_BYTES, MOST_PIXELS = 10_000_000, 16_000_000  # a phone's photograph fits
DARK = 60  # of 255
FRAMES_A_SECOND, RESTING_FRAMES = 12, 6  # a moving drawing holds its last frame before it begins again
REMEMBERED_MOMENTS = 300


class SignIcons:
    """Make a new one when the model or the pictures change."""

    def __init__(self, model: AnyModel | None, folder: Path, left_handed: bool) -> None:
        self._model, self._folder, self._left_handed = model, folder, left_handed
        self._still, self._moment = cache(self._made_still), lru_cache(REMEMBERED_MOMENTS)(self._made_moment)

    @property
    def moving(self) -> bool:
        return isinstance(self._model, BaseModel) or bool(self._model and self._model.borrowed)

    def icon(self, sign: str, size: int, now: float = 0.0) -> Surface | None:
        """A square of that many pixels, with no ground. None for a sign that is neither supplied nor taught."""
        frame = min(int(now * FRAMES_A_SECOND) % (FRAMES + RESTING_FRAMES), FRAMES - 1)
        return self._still(_gloss(sign), size) or self._moment(_gloss(sign), size, frame)

    def _made_still(self, gloss: str, size: int) -> Surface | None:
        for path in self._pictures.get(gloss, ()):
            with suppress(OSError, pygame.error):
                if picture := _load(path):
                    return _squared(picture, size)
        sketch = self._sketcher.sketch(gloss) if self._sketcher else None
        return draw_sketch(sketch, size) if sketch else None

    def _made_moment(self, gloss: str, size: int, frame: int) -> Surface | None:
        if not self.moving:
            return None
        # A glove's predicted signs are drawn as the base model knows them, which is how they must be made.
        model = self._model if isinstance(self._model, BaseModel) else load_base_model()
        if gloss not in model.signs:
            return None
        return draw_moment(movement(model, gloss), frame, size, self._left_handed)

    @cached_property
    def _sketcher(self) -> Sketcher | None:
        return Sketcher(self._model, self._left_handed) if isinstance(self._model, Model) else None

    @cached_property
    def _pictures(self) -> dict[str, list[Path]]:
        pictures: dict[str, list[Path]] = {}
        with suppress(OSError):
            for path in sorted(self._folder.iterdir()):
                if path.suffix.lower() in SUFFIXES:
                    pictures.setdefault(_gloss(path.stem), []).append(path)
        return pictures


def _gloss(name: str) -> str:
    return "-".join(base_glosses(glosses(name)))


def _load(path: Path) -> Surface | None:
    if not path.is_file() or path.stat().st_size > MOST_BYTES:
        return None
    data = path.read_bytes()
    if not data.startswith(SIGNATURES):
        return None
    import imagesize  # few wearers supply pictures

    width, height = imagesize.get(io.BytesIO(data))  # from the header, since a small file can unpack to gigabytes
    return pygame.image.load(io.BytesIO(data)) if width > 0 and width * height <= MOST_PIXELS else None


def _squared(picture: Surface, size: int) -> Surface:
    layer = Surface(picture.get_size(), pygame.SRCALPHA)  # smooth scaling needs full colour
    layer.blit(picture, (0, 0))
    width, height = (max(1, round(side * size / max(layer.get_size()))) for side in layer.get_size())
    layer = pygame.transform.smoothscale(layer, (width, height))
    icon = Surface((size, size), pygame.SRCALPHA)
    if max(pygame.transform.average_color(layer, consider_alpha=True)[:3]) < DARK:
        icon.fill(TEXT, layer.get_rect(center=icon.get_rect().center))  # dark lines on nothing would not show
    icon.blit(layer, layer.get_rect(center=icon.get_rect().center))
    return icon
