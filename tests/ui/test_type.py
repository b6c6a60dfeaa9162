"""Text in many scripts is drawn, shaped and ordered."""

import pygame
import pytest
from hypothesis import given, strategies as st

from device.links.ble_faults import NO_BLUEZ
from ui.drawing.canvas import Canvas, as_shown
from ui.drawing.typefaces import Run, face_for, width
from ui.drawing.typesetting import set_lines

SAMPLES = (
    "Nguyễn ₹ 你好 臺灣 こんにちは 안녕 مرحبا ښځه שלום नमस्ते বাংলা தமிழ் ਪੰਜਾਬੀ สวัสดี ខ្មែរ မြန်မာ አማርኛ Привет Γειά Բարև ᏣᎳᎩ 👍"
)


@pytest.mark.parametrize("word", SAMPLES.split())
def test_a_shipped_face_has_every_letter(word):
    assert face_for(word, bold=False)


def test_a_letter_that_no_face_has_is_known_to_be_missing():
    assert face_for("\U00013000", bold=False) is None


@pytest.mark.parametrize(("word", "backwards"), [("سسس", True), ("क्ष", False)])
def test_letters_that_join_are_shaped_together(word, backwards):
    face = face_for(word, bold=False)
    assert width(Run(word, face, backwards)) < 0.9 * sum(width(Run(letter, face, backwards)) for letter in word)


def test_right_to_left_words_run_backwards_and_their_numbers_forwards():
    (line,) = set_lines("at אב 12 גד ok", 100)
    assert [piece.run.text for _, piece in line.placed if piece.run.text != " "] == ["at", "גד", "12", "אב", "ok"]


@given(st.text(max_size=40) | st.text("aW \n你אس\u200d\u0301(1", max_size=40))
def test_every_letter_of_any_text_gets_one_place(text):
    lines = set_lines(text, 6)
    places = [piece.start + at for line in lines for _, piece in line.placed for at in range(len(piece.run.text))]
    assert sorted(places) == [at for at, letter in enumerate(text) if letter != "\n"]
    Canvas(0.25).text(text, pygame.Rect(0, 0, 200, 200), 32)


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (NO_BLUEZ, "The Bluetooth service is not running"),
        ("nothing comes from serial:A: check its power, or give --baud", "Nothing comes from serial:A"),
        ("That take was lost: the glove was unplugged", "That take was lost: the glove was unplugged"),
    ],
)
def test_no_screen_tells_the_wearer_to_run_a_command(message, shown):
    assert as_shown(message) == shown


def test_text_is_drawn_with_all_of_a_dense_screen_s_pixels():
    def blurred_share(scale):
        canvas = Canvas(scale)
        canvas.text("How much is the rent?", pygame.Rect(0, 0, 640, 60), 32)
        ink = pygame.surfarray.array_red(canvas.surface)
        return ((ink > 20) & (ink < 235)).sum() / (ink > 20).sum()

    assert blurred_share(3) < blurred_share(1) / 2
