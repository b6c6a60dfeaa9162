"""The review page in Chromium."""

import shutil
from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect

from calibration.profile import Profile
from device.data.frames import Frames
from handsay.study.console.review import Review
from handsay.study.console.server import Console
from handsay.study.record import Picture, Record
from handsay.study.turns import turns_in
from tests.support.browser import PHONE, await_picture, fits_across, new_page, press
from tests.support.cameras import grey, jpeg
from tests.support.studies import Sitting

MARKUP = '<img src=x onerror="alert(1)"><b>bold</b>'
FRAMES = Frames(("flex",), np.array([0, 0.1, 0.2]), np.array([[1.0], [np.nan], [3.0]]))


def filmed(name, place):
    """Two turns, each with two pictures whose widths tell them apart."""
    sitting = Sitting(name, place).start(after=1 + place)
    for turn in (1, 2):
        start = sitting.time + 1
        sitting.entries += [Picture(start + step / 3, "hat", jpeg(grey(0, (10 * turn + step, 9)))) for step in (0, 1)]
        sitting.turn(MARKUP, "RENT", frames=FRAMES)
    return sitting.save().record


def signs_in(records):
    return [[turn.signs for turn in turns_in(record.events())] for record in records]


@pytest.fixture
def records():
    return [filmed("P1", 0), filmed("P2", 1)]


@pytest.fixture
def url(records):
    review = Review(partial(Record.all_of, Profile.named("default"), "demo"), lambda *_: {"PET ALLOW": "recognizer"})
    with Console(None, review) as console:
        yield console.url


def opened(page, url):
    page.goto(url)
    expect(page.locator("#title")).to_have_text("P1, turn 1")


def test_it_replays_turns_and_corrects_their_signs_by_keys(page, url, records):
    opened(page, url)
    await_picture(page, "hat", 11)
    press(page, "Home")
    await_picture(page, "hat", 10)
    press(page, "Space")
    await_picture(page, "hat", 11)
    expect(page.locator("#lanes li:has(path[d*=L])")).to_have_text("flex")
    expect(page.locator("#events")).to_contain_text(f"List shown1. {MARKUP}")
    box = page.locator("#hat").bounding_box()
    assert box["width"] > 640 and box["height"] > 360

    held = []
    page.route("**/records/P2", lambda route: held.append(route), times=1)
    press(page, "PageDown", "ArrowDown", "Enter")
    page.keyboard.type("pet  allow\n")  # ahead of the moves
    held[0].continue_()
    expect(page.locator("#notices")).to_have_text("Saved P2 turn 2: PET ALLOW")
    page.reload()
    expect(page.locator("#title")).to_have_text("P2, turn 2")
    expect(page.locator("#line")).to_have_value("PET ALLOW")
    expect(page.locator("#meant")).to_have_text(MARKUP)
    await_picture(page, "hat", 21)
    assert page.locator("img, b").count() == 0
    assert signs_in(records) == [["RENT", "RENT"], ["RENT", "PET ALLOW"]]


def test_typed_signs_stay_with_their_turn_through_clicks_and_can_be_undone(page, url, records):
    opened(page, url)
    page.fill("#line", "first")
    page.click("#turns li:nth-child(2)")
    expect(page.locator("#title")).to_have_text("P1, turn 2")
    expect(page.locator("#trouble")).to_have_text("Not saved: P1 turn 1.")
    page.fill("#line", "second")
    page.click("#hat")
    press(page, "Enter")
    expect(page.locator("#notices")).to_have_text("Saved P1 turn 2: SECOND")
    page.click("#previous")
    expect(page.locator("#line")).to_have_value("first")
    page.dblclick("#save")
    expect(page.locator("#line-label")).to_have_text("Signs of P1, turn 1")
    assert signs_in(records)[0] == ["FIRST", "SECOND"]
    page.dblclick("#undo")
    expect(page.locator("#notices")).to_contain_text("Saved P1 turn 1: RENT")
    assert [event.data["signs"] for event in records[0].events() if "command" in event.data] == [
        *("SECOND", "FIRST", "RENT")
    ]


def test_a_failed_move_or_save_says_so_and_nothing_goes_astray(page, url, records):
    opened(page, url)
    page.route("**/records/P2", lambda route: route.abort())
    press(page, "PageDown")
    expect(page.locator("#notices")).to_contain_text("Could not open that")
    page.route("**/records/P1/1", lambda route: (route.fetch(), route.abort()), times=1)  # only the answer is lost
    page.fill("#line", "mine")
    press(page, "Enter")
    expect(page.locator("#notices")).to_contain_text("Not known to be saved: P1 turn 1")
    press(page, "Enter")
    expect(page.locator("#notices")).to_contain_text("Saved P1 turn 1: MINE")
    assert signs_in(records) == [["MINE", "RENT"], ["RENT", "RENT"]]
    assert sum("command" in event.data for event in records[0].events()) == 1


def test_it_works_by_touch_and_drops_someone_who_withdraws(browser, url, records):
    with new_page(browser, **PHONE) as page:
        opened(page, url)
        page.select_option("#participant", "P2")
        page.tap("#next")
        expect(page.locator("#title")).to_have_text("P2, turn 2")
        page.tap("#suggestions li")
        page.tap("#save")
        expect(page.locator("#notices")).to_have_text("Saved P2 turn 2: PET ALLOW")
        assert fits_across(page)
        page.fill("#line", "secret")
        shutil.rmtree(records[1].folder)
        expect(page.locator("#notices")).to_contain_text("P2 has withdrawn")
        expect(page.locator("#title")).to_have_text("P1, turn 1")
        assert page.locator("#participant option").all_inner_texts() == ["P1"]
        assert "secret" not in page.evaluate("JSON.stringify(sessionStorage)")
