from contextlib import closing
from dataclasses import replace
from datetime import date

import numpy as np
import pygame
import pytest

from calibration.settings.preferences import TEXT_SIZES, Preferences
from device.controls.bindings import Bindings, Control
from device.source import ButtonPressed
from phrasebook.book import SHIPPED, read_phrasebook
from phrasebook.slots import Draft
from ui.conversation.menu import Open, Pick
from ui.conversation.menus import browsing
from ui.conversation.messages import Typed
from ui.conversation.state import ALL_TEXT, Outcome, Phase, State, World
from ui.conversation.talk import Kind, Line, Talk
from ui.drawing.canvas import Canvas
from ui.drawing.style import GOOD, SMALL, WHOLE
from ui.drawing.typesetting import fitting_size
from ui.hub.frontend import Picture, Status
from ui.hud.menu_screen import MARKS
from ui.hud.screens import Hints, draw
from ui.hud.window import Window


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
    turn = [(pygame.MOUSEBUTTONDOWN, {"button": 5, "pos": (9, 9)})] * 2 + [(pygame.MOUSEWHEEL, {"y": -2})]
    assert worked(window, *turn) == [Control.NEXT] * 2


def test_a_bouncing_button_is_one_press_and_escape_does_not_quit(window):
    window.show(Picture(lambda _: None, None), Status(own_controls=frozenset(["mouse: left button"])))
    events = [(pygame.MOUSEBUTTONDOWN, {"button": 1, "pos": (9, 9)})] * 3 + [(pygame.KEYDOWN, {"key": pygame.K_ESCAPE})]
    assert worked(window, *events) == [Control.PRESS, Control.STOP]


def test_the_progress_bar_follows_the_sound():
    def green_after(seconds):
        canvas = Canvas()
        draw(
            State(World({}, date.min), phase=Phase.SPEAKING, said=(Pick(Draft.typed("Hello.")),), speech_seconds=4),
            Status(now=seconds),
            Hints(),
            canvas,
        )
        return (pygame.surfarray.array3d(canvas.surface.subsurface(WHOLE)) == GOOD).all(axis=2).sum()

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


@pytest.mark.parametrize("size", TEXT_SIZES)
def test_every_shipped_phrase_is_whole_and_legible_at_every_text_size(size, monkeypatch):
    books, canvas = {name: read_phrasebook(path) for name, path in SHIPPED.items()}, Canvas()

    def checked(text, box, size, *_, bold=False, **__):
        assert fitting_size(text, box.size, size, bold) >= (SMALL if text in texts else 16), text

    texts = {phrase.text for book in books.values() for phrase in book.phrases}
    monkeypatch.setattr(canvas, "text", checked)
    for name, book in books.items():
        state = State(World(books, date.min), Preferences(book=name, text_size=size), Phase.CHOOSING)
        for menu in (browsing.topic(state, topic) for topic in {phrase.topic for phrase in book.phrases}):
            for place in range(0, len(menu.rows), 3):
                opened = replace(menu, highlighted=place, opened_by=Open(browsing.topic))
                draw(replace(state, menus=(opened,)), Status(), Hints(), canvas)


def test_no_state_is_told_by_colour_alone():
    def words_of(state):
        canvas, words = Canvas(), []
        canvas.text = lambda text, *_, **__: words.append(text)
        draw(state, Status(), Hints(), canvas)
        return tuple(words)

    book = read_phrasebook(SHIPPED["apartment"])
    base = State(World({"apartment": book}, date.min), said=(Pick(Draft.typed("Hello.")),), outcome=Outcome.SPOKEN)
    states = [
        *(
            replace(base, phase=phase)
            for phase in (Phase.READY, Phase.SIGNING, Phase.BROKEN, Phase.SPEAKING, Phase.UNSPOKEN)
        ),
        *(
            replace(base, **change)
            for change in (
                {"has_output": False},
                {"outcome": Outcome.STOPPED},
                {"keeping_notes": True},
                {"talk": Talk((Line(Kind.REPLY, "No"),))},
            )
        ),
        replace(base, phase=Phase.SPEAKING, speech_seconds=1),
        replace(base, phase=Phase.CHOOSING, menus=(browsing.quick(base),)),
    ]
    assert len(set(map(words_of, states))) == len(states)
    assert len(set(MARKS.values())) == 3


def test_while_typing_keys_are_text_and_not_controls(window):
    window.show(Picture(lambda _: None, None), Status(typing=ALL_TEXT, own_controls=frozenset(["keyboard: space"])))
    for kind, fields in (
        (pygame.KEYDOWN, {"key": pygame.K_q}),
        (pygame.TEXTINPUT, {"text": "q"}),
        (pygame.KEYDOWN, {"key": pygame.K_BACKSPACE}),
    ):
        pygame.event.post(pygame.Event(kind, fields))
    for kind, fields in (pygame.KEYDOWN, {"key": pygame.K_SPACE}), (pygame.TEXTINPUT, {"text": " "}):
        pygame.event.post(pygame.Event(kind, fields))
    assert window.inputs() == [Typed("q"), Typed("\b"), ButtonPressed("keyboard: space")]


@pytest.mark.parametrize(
    ("desktop", "size"), [((640, 480), (640, 480)), ((1366, 768), (819, 614)), ((2560, 1440), (960, 720))]
)
def test_the_window_opens_as_large_as_suits_the_desktop(desktop, size, monkeypatch):
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [desktop])
    with closing(Window()) as window:
        assert window._window.size == size
