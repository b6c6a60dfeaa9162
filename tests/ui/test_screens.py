import pytest

from benchmarks._screens import all_screens
from phrasebook.book import SHIPPED, read_phrasebook
from ui.drawing.canvas import Canvas
from ui.drawing.style import TINY
from ui.drawing.typesetting import fitting_size


@pytest.fixture(scope="module")
def screens():
    return dict(reversed(list(all_screens(read_phrasebook(SHIPPED["apartment"])))))


def test_no_screen_shrinks_its_words_below_the_smallest_type(screens):
    canvas, shrunk = Canvas(), set()

    def note(text, box, size, *_, bold=False, **__):
        if text and fitting_size(text, box.size, size, bold) < TINY:
            shrunk.add((name, text))

    canvas.text = note
    for name in screens:
        canvas.clear()
        screens[name](canvas)
    assert len(screens) > 150
    assert shrunk == set()


def test_none_of_these_stays_in_sight_under_the_rows_that_change_a_number_and_a_word(screens):
    screens["the list, with a signed number and word"](canvas := Canvas())
    labels = {getattr(target.does, "label", "") for target in canvas.targets}
    assert {"Change the number", "Change the word", "None of these"} <= labels
