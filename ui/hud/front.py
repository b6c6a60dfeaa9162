"""The conversation in a window."""

import pygame

from ui.conversation.events import Control, Report
from ui.conversation.loop import Scene
from ui.conversation.state import Phase
from ui.hud.screens import Staging, draw
from ui.hud.window import Window
from ui.staging import PhrasePicker

FRAMES_PER_SECOND = 30
PICKS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1}


class Hud:
    def __init__(self, window: Window, label: str = "", picker: PhrasePicker | None = None) -> None:
        self._window, self._label, self._picker = window, label, picker
        self._drawn: object = None

    def controls(self, scene: Scene) -> list[Control]:
        controls = []
        for worked in self._window.inputs():
            if isinstance(worked, Control):
                controls.append(worked)
            elif self._picker and worked.key in PICKS:
                self._picker.move(PICKS[worked.key])
                controls += [Control.STOP] if scene.state.notice else []  # the notice covers the picker
        return controls

    def show(self, scene: Scene, reports: list[Report]) -> None:
        staging = Staging(self._label, self._picker.phrase.text if self._picker else "")
        moving = scene.state.phase in (Phase.SIGNING, Phase.SPEAKING)
        picture = (scene.state, staging, moving and int(scene.now * FRAMES_PER_SECOND))
        if picture != self._drawn or self._window.uncovered:
            self._drawn = picture
            draw(self._window.canvas, scene, staging)
            self._window.present()
