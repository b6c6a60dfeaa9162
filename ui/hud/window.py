"""The HUD's window, and the keyboard and mouse that stand in for the wrist controls."""

import os
import time

import pygame

from device import DeviceError
from ui.conversation.events import Control
from ui.hud.canvas import BLACK, SIZE, Canvas

KEYS = {
    pygame.K_SPACE: Control.PRESS,
    pygame.K_BACKSPACE: Control.RESTART,
    pygame.K_DOWN: Control.NEXT,
    pygame.K_UP: Control.PREVIOUS,
    pygame.K_RETURN: Control.SELECT,
    pygame.K_KP_ENTER: Control.SELECT,
    pygame.K_ESCAPE: Control.STOP,  # never quit: some clickers send it
    pygame.K_r: Control.REPEAT,
    pygame.K_q: Control.QUIT,
}
# Buttons 4 and 5 are the wheel over again, and are left out.
BUTTONS = {
    pygame.BUTTON_LEFT: Control.PRESS,
    pygame.BUTTON_RIGHT: Control.RESTART,
    pygame.BUTTON_MIDDLE: Control.SELECT,
}
BOUNCE_SECONDS = 0.06


class Window:
    def __init__(self, fullscreen: bool = False) -> None:
        try:
            pygame.display.init()
            if pygame.display.get_driver() == "offscreen" and "SDL_VIDEODRIVER" not in os.environ:
                raise pygame.error("there is no display")
            pygame.display.set_caption("handsay")
            self._open(fullscreen)
        except pygame.error as error:
            raise DeviceError(f"cannot open a window ({error}): use --headless on a machine without a screen") from None
        self.canvas = Canvas()
        self.uncovered = True  # whether the picture must be shown again
        self._last_worked: dict[Control, float] = {}

    def inputs(self) -> list[Control | pygame.Event]:
        """Controls, and the key presses that are not controls."""
        inputs: list[Control | pygame.Event] = []
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                inputs.append(Control.QUIT)
            elif event.type == pygame.MOUSEWHEEL:
                inputs += [Control.PREVIOUS if event.y > 0 else Control.NEXT] * abs(event.y)
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button in BUTTONS:
                inputs += self._debounced(BUTTONS[event.button])
            elif event.type == pygame.KEYDOWN and event.key == pygame.K_F11:
                self._open(not self._fullscreen)
            elif event.type == pygame.KEYDOWN:
                inputs += self._debounced(KEYS[event.key]) if event.key in KEYS else [event]
            elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
                self.uncovered = True
        return inputs

    def present(self) -> None:
        """Show the canvas, as large as fits."""
        screen, picture = pygame.display.get_surface(), self.canvas.surface
        assert screen is not None
        place = picture.get_rect().fit(screen.get_rect())
        if screen.size != SIZE:
            screen.fill(BLACK)
            picture = pygame.transform.smoothscale(picture, place.size)
        screen.blit(picture, place)
        pygame.display.flip()
        self.uncovered = False

    def close(self) -> None:
        pygame.display.quit()

    def _open(self, fullscreen: bool) -> None:
        self._fullscreen = fullscreen
        pygame.display.set_mode((0, 0) if fullscreen else SIZE, pygame.FULLSCREEN if fullscreen else pygame.RESIZABLE)
        pygame.mouse.set_visible(not fullscreen)
        self.uncovered = True

    def _debounced(self, control: Control) -> list[Control]:
        now, before = time.monotonic(), self._last_worked.get(control, -BOUNCE_SECONDS)
        self._last_worked[control] = now
        is_dial = control in (Control.NEXT, Control.PREVIOUS)
        return [control] if is_dial or now - before >= BOUNCE_SECONDS else []
