"""A sheet of every screen, at 640 x 480 and at a laptop's size, to look at."""

import shutil
from pathlib import Path

import pygame
from boltons.iterutils import chunked
from pygame import Rect

from benchmarks._screens import Paint, all_screens
from phrasebook.book import SHIPPED, read_phrasebook
from ui.drawing.canvas import Canvas
from ui.drawing.style import BODY, GROUND, PANEL, SIZE

OUT = Path(__file__).parents[1] / "build" / "screens"
WINDOWS = (SIZE, (1366, 768))
A_PAGE, COLUMNS, LABEL, BORDER = 12, 4, 44, 12


def main(_: Path) -> None:
    screens: dict[str, Paint] = {}
    for name, paint in all_screens(read_phrasebook(SHIPPED["apartment"])):
        screens.setdefault(name, paint)
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir(parents=True)
    for width, height in WINDOWS:
        for number, page in enumerate(chunked(screens.items(), A_PAGE), start=1):
            pygame.image.save(_sheet(dict(page), width, height), OUT / f"{width}x{height}-{number:02}.png")
    print(f"  {len(screens)} screens, {A_PAGE} to a page, are in {OUT}")


def _sheet(screens: dict[str, Paint], width: int, height: int) -> pygame.Surface:
    across, down = width + BORDER, height + LABEL + BORDER
    sheet, canvas = Canvas(size=(COLUMNS * across, -(-len(screens) // COLUMNS) * down)), Canvas(height / SIZE[1])
    sheet.surface.fill(PANEL)
    for number, (name, paint) in enumerate(screens.items()):
        window = Rect(number % COLUMNS * across + BORDER // 2, number // COLUMNS * down + LABEL, width, height)
        canvas.clear()
        paint(canvas)
        sheet.text(name, Rect(window.left, window.top - LABEL, width, LABEL), BODY, left=True)
        sheet.fill(window, GROUND, 0)
        sheet.picture(canvas.surface, window)
    return sheet.surface
