"""Stands between the hub and the participant's frontend, and passes on to the study all that goes by."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import inf

import pygame

from device.camera.opencv import cv2
from device.camera.pictures import within
from device.camera.view import View
from device.controls.bindings import Control
from handsay.study.console_state import ConsoleState
from handsay.study.session.journal import Journal
from handsay.study.session.wizard import Wizard
from ui.conversation.messages import Report
from ui.drawing.canvas import Canvas
from ui.hub.frontend import Frontend, Input, Picture, Status
from ui.hud.status_bar import draw_status

HUD_SECONDS, VIEW_SECONDS = 0.1, 1 / 15
FILMED_PIXELS = 640  # along the longer side: enough to tell the fingers apart


class Mirror:
    def __init__(self, frontend: Frontend, console_state: ConsoleState) -> None:
        self._frontend, self._console_state = frontend, console_state
        self._chores: Sequence[Callable[[], None]] = ()
        self._wizard: Wizard | None = None
        self._journal: Journal | None = None
        self._canvas = Canvas()
        self._drawn: object = None
        self._drawn_at = -inf
        self._filmed_at: dict[str, float] = {}
        self._view: View | None = None

    @contextmanager
    def serving(self, *chores: Callable[[], None]) -> Iterator[None]:
        """While this is open, the chores are done each time round the loop, whichever screen is up."""
        self._chores = chores
        try:
            yield
        finally:
            self._chores = ()

    @contextmanager
    def following(self, wizard: Wizard, journal: Journal) -> Iterator[None]:
        """This is open during a task. No picture is stored outside one."""
        self._wizard, self._journal = wizard, journal
        try:
            yield
        finally:
            self._wizard = self._journal = None

    def inputs(self, busy: bool) -> Sequence[Input]:
        for chore in self._chores:
            chore()
        inputs, wizard = self._frontend.inputs(busy), self._wizard
        # A task ends only once a phrase that has been chosen is spoken.
        over = wizard and wizard.task_over and (wizard.owes_list or not busy)
        return [*inputs, Control.QUIT] if over else inputs

    def show(self, picture: Picture, status: Status) -> None:
        self._frontend.show(picture, status)
        if status.view and status.view is not self._view:
            self._view = status.view
            self.film("hat", status.view, status.now)
        if self._wizard and status.performing not in ("", self._console_state.snapshot.performing):
            self._console_state.update(performing=status.performing)
        if (picture.moving or picture.shows != self._drawn) and status.now - self._drawn_at > HUD_SECONDS:
            self._drawn, self._drawn_at = picture.shows, status.now
            self._canvas.clear()
            picture.paint(self._canvas)
            draw_status(self._canvas, status)
            pygame.image.save(self._canvas.surface, jpeg := io.BytesIO(), "hud.jpg")
            self._console_state.show("hud", jpeg.getvalue())

    def tell(self, reports: Sequence[Report]) -> None:
        for said in reports:
            if self._wizard:
                self._wizard.observe(said)
        self._frontend.tell(reports)

    def film(self, camera: str, view: View, now: float) -> None:
        """From any thread."""
        if now - self._filmed_at.get(camera, -inf) >= 0.9 * VIEW_SECONDS:
            self._filmed_at[camera] = now
            image = view.image if view.detailed is None else within(view.detailed, FILMED_PIXELS)
            jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
            self._console_state.show(camera, jpeg)
            if journal := self._journal:
                journal.picture(camera, jpeg)
