"""Clicks, touches and keys, as pygame's events, through the real window and hub."""

import json
from contextlib import closing
from functools import partial

import numpy as np
import pygame
import pytest

from calibration.profile import Profile
from device.camera.pictures import view_of
from device.controls.bindings import AS_WORN, Control
from device.data.frames import Frames
from handsay.app.wiring import ask_about_mouse
from ui.conversation.messages import report
from ui.conversation.pointing import Pointed, Scrolled
from ui.hub.dialogue import Dialogue
from ui.hub.frontend import Picture
from ui.hub.hub import Hub
from ui.hub.interruption import WEARERS
from ui.hub.questions import Question
from ui.hud.window import Window
from ui.hud.wording import plainly

LIST = Question("List", "Which?", tuple("ABCDEFG"))


class Desk:
    def __init__(self, window, hub, clock):
        self.window, self.hub, self.clock, self.question = window, hub, clock, LIST
        self.wait(1)

    def wait(self, seconds):
        self.hub.show(Picture(partial(self.question.paint, 0), self.question))
        self.clock[0] += seconds
        self.hub.events()

    def work(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, fields))
        return [event for event in self.hub.events() if isinstance(event, WEARERS)]

    def place(self, label):
        return next(each.box.center for each in self.window.canvas.targets if getattr(each.does, "label", "") == label)

    def click(self, place, button=1):
        return self.work(pygame.MOUSEBUTTONDOWN, button=button, pos=place)

    def drag(self, start, end):
        assert self.work(pygame.MOUSEBUTTONDOWN, button=1, pos=start, touch=True) == []
        return self.work(pygame.MOUSEBUTTONUP, button=1, pos=end, touch=True)

    def key(self, key, mod=0):
        return self.work(pygame.KEYDOWN, key=key, mod=mod)


@pytest.fixture
def desk(monkeypatch):
    clock = [1000.0]
    for module in ("ui.hud.window", "ui.hub.hub"):
        monkeypatch.setattr(f"{module}.time", type("Clock", (), {"monotonic": staticmethod(lambda: clock[0])}))
    with closing(Window()) as window, closing(Hub(window, {})) as hub:
        yield Desk(window, hub, clock)


def test_a_click_takes_what_it_points_at_in_a_window_of_any_shape(desk):
    x, y = desk.place("C")
    desk.window._window.size = 1500, 960
    desk.hub.events()
    desk.wait(1)
    assert desk.window.canvas.surface.size == (1280, 960)
    assert desk.click((110 + 2 * x, 2 * y)) == [Pointed(2, "C")]
    assert desk.click((20, 2 * y)) == desk.click((110 + 2 * x, 2 * y), button=3) == []


def test_a_doubled_click_and_one_at_something_not_yet_seen_do_nothing(desk):
    place = desk.place("B")
    assert desk.click(place) == [Pointed(1, "B")]
    desk.wait(0.5)
    assert desk.click(place) == []
    desk.wait(1)
    desk.question = Question("Other", "Which?", tuple("TUVWXYZ"))
    desk.wait(0.1)
    assert desk.click(place) == []
    desk.wait(1)
    assert desk.click(place) == [Pointed(1, "U")]


def test_a_doubled_click_is_still_one_when_the_machine_stalls_between_its_halves(desk):
    assert desk.click(desk.place("B")) == [Pointed(1, "B")]
    desk.clock[0] += 2
    assert desk.click(desk.place("B")) == []


def test_a_tap_chooses_and_a_swipe_only_turns_the_page(desk):
    assert desk.drag(desk.place("E"), desk.place("A")) == [Scrolled(5)]
    assert desk.drag(desk.place("B"), desk.place("B")) == [Pointed(1, "B")]


def test_a_worn_mouse_is_a_control_wherever_it_points_and_touch_still_points(desk):
    desk.hub.bind(AS_WORN)
    place = desk.place("B")
    assert desk.click(place) + desk.click(place, 3) == [Control.PRESS, Control.RESTART]
    assert desk.drag(place, place) == [Pointed(1, "B")]


@pytest.mark.parametrize("worn", [True, False])
def test_a_wearer_from_before_mice_pointed_is_asked_once(desk, worn):
    profile = Profile.named()
    profile.settings.parent.mkdir(parents=True)
    profile.settings.write_text(json.dumps({"version": 1, "gloves": [{"source": "serial:COM3"}]}))
    ask_about_mouse(profile, profile.load_settings(), desk.hub)
    place = desk.place("B")
    assert desk.click(place) == []
    desk.wait(1)
    assert (desk.click(place, 3) if worn else desk.click(desk.place("I point with it"))) == []
    desk.wait(1)
    assert desk.click(place) == [Control.PRESS if worn else Pointed(1, "B")]
    assert (profile.load_settings().mouse_known, profile.load_settings().bindings) == (True, AS_WORN if worn else {})


def test_quitting_asks_and_a_doubled_answer_does_not_reach_the_screen_under_it(desk):
    assert desk.key(pygame.K_q, pygame.KMOD_LCTRL) == []
    desk.wait(1)
    assert desk.key(pygame.K_RETURN) == []
    desk.wait(0.2)
    assert desk.key(pygame.K_RETURN) == []
    desk.wait(1)
    assert desk.key(pygame.K_RETURN) == [Control.SELECT]
    desk.wait(1)
    assert desk.work(pygame.WINDOWCLOSE) == desk.key(pygame.K_DOWN) == desk.key(pygame.K_RETURN) == []
    assert Control.QUIT in desk.hub.events()


def test_a_doubled_press_does_not_answer_the_next_question_even_if_that_is_slow_to_come(desk):
    dialogue = Dialogue(desk.hub)
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_RETURN))
    assert dialogue.pick("", "", report("first"), "AB") == "A"
    desk.clock[0] += 2
    for key in (pygame.K_RETURN, pygame.K_DOWN, pygame.K_SPACE):
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key))
    assert dialogue.pick("", "", report("second"), "AB") == "B"


def test_a_lesson_says_when_the_picture_was_the_trouble(desk):
    dark = view_of(np.zeros((48, 64, 3), np.uint8), None)
    for event in (dark, Frames(("camera.a",), np.arange(9) / 30, np.zeros((9, 1))), dark, Control.PRESS):
        desk.hub.post(event)
    desk.hub.put_back(sorted(desk.hub.events(), key=lambda each: each is Control.PRESS))
    assert "too dark" in plainly(Dialogue(desk.hub).capture(lambda _: None, report("signing"), ()).fault)
