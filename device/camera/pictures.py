"""From what a camera sends to what the tracker and the wearer see."""

import io
import os

import numpy as np

from device.camera.opencv import cv2
from device.camera.tracker import Image, Tracked
from device.camera.view import Mounting, View

TRACKED_PIXELS = 960  # along the longer side
VIEW_PIXELS = 320
DARK_LEVEL = 45  # of 255, that nineteen pixels in twenty are below
GLARE_LEVEL = 240  # that most pixels are above
EDGE_SHARE = 0.015
TURNS = (cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_COUNTERCLOCKWISE)


def decoded(jpeg: bytes) -> Image | None:
    """By SDL, because OpenCV's decoder complains of each damaged picture on the terminal and cannot be told not to."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import pygame

    try:
        surface = pygame.image.load(io.BytesIO(jpeg), "picture.jpg")
    except pygame.error:
        return None
    rgb = np.frombuffer(pygame.image.tobytes(surface, "RGB"), np.uint8).reshape(surface.height, surface.width, 3)
    return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), np.uint8)


def upright(image: Image, mounting: Mounting) -> Image:
    """The picture that a tracker is given."""
    image = within(image, TRACKED_PIXELS)
    if turns := mounting.quarter_turns % 4:
        image = np.asarray(cv2.rotate(image, TURNS[turns - 1]), np.uint8)
    return np.asarray(cv2.flip(image, 1), np.uint8) if mounting.mirror else image


def view_of(image: Image, tracked: Tracked | None) -> View:
    small = within(image, VIEW_PIXELS)
    return View(small, tracked.body_marks + tracked.marks if tracked else (), _warning(small, tracked), image)


def is_dark(image: Image) -> bool:
    return bool(np.mean(_brightness(image) < DARK_LEVEL) > 0.95)


def _warning(image: Image, tracked: Tracked | None) -> str:
    if is_dark(image):
        return "Too dark"
    if np.mean(_brightness(image) > GLARE_LEVEL) > 0.6:
        return "Too bright"
    if tracked is None:
        return ""
    if not tracked.marks:
        return "No hands in view"
    return "Hand at the edge" if any((np.abs(line - 0.5) > 0.5 - EDGE_SHARE).any() for line in tracked.marks) else ""


def _brightness(image: Image) -> Image:
    return image[::8, ::8].max(axis=2)


def within(image: Image, pixels: int) -> Image:
    height, width = image.shape[:2]
    if (scale := pixels / max(height, width)) >= 1:
        return image
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)
