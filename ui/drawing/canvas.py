"""Drawing in the HUD's 640 x 480 space. Black is see-through on many head-worn displays, so it is the background."""

import io
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import resources

import pygame
from pygame import Rect, Surface

SIZE = (640, 480)
Colour = tuple[int, int, int]
BLACK, WHITE, GREY = (0, 0, 0), (255, 255, 255), (175, 175, 175)
YELLOW, GREEN, RED, BLUE = (255, 221, 0), (70, 235, 120), (255, 110, 100), (110, 200, 255)
TITLE, FOOTER = Rect(14, 4, 314, 44), Rect(14, 444, 612, 32)
SMALLEST_TEXT = 8
FONT = resources.files("pygame").joinpath(pygame.font.get_default_font()).read_bytes()


class Canvas:
    def __init__(self) -> None:
        pygame.font.init()
        self.surface = Surface(SIZE)

    def clear(self) -> None:
        self.surface.fill(BLACK)

    def present(self, window: pygame.Window) -> None:
        """As large as fits."""
        screen, picture = window.get_surface(), self.surface
        place = picture.get_rect().fit(screen.get_rect())
        if screen.size != SIZE:
            screen.fill(BLACK)
            picture = pygame.transform.smoothscale(picture, place.size)
        screen.blit(picture, place)
        window.flip()

    def text(self, text: str, box: Rect, size: int, colour: Colour = WHITE, left: bool = False) -> None:
        """Wrapped, and made smaller than `size` if that is what it takes to show all of it."""
        image, _ = _fitted(text, box.size, size, colour, left)
        self.surface.blit(image, image.get_rect(midleft=box.midleft) if left else image.get_rect(center=box.center))

    def title(self, text: str, colour: Colour = WHITE) -> None:
        self.text(text, TITLE, 36, colour, left=True)

    def footer(self, text: str) -> None:
        self.text(text, FOOTER, 20, GREY)

    def notice(self, text: str, box: Rect) -> None:
        self.outline(box, RED)
        self.text(text[:1].upper() + text[1:], box.inflate(-24, -16), 38)

    def fill(self, box: Rect, colour: Colour) -> None:
        pygame.draw.rect(self.surface, colour, box, border_radius=8)

    def outline(self, box: Rect, colour: Colour = GREY) -> None:
        pygame.draw.rect(self.surface, colour, box, width=2, border_radius=8)

    def bar(self, box: Rect, share: float, colour: Colour) -> None:
        self.outline(box, WHITE)
        inner = box.inflate(-10, -10)
        inner.width = round(inner.width * min(max(share, 0), 1))
        pygame.draw.rect(self.surface, colour, inner, border_radius=4)

    def offers(self, offers: Sequence[str], chosen: str | None) -> None:
        """What the dial reaches, side by side above the footer."""
        width = min(240, 620 // max(len(offers), 1))
        for number, offer in enumerate(offers):
            box = Rect(320 + width * (number - len(offers) / 2) + 3, 382, width - 6, 52)
            self.outline(box)
            self.row(offer, box, offer == chosen, GREY)

    def row(
        self, text: str, box: Rect, highlighted: bool, colour: Colour = WHITE, size: int = 32, margin: int = 0
    ) -> None:
        """One entry of a list. The highlight is a pointer and a reversal, so that it does not rest on colour."""
        if highlighted:
            self.fill(box, YELLOW)
            x, y = box.left + 10, box.centery
            pygame.draw.polygon(self.surface, BLACK, [(x, y - 13), (x + 18, y), (x, y + 13)])
        inner = Rect(box.left + 38, box.top + 2, box.width - 46 - margin, box.height - 4)
        self.text(text, inner, size, BLACK if highlighted else colour, left=True)


@cache
def _font(size: int) -> pygame.Font:
    """Each size keeps its own drawn letters. They share the file's bytes, or each would hold the file open."""
    return pygame.Font(io.BytesIO(FONT), size)


@lru_cache(maxsize=128)
def _fitted(text: str, room: tuple[int, int], size: int, colour: Colour, left: bool) -> tuple[Surface, int]:
    text = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
    while True:
        font = _font(size)
        font.align = pygame.FONT_LEFT if left else pygame.FONT_CENTER
        image = font.render(text, True, colour, wraplength=room[0])
        splits_a_word = size > 20 and any(font.size(word)[0] > room[0] for word in text.split())
        if image.get_height() <= room[1] and not splits_a_word:
            return image, size
        if size <= SMALLEST_TEXT:
            return pygame.transform.smoothscale(image, (image.get_width(), room[1])), size
        size -= max(1, size // 12)
