from contextlib import closing

import numpy as np
import pygame
import pytest

from ui.conversation.state import Phase, State
from ui.hud.canvas import GREEN, Canvas
from ui.hud.screens import Hints, draw
from ui.hud.window import Window
from ui.rig.controls import Bindings, Control
from ui.rig.front import Status


@pytest.fixture
def window():
    with closing(Window()) as window:
        yield window


def worked(window, *events):
    for kind, fields in events:
        pygame.event.post(pygame.Event(kind, fields))
    bindings = Bindings({})
    return [action for each in window.inputs() if (action := bindings.action(each.control, now=0))]


def test_a_wheel_turn_counts_once_though_pygame_reports_it_twice(window):
    turn = [(pygame.MOUSEBUTTONDOWN, {"button": 5})] * 2 + [(pygame.MOUSEWHEEL, {"y": -2})]
    assert worked(window, *turn) == [Control.NEXT] * 2


def test_a_bouncing_button_is_one_press_and_escape_does_not_quit(window):
    events = [(pygame.MOUSEBUTTONDOWN, {"button": 1})] * 3 + [(pygame.KEYDOWN, {"key": pygame.K_ESCAPE})]
    assert worked(window, *events) == [Control.PRESS, Control.STOP]


def test_the_progress_bar_follows_the_sound():
    def green_after(seconds):
        canvas = Canvas()
        draw(State(Phase.SPEAKING, text="Hello.", speech_seconds=4), Status(now=seconds), Hints(), canvas)
        return (pygame.surfarray.array3d(canvas.surface) == GREEN).all(axis=2).sum()

    assert np.array([green_after(0), green_after(1), green_after(2)]) / green_after(4) == pytest.approx(
        [0, 0.25, 0.5], abs=0.01
    )


@pytest.mark.parametrize("text", ["Yes.", "W" * 300, "A rather long phrase. " * 13])
def test_text_stays_inside_its_box(text):
    canvas, box = Canvas(), pygame.Rect(40, 100, 570, 58)
    canvas.text(text, box, 32)
    xs, ys = pygame.surfarray.array3d(canvas.surface).any(axis=2).nonzero()
    assert box.collidepoint(xs.min(), ys.min())
    assert box.collidepoint(xs.max(), ys.max())
