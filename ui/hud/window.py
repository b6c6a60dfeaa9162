"""The HUD's window, with its keyboard and mouse."""

import os
from collections.abc import Sequence

import pygame

from device.controls.bindings import Control
from device.data.errors import HandsayError
from device.source import ButtonPressed
from ui.conversation.messages import Report, Typed
from ui.drawing.canvas import SIZE, Canvas
from ui.hub.frontend import Input, Picture, Status
from ui.hud.partner import PartnerView
from ui.hud.status_bar import draw_status

FRAMES_PER_SECOND = 20
BUTTONS = {1: "left button", 2: "middle button", 3: "right button", 6: "back", 7: "forward"}  # 4 and 5 echo the wheel


class Window:
    def __init__(self, fullscreen: bool = False, partner: bool = False) -> None:
        try:
            pygame.display.init()
            if pygame.display.get_driver() == "offscreen" and "SDL_VIDEODRIVER" not in os.environ:
                raise pygame.error("there is no display")
            self.partner = PartnerView() if partner else None
            self._window = pygame.Window("handsay", SIZE, resizable=True)
            self._window.focus()  # not the partner's
            self._shown: object = None
            self._fill_screen(fullscreen)
        except pygame.error as error:
            raise HandsayError(
                f"cannot open a window ({error}): use --headless on a machine without a screen"
            ) from None
        self.canvas = Canvas()
        self._status = Status()

    def inputs(self, busy: bool = False) -> list[Input]:
        inputs: list[Input] = []
        for event in pygame.event.get():
            if not self.partner or getattr(event, "window", None) is not self.partner.window:
                inputs += self._worked(event)
            elif reply := self.partner.reply_to(event):
                inputs.append(reply)
        return inputs

    def show(self, picture: Picture, status: Status) -> None:
        self._status = status
        moment = picture.moving and int(status.now * FRAMES_PER_SECOND)
        showing = (
            picture.shows,
            moment,
            status.link,
            status.parts,
            status.trouble,
            status.advice,
            dict(status.low_batteries),
        )
        if showing != self._shown:
            self._shown = showing
            self.canvas.clear()
            picture.paint(self.canvas)
            draw_status(self.canvas, status)
            self.canvas.present(self._window)
        if self.partner:
            self.partner.show(status.for_partner)

    def tell(self, reports: Sequence[Report]) -> None:
        """The picture says it all."""

    def close(self) -> None:
        for window in (self._window, *([self.partner.window] if self.partner else [])):
            window.destroy()
        pygame.display.quit()

    def _worked(self, event: pygame.Event) -> list[Input]:
        match event.type:
            case pygame.QUIT | pygame.WINDOWCLOSE:
                return [Control.QUIT]
            case pygame.MOUSEWHEEL:
                return [ButtonPressed(f"mouse: wheel {'+' if event.y > 0 else '-'}")] * abs(event.y)
            case pygame.MOUSEBUTTONDOWN if event.button in BUTTONS:
                return [ButtonPressed(f"mouse: {BUTTONS[event.button]}")]
            case pygame.TEXTINPUT if self._is_text(event.text.lower()) or (
                self._status.typing and not event.text.isascii()
            ):
                return [Typed(event.text)]
            case pygame.KEYDOWN if event.key == pygame.K_F11:
                self._fill_screen(not self._fullscreen)
            case pygame.KEYDOWN if event.key < pygame.K_DELETE and self._is_text(chr(event.key)):
                return [Typed("\b")] * (event.key == pygame.K_BACKSPACE)
            case pygame.KEYDOWN:
                return [ButtonPressed(_key_name(event.key))]
            case pygame.WINDOWEXPOSED | pygame.WINDOWSIZECHANGED:
                self._shown = None
        return []

    def _is_text(self, key: str) -> bool:
        return len(key) == 1 and key in self._status.typing and _key_name(ord(key)) not in self._status.own_controls

    def _fill_screen(self, fullscreen: bool) -> None:
        self._fullscreen, self._shown = fullscreen, None
        if fullscreen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()
        pygame.mouse.set_visible(not fullscreen or bool(self.partner))


def _key_name(key: int) -> str:
    return f"keyboard: {pygame.key.name(key) or pygame.key.name(key, use_compat=False).lower() or key}"
