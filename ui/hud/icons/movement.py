"""Draws one moment of a sign as the base model knows it: two hands before a head and shoulders."""

import numpy as np
import pygame
from pygame import Surface

from device.hand import FINGER_CHAINS, PALM
from recognizer.arrays import Floats
from ui.drawing.shapes import clear_layer, stroke
from ui.drawing.style import DRAWN, EDGE, GROUND, QUIET, TEXT

OVERSAMPLING = 2  # drawn larger and then shrunk, which smooths the edges
LARGEST = 440  # pixels, past which that would cost a frame its time
WITH_HEAD = 140  # pixels; a smaller drawing needs its room for the hands
THUMB = 1  # its first point
# In shoulder widths from the nose, y downwards.
HEAD_MIDDLE, HEAD_RADII = np.array([0, -0.06]), np.array([0.22, 0.3])
SHOULDERS = np.array([[-0.56, 1.4], [-0.52, 0.55], [-0.14, 0.4], [0.14, 0.4], [0.52, 0.55], [0.56, 1.4]])
FINGER_WIDTH, BORDER = 0.042, 0.1


def draw_moment(movement: Floats, frame: int, size: int, left_handed: bool) -> Surface:
    """movement: (frames, 2 hands, 21, 2). It is shown as another signer would be seen, framed by the hands and head."""
    movement = movement * [-1 if left_handed else 1, 1]
    everything = np.vstack([movement.reshape(-1, 2), (0, 0 if size < WITH_HEAD else (HEAD_MIDDLE - HEAD_RADII)[1])])
    low, high = np.nanmin(everything, axis=0), np.nanmax(everything, axis=0)
    surface = clear_layer((side := min(size * OVERSAMPLING, max(size, LARGEST)), side))
    scale = side / ((high - low).max() + 2 * BORDER)

    def placed(points: Floats) -> Floats:
        return (points - (low + high) / 2) * scale + side / 2

    line = max(2, round(scale / 28))
    pygame.draw.ellipse(surface, EDGE, [*placed(HEAD_MIDDLE - HEAD_RADII), *(2 * scale * HEAD_RADII)], line)
    pygame.draw.lines(surface, EDGE, False, placed(SHOULDERS).tolist(), line)
    width = max(2, FINGER_WIDTH * scale)
    for hand, colour in zip(movement[frame, ::-1], (QUIET, TEXT), strict=True):
        if np.isnan(hand).any():
            continue
        palm = placed(hand[list(PALM)])
        pygame.draw.polygon(surface, colour, palm.tolist())
        stroke(surface, np.vstack([palm, palm[:1]]), width, colour)
        for finger in (chain[1:] for chain in FINGER_CHAINS[::-1]):
            stroke(surface, placed(hand[list(finger)]), width * 1.4, GROUND)
            stroke(surface, placed(hand[list(finger)]), width, DRAWN if finger[0] == THUMB else colour)
    return pygame.transform.smoothscale(surface, (size, size))
