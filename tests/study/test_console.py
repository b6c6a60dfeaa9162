"""The console in Chromium, against a state that the test controls."""

import queue
import re
import time

import pytest
from playwright.sync_api import expect

from handsay.study.commands import Receipt
from handsay.study.console.server import Console
from handsay.study.console_state import ConsoleState
from handsay.study.finder import Offer
from phrasebook.book import Phrase, book_of
from tests.support.browser import PHONE, await_phase, await_picture, fits_across, new_page, open_console, press
from tests.support.cameras import grey, jpeg

MARKUP = '<img src=x onerror="alert(1)"><b>bold</b>'
RENT, DEPOSIT, PETS, PAY = "How much is the rent?", "How much is the deposit?", "Are pets allowed?", "I pay {amount}."
SIGNS = {RENT: "RENT HOW MUCH", DEPOSIT: "DEPOSIT HOW MUCH", PETS: "PET ALLOW", PAY: "PAY"}
TURNS = [{"turn": turn, "task": "costs", "about": "", "signs": ""} for turn in (6, 7)]


class Sitting:
    """Takes the commands in a sitting's place."""

    def __init__(self, console_state):
        self._inbox, self._woken, self._taken = console_state.inbox, queue.SimpleQueue(), []
        self._inbox.open(lambda: self._woken.put(None))

    def next(self, refusal=None):
        self._woken.get(timeout=30)
        self._taken += self._inbox.take()
        command, receipt = self._taken.pop(0)
        receipt.set_result(refusal or Receipt("stored", command.text))
        assert (command.participant, command.task) == ("P1", "costs")
        return command.do, command.turn, command.take, command.text


@pytest.fixture
def console_state():
    console_state = ConsoleState(book_of(Phrase(text, (tuple(signs.split()),)) for text, signs in SIGNS.items()))
    console_state.update(stage="task", participant="P1", task="costs", task_text="Ask.", task_number=1, task_count=2)
    console_state.update(phase="waiting", turn=7, take=3, turns=TURNS, turns_done=6, turns_wanted=10)
    console_state.update(hotkeys=[Offer.of(PETS), Offer.of(PAY)], started_at=time.monotonic() - 700)
    return console_state


@pytest.fixture
def sitting(console_state):
    return Sitting(console_state)


@pytest.fixture
def console(console_state, sitting):
    with Console(console_state) as console:
        yield console


def test_every_command_has_a_key(page, console, console_state, sitting):
    console_state.update(shadow=[Offer.of(DEPOSIT), Offer.of(RENT)])
    open_console(page, console.url)
    expect(page.locator("#facts")).to_have_text("P1 · task 1 of 2: costs · turn 7 of 10")
    for keys, do, text in [
        ("rent\n", "answer", RENT),
        ("PET\n", "answer", PETS),
        ("1", "answer", PETS),
        ("0", "answer", ""),
        (".", "answer", DEPOSIT),
        ("/rent 2\n", "gloss", "rent 2"),
        ("#laughed\n", "mark", "laughed"),
        ("!\n", "end_task", ""),
    ]:
        page.keyboard.type(keys)
        assert sitting.next() == (do, 7, 3 * (do == "answer"), text)
    press(page, "!", "Escape", "Enter", "9")
    page.keyboard.type(" 2 rents?")
    press(page, "Shift+Enter")
    assert sitting.next() == ("answer", 7, 3, "2 rents?")
    page.keyboard.type("how much")
    expect(page.locator("#found li")).to_have_count(len(console_state.finder.find("how much")))
    press(page, "ArrowDown", "Enter")
    assert sitting.next()[-1] == console_state.finder.find("how much")[1].text


def test_every_command_can_be_tapped_on_a_phone(browser, console, sitting):
    with new_page(browser, **PHONE) as page:
        page.goto(console.url)
        page.get_by_text("I pay ___.").tap()
        assert sitting.next() == ("answer", 7, 3, PAY)
        page.fill("#line", "how much")
        page.wait_for_timeout(600)  # two quick taps in one place are a double tap, which counts once
        page.locator("#found li", has_text=DEPOSIT).tap()
        assert sitting.next() == ("answer", 7, 3, DEPOSIT)
        for first, text, last, wanted in [
            ("#mode-answer", "Moat?", "#as-written", ("answer", 7, 3)),
            ("#turns li:last-child", "moat", "#send", ("gloss", 6, 0)),
            ("#mode-gloss, #earlier", "keep", "#send", ("gloss", 6, 0)),
            ("#mode-mark", "laughed", "#send", ("mark", 7, 0)),
            ("#mode-end_task", "", "#send", ("end_task", 7, 0)),
        ]:
            for target in first.split(", "):
                page.tap(target)
            page.keyboard.insert_text(text)
            page.tap(last)
            assert sitting.next() == (*wanted, text)
        assert fits_across(page)


def test_signs_go_to_the_turn_that_the_line_names(page, console, console_state, sitting):
    open_console(page, console.url)
    press(page, "0")
    sitting.next()
    console_state.update(turn=8, take=4, phase="signing")
    await_phase(page, "signing")
    press(page, "/")
    console_state.update(phase="waiting")
    expect(page.locator("#mode")).to_contain_text("Signs of turn 7")
    page.keyboard.type("SHOW ME PLEASE\n")
    assert sitting.next() == ("gloss", 7, 0, "SHOW ME PLEASE")
    await_phase(page, "waiting")
    press(page, "/")
    expect(page.locator("#mode")).to_contain_text("Signs of turn 8")
    press(page, "A", "ArrowUp", "ArrowUp", "ArrowDown", "Enter")
    assert sitting.next() == ("gloss", 7, 0, "A")


