"""Stands between the rig and the participant's front, and passes on to the study all that goes by."""

import io
from collections.abc import Sequence
from math import inf

import cv2
import pygame

from device.camera.view import View
from ui.drawing.canvas import Canvas
from ui.hud.status_bar import draw_status
from ui.rig.controls import Control
from ui.rig.front import Front, Input, Picture, Report, Status
from ui.study.desk import Desk
from ui.study.session.journal import Journal
from ui.study.session.wizard import Wizard

HUD_SECONDS, VIEW_SECONDS = 0.1, 1 / 15


class Mirror:
    """`wizard` and `journal` are set only during a task: nothing is filmed outside one."""

    def __init__(self, front: Front, desk: Desk) -> None:
        self._front, self._desk = front, desk
        self.wizard: Wizard | None = None
        self.journal: Journal | None = None
        self._canvas = Canvas()
        self._drawn: object = None
        self._drawn_at = -inf
        self._filmed_at: dict[str, float] = {}
        self._view: View | None = None

    def inputs(self, busy: bool) -> Sequence[Input]:
        inputs = self._front.inputs(busy)
        if not self.wizard:
            return inputs
        self.wizard.tick()
        # A task ends once the phrase in hand has been spoken.
        over = self.wizard.task_over and self._desk.snapshot()["phase"] != "speaking"
        return [*inputs, Control.QUIT] if over else inputs

    def show(self, picture: Picture, status: Status) -> None:
        self._front.show(picture, status)
        if status.view and status.view is not self._view:
            self._view = status.view
            self.film("hat", status.view, status.now)
        if status.performing != self._desk.snapshot().get("performing") and status.performing:
            self._desk.update(performing=status.performing)
        if (picture.moving or picture.shows != self._drawn) and status.now - self._drawn_at > HUD_SECONDS:
            self._drawn, self._drawn_at = picture.shows, status.now
            self._canvas.clear()
            picture.paint(self._canvas)
            draw_status(self._canvas, status)
            pygame.image.save(self._canvas.surface, jpeg := io.BytesIO(), "hud.jpg")
            self._desk.show("hud", jpeg.getvalue())

    def tell(self, reports: Sequence[Report]) -> None:
        for said in reports:
            if self.wizard:
                self.wizard.observe(said)
        self._front.tell(reports)

    def film(self, camera: str, view: View, now: float) -> None:
        """From any thread."""
        if now - self._filmed_at.get(camera, -inf) >= 0.9 * VIEW_SECONDS:
            self._filmed_at[camera] = now
            jpeg = cv2.imencode(".jpg", view.image, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
            self._desk.show(camera, jpeg)
            if journal := self.journal:
                journal.picture(camera, jpeg)
