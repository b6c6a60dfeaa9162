"""The HUD's window, with its keyboard, mouse and touch screen."""

import os
import time
from collections.abc import Sequence

import numpy as np
import pygame

from device.controls.bindings import Control, wears_mouse
from device.data.errors import HandsayError
from device.source import ButtonPressed
from ui.conversation.entry import PutCursor
from ui.conversation.messages import Report
from ui.drawing.canvas import Canvas, Target
from ui.drawing.pictures import app_icon
from ui.drawing.style import SIZE, TEXT
from ui.hub.frontend import Closing, Input, Picture, Status
from ui.hud.keys import Keys
from ui.hud.partner import PartnerView
from ui.hud.pointer import Pointer
from ui.hud.status_bar import draw_status

FRAMES_PER_SECOND = 20
MOUSE_BUTTONS = {1: "left button", 2: "middle button", 3: "right button", 6: "back", 7: "forward"}  # 4, 5: the wheel
SHARE_OF_DESKTOP = (0.6, 0.8)  # of its width and its height
LARGEST_FIRST_SCALE = 1.5


class Window:
    def __init__(self, fullscreen: bool = False) -> None:
        os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
        os.environ.setdefault("SDL_QUIT_ON_LAST_WINDOW_CLOSE", "0")  # so that closing it can ask first
        os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")  # or the first tap on either window is lost
        try:
            pygame.display.init()
            if pygame.display.get_driver() == "offscreen" and "SDL_VIDEODRIVER" not in os.environ:
                raise pygame.error("there is no display")
            self._window = pygame.Window("handsay", _first_size(), resizable=True, allow_high_dpi=True)
            self._window.minimum_size = SIZE[0] // 2, SIZE[1] // 2
            self._window.set_icon(app_icon())
            self._shown: object = None
            self._fill_screen(fullscreen)
        except pygame.error as error:
            raise HandsayError(
                f"cannot open a window ({error}): use --headless on a machine without a screen"
            ) from None
        self.canvas = Canvas()
        self._status, self._keys, self._pointer = Status(), Keys(), Pointer()
        self.partner: PartnerView | None = None

    def inputs(self, busy: bool = False) -> list[Input]:
        events, now = pygame.event.get(), time.monotonic()
        inputs = self._keys.begin(self._status, now)
        self._pointer.polled(now)
        for event in events:
            theirs = self.partner and self.partner.takes(event, self._status.own_controls)
            inputs += self.partner.worked(event, self._status) if self.partner and theirs else self._worked(event, now)
        return inputs

    def show(self, picture: Picture, status: Status) -> None:
        self._status = status
        moment = picture.moving and int(status.now * FRAMES_PER_SECOND)
        equipment = (
            status.link,
            status.parts,
            status.trouble,
            status.advice,
            status.listening,
            dict(status.low_batteries),
        )
        showing = picture.shows, moment, equipment, status.own_controls
        if (*showing, self._hovered()) != self._shown:
            self.canvas.clear(self._window)
            picture.paint(self.canvas)
            draw_status(self.canvas, status)
            self._pointer.shown(self.canvas, time.monotonic())
            if hovered := self._hovered():
                self.canvas.outline(hovered.box, TEXT)
            self._shown = *showing, hovered
            self.canvas.present(self._window)
            pygame.mouse.set_visible(not (self._fullscreen and self._wears_mouse) or bool(self.partner))
        if status.partner_view != bool(self.partner):
            self._switch_partner()
        if self.partner:
            self.partner.show(status)

    def tell(self, reports: Sequence[Report]) -> None:
        """The picture says it all."""

    def close(self) -> None:
        for window in (self._window, *([self.partner.window] if self.partner else [])):
            window.destroy()
        pygame.display.quit()

    @property
    def _wears_mouse(self) -> bool:
        return wears_mouse(self._status.own_controls)

    def _switch_partner(self) -> None:
        if self.partner:
            self.partner.window.destroy()
        self.partner = None if self.partner else PartnerView(self._window)
        self._window.focus()

    def _worked(self, event: pygame.Event, now: float) -> list[Input]:
        match event.type:
            case pygame.QUIT:  # the system's request, which nobody may be there to confirm
                return [Control.QUIT]
            case pygame.WINDOWCLOSE:
                return [Closing()]
            case pygame.MOUSEWHEEL:
                return [ButtonPressed(f"mouse: wheel {'+' if event.y > 0 else '-'}")] * abs(event.y)
            case pygame.MOUSEMOTION | pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                return [made] if (made := self._pointed(event, now)) else []
            case pygame.WINDOWLEAVE:
                self._pointer.hovering = None
            case pygame.TEXTINPUT:
                return self._keys.text(event.text)
            case pygame.KEYDOWN if event.key == pygame.K_F11:
                self._fill_screen(not self._fullscreen)
            case pygame.KEYDOWN:
                return self._keys.pressed(event.key, getattr(event, "mod", 0), now)
            case pygame.WINDOWEXPOSED | pygame.WINDOWSIZECHANGED:
                self._shown = None
        return []

    def _pointed(self, event: pygame.Event, now: float) -> Input:
        status, touch, down = self._status, getattr(event, "touch", False), event.type == pygame.MOUSEBUTTONDOWN
        point, name = self.canvas.point_of(self._window, event.pos), MOUSE_BUTTONS.get(getattr(event, "button", 0))
        # While controls are being bound, the mouse may be one, and points only at the way out.
        is_control = self._wears_mouse or status.mouse_unknown or (status.binding and not self._pointer.under(point))
        self._pointer.hovering = None if touch or is_control else point
        if (is_control and not touch) or (status.mouse_asked and name == "right button"):
            return ButtonPressed(f"mouse: {name}") if down and name else None
        if name != "left button":
            return None
        if not touch:
            return self._pointer.click(point, now) if down else None
        if down:
            self._pointer.touch(point)
        return None if down else self._pointer.lift(point, now)

    def _hovered(self) -> Target | None:
        target = self._pointer.under(self._pointer.hovering)
        return target if target and target.does and not isinstance(target.does, PutCursor) else None

    def _fill_screen(self, fullscreen: bool) -> None:
        self._fullscreen, self._shown = fullscreen, None
        if fullscreen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()


def _first_size() -> tuple[int, int]:
    """Larger than the display's own size where the desktop has room, since a signer sits well back from it."""
    room = min(np.multiply(pygame.display.get_desktop_sizes()[0], SHARE_OF_DESKTOP) / SIZE)
    scale = min(max(room, 1), LARGEST_FIRST_SCALE)
    return round(scale * SIZE[0]), round(scale * SIZE[1])
