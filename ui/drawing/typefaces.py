"""The shipped typefaces: which one draws a letter, and how a shaped run of letters looks."""

import io
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import pygame
import pygame.freetype
from pygame import Surface

from ui.drawing.style import Colour

FOLDER = Path(__file__).parent / "fonts"
PLAIN, BOLD = "AtkinsonHyperlegibleNext-Medium.ttf", "AtkinsonHyperlegibleNext-Bold.ttf"
GENERAL, EAST_ASIAN = "NotoSans-Regular.ttf", "NotoSansCJKsc-Regular.otf"
SYMBOLS = ("NotoEmoji-Medium.ttf", EAST_ASIAN, "NotoSansSymbols-Regular.ttf")
# SDL_ttf puts each letter on a whole pixel, which spaces small text unevenly. So text is drawn large and shrunk.
MASTER_SIZES = (64, 112, 200, 400)
MEASURED_AT = MASTER_SIZES[1]
# The shaper must be told these, by their ISO 15924 codes. Unicode begins each letter's name with its script.
SHAPED_SCRIPTS = {
    "ARABIC": "Arab", "BENGALI": "Beng", "DEVANAGARI": "Deva", "GUJARATI": "Gujr", "GURMUKHI": "Guru",
    "HEBREW": "Hebr", "KANNADA": "Knda", "KHMER": "Khmr", "LAO": "Laoo", "MALAYALAM": "Mlym", "MONGOLIAN": "Mong",
    "MYANMAR": "Mymr", "NKO": "Nkoo", "ORIYA": "Orya", "SINHALA": "Sinh", "SYRIAC": "Syrc", "TAMIL": "Taml",
    "TELUGU": "Telu", "THAANA": "Thaa", "THAI": "Thai", "TIBETAN": "Tibt", "HANGUL": "Hang",
}  # fmt: skip


class Run(NamedTuple):
    """Letters of one face and one direction, which are shaped together."""

    text: str
    face: str
    backwards: bool = False


def face_for(letters: str, bold: bool) -> str | None:
    """The first that has them all."""
    own = BOLD if bold else PLAIN
    if letters.isascii():
        return own
    faces = (own, GENERAL, *(face for letter in dict.fromkeys(letters) for face in _faces_of_script(letter)), *SYMBOLS)
    return next((face for face in faces if all(_has(face, letter) for letter in letters)), None)


@lru_cache(maxsize=20_000)
def width(run: Run) -> float:
    """In ems."""
    return _font(run, MEASURED_AT).size(run.text)[0] / MEASURED_AT


@lru_cache(maxsize=600)
def drawn(run: Run, pixels: float, colour: Colour) -> tuple[Surface, int]:
    """At that many pixels an em, with the row of its baseline."""
    master = next((size for size in MASTER_SIZES if size >= 1.7 * pixels), MASTER_SIZES[-1])
    font, shrink = _font(run, master), pixels / master
    if not width(run):
        return Surface((0, 0)), 0
    image = font.render(run.text, True, colour)
    size = max(1, round(width(run) * pixels)), max(1, round(image.height * shrink))
    return pygame.transform.smoothscale(image, size), round(font.get_ascent() * shrink)


def _font(run: Run, size: int) -> pygame.Font:
    font = _opened(run.face, size)
    scripts = () if run.text.isascii() else map(SHAPED_SCRIPTS.get, map(_script, run.text))
    font.set_script(next(filter(None, scripts), "Latn"))
    font.set_direction(pygame.DIRECTION_RTL if run.backwards else pygame.DIRECTION_LTR)
    return font


@cache
def _opened(face: str, size: int) -> pygame.Font:
    """The sizes share the file's bytes, or each would hold the file open."""
    pygame.font.init()
    return pygame.Font(io.BytesIO(_contents(face)), size)


@cache
def _contents(face: str) -> bytes:
    return (FOLDER / face).read_bytes()


@lru_cache(maxsize=20_000)
def _has(face: str, letter: str) -> bool:
    joins = letter in "\u200c\u200d\ufe0f"
    return joins or _letter_index(face).get_metrics(letter)[0] is not None


@cache
def _letter_index(face: str) -> pygame.freetype.Font:
    """Only this of pygame's two font modules tells a missing letter, and only the other one shapes."""
    pygame.freetype.init()
    return pygame.freetype.Font(io.BytesIO(_contents(face)), 10)


def _faces_of_script(letter: str) -> list[str]:
    return [face for face in _faces() if _script(letter) in face.upper()]


def _script(letter: str) -> str:
    return unicodedata.name(letter, "?").split()[0]


@cache
def _faces() -> list[str]:
    return sorted(path.name for path in FOLDER.glob("Noto*"))