def test_enter_sends_the_match_for_the_line_and_not_the_list_on_show(
    page, console, console_state, sitting, monkeypatch
):
    open_console(page, console.url)
    page.keyboard.type("rent")
    expect(page.locator("#found li").first).to_contain_text(RENT)
    find, release = console_state.finder.find, queue.Queue()
    monkeypatch.setattr(
        console_state.finder, "find", lambda query: (release.put(release.get(timeout=20)), find(query))[1]
    )
    press(page, "ControlOrMeta+a")
    page.keyboard.type("pets\n")
    release.put(True)
    assert sitting.next()[-1] == PETS


def test_text_that_matches_nothing_is_given_back(page, console, console_state):
    open_console(page, console.url)
    for text in ("zzzqqq", "XYZZY"):
        press(page, "Escape")
        page.keyboard.type(f"{text}\n")
        expect(page.locator("#notices")).to_contain_text("No phrase matches")
        expect(page.locator("#line")).to_have_value(text)
    assert console_state.inbox.take() == []


def test_typing_is_for_the_open_take_or_else_the_next_and_outlasts_a_reload(page, console, console_state, sitting):
    console_state.update(phase="ready")
    open_console(page, console.url)
    page.keyboard.type("dep")
    console_state.update(turn=8, take=4, phase="signing")
    await_phase(page, "signing")
    console_state.update(take=5)
    expect(page.locator("#notices")).to_contain_text("A new take began")
    open_console(page, console.url)
    page.keyboard.type("osit\n")
    assert sitting.next(Receipt("refused", "It was restarted.", again=True)) == ("answer", 8, 4, DEPOSIT)
    expect(page.locator("#line")).to_have_value("deposit")
    press(page, "Enter")
    console_state.update(answer=DEPOSIT)
    assert sitting.next() == ("answer", 8, 5, DEPOSIT)
    expect(page.locator("#notices .good")).to_have_text(f"Saved: the answer “{DEPOSIT}” for turn 8")
    console_state.update(take=6, answer=None)
    expect(page.locator("#notices")).to_contain_text("your answer is gone")
    assert page.locator("#notices .good").count() == 0


def test_a_command_outlasts_a_lost_connection_and_a_reload(page, console, console_state, sitting):
    page.add_init_script(
        """window.sockets = [];
        window.WebSocket = class extends WebSocket {
            constructor(url) { super(window.unplugged ? `${url}-gone` : url); sockets.push(this); }
        }"""
    )
    open_console(page, console.url)
    page.evaluate("unplugged = true; sockets.forEach((socket) => socket.close())")
    await_phase(page, "offline")
    page.keyboard.type("#laughed\n")
    expect(page.locator("#notices")).to_have_text("Waiting for the connection: the mark “laughed”")
    console_state.show("hud", jpeg(grey(0, (44, 30))))
    page.evaluate("unplugged = false")
    await_picture(page, "hud", 44)
    page.reload()
    expect(page.locator("#notices")).to_have_text("Not saved yet: the mark “laughed”")
    assert sitting.next() == ("mark", 7, 0, "laughed")
    expect(page.locator("#notices")).to_have_text("Saved: the mark “laughed”")
    assert console_state.inbox.take() == []


def test_a_new_participant_is_announced_and_notices_expire(page, console, console_state):
    page.clock.install()
    console_state.update(marks=[{"text": "laughed", "turn": 7}], answer=RENT, kept={"events": False, "glove": True})
    open_console(page, console.url)
    expect(page.locator("#kept")).to_contain_text("Keeping: glove. Not keeping: events.")
    expect(page.locator("#marks")).to_have_text("laughedturn 7")
    press(page, "/")
    console_state.begin_sitting(participant="P2")
    expect(page.locator("#notices")).to_have_text("New participant: P2")
    assert [page.inner_text(f"#{name}") for name in ("turns", "marks", "answer", "facts")] == ["", "", "", "P2"]
    expect(page.locator("#mode-answer")).to_have_attribute("aria-pressed", "true")
    page.clock.fast_forward(6000)
    expect(page.locator("#notices")).to_be_empty()


def test_an_observer_sees_it_all_and_markup_stays_text(page, console, console_state):
    page.goto(console.observer_url)
    console_state.update(task_text=MARKUP, condition=MARKUP, answer=MARKUP, trouble=MARKUP, marks=[{"text": MARKUP}])
    console_state.update(turns=[TURNS[1] | {"signs": MARKUP}], shadow=[Offer.of(MARKUP)], hotkeys=[Offer.of(MARKUP)])
    for width, name in enumerate(("hat", "face", "hud"), 40):
        console_state.show(name, jpeg(grey(0, (width, 30))))
        await_picture(page, name, width)
    for name in ("task", "facts", "answer", "trouble", "marks", "turns", "shadow", "hotkeys"):
        expect(page.locator(f"#{name}")).to_contain_text(MARKUP)
    expect(page.locator("#timer")).to_have_text(re.compile(r"7\d\d\.\d s"))
    expect(page.locator("#line")).to_be_hidden()
    expect(page.get_by_text("You are observing")).to_be_visible()
    assert page.locator("img, b").count() == 0
