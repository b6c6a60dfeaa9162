"""The HUD's window, with its keyboard and mouse."""

import os
from collections.abc import Sequence

import pygame

from device import DeviceError
from device.gloves.source import ButtonPressed
from ui.hud.canvas import BLACK, SIZE, Canvas
from ui.hud.status_bar import draw_status
from ui.rig.controls import Control
from ui.rig.front import Picture, Report, Status

FRAMES_PER_SECOND = 30
BUTTONS = {1: "left button", 2: "middle button", 3: "right button", 6: "back", 7: "forward"}  # 4 and 5 echo the wheel


class Window:
    def __init__(self, fullscreen: bool = False) -> None:
        self._shown: object = None
        try:
            pygame.display.init()
            if pygame.display.get_driver() == "offscreen" and "SDL_VIDEODRIVER" not in os.environ:
                raise pygame.error("there is no display")
            pygame.display.set_caption("handsay")
            self._open(fullscreen)
        except pygame.error as error:
            raise DeviceError(f"cannot open a window ({error}): use --headless on a machine without a screen") from None
        self.canvas = Canvas()

    def inputs(self, busy: bool = False) -> list[Control | ButtonPressed]:
        inputs: list[Control | ButtonPressed] = []
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                inputs.append(Control.QUIT)
            elif event.type == pygame.MOUSEWHEEL:
                inputs += [ButtonPressed(f"mouse: wheel {'+' if event.y > 0 else '-'}")] * abs(event.y)
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button in BUTTONS:
                inputs.append(ButtonPressed(f"mouse: {BUTTONS[event.button]}"))
            elif event.type == pygame.KEYDOWN and event.key == pygame.K_F11:
                self._open(not self._fullscreen)
            elif event.type == pygame.KEYDOWN:
                name = pygame.key.name(event.key) or pygame.key.name(event.key, use_compat=False).lower()
                inputs.append(ButtonPressed(f"keyboard: {name or event.key}"))
            elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
                self._shown = None
        return inputs

    def show(self, picture: Picture, status: Status) -> None:
        moment = picture.moving and int(status.now * FRAMES_PER_SECOND)
        showing = (picture.shows, moment, status.link, dict(status.low_batteries))
        if showing != self._shown:
            self._shown = showing
            self.canvas.clear()
            picture.paint(self.canvas)
            draw_status(self.canvas, status)
            self._present()

    def tell(self, reports: Sequence[Report]) -> None:
        """The picture says it all."""

    def close(self) -> None:
        pygame.display.quit()

    def _open(self, fullscreen: bool) -> None:
        self._fullscreen = fullscreen
        self._shown = None
        pygame.display.set_mode((0, 0) if fullscreen else SIZE, pygame.FULLSCREEN if fullscreen else pygame.RESIZABLE)
        pygame.mouse.set_visible(not fullscreen)

    def _present(self) -> None:
        """As large as fits."""
        screen, picture = pygame.display.get_surface(), self.canvas.surface
        assert screen is not None
        place = picture.get_rect().fit(screen.get_rect())
        if screen.size != SIZE:
            screen.fill(BLACK)
            picture = pygame.transform.smoothscale(picture, place.size)
        screen.blit(picture, place)
        pygame.display.flip()
