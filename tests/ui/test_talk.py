"""The conversation of captions, typed replies and what was spoken, and the partner's window."""

from contextlib import closing
from dataclasses import replace
from datetime import date

import pygame
import pytest
from hypothesis import given, strategies as st

from device.captions.events import Caption, CaptionsChanged, Listening
from device.controls.bindings import Control
from device.source import ButtonPressed, LinkChanged
from device.speech.events import SpeechEnded
from phrasebook.book import Phrase, Phrasebook
from phrasebook.translator import Translation
from tests.support.commands import Headless, failure, output
from tests.support.speech import readings, write_wav
from ui.conversation import machine
from ui.conversation.events import Note, Ranked
from ui.conversation.messages import Replied, Typed
from ui.conversation.pointing import Pointed
from ui.conversation.state import FIRST_LETTERS, READ_ALL, SHOW_BIG, Phase, State, World
from ui.conversation.talk import CONFIRM_NUMBER, MAX_REPLY_LENGTH, TELL_OF_CAPTIONS, Kind, Line, Talk
from ui.drawing.canvas import Canvas
from ui.hub.frontend import Picture, Status
from ui.hud.partner import FIELD, Reply, draw_partner
from ui.hud.screens import Hints, draw
from ui.hud.talk_screen import listening_notice
from ui.hud.window import Window

BOOK = Phrasebook((Phrase("In March.", (("MARCH",),)),))
READY = State(World({"apartment": BOOK}, date.min, frozenset(["apartment"]), has_window=True), link=LinkChanged(True))
ON = CaptionsChanged(Listening.ON)


def after(state, *events):
    for event in events:
        if event in (READ_ALL, SHOW_BIG):
            event = Pointed(state.offers.index(event), event)
        elif event in (Ranked, SpeechEnded):
            listed = Translation((("MARCH",),), ("In March.",), rejected=False)
            event = Ranked(state.turn, listed) if event is Ranked else SpeechEnded(state.turn)
        state, _ = machine.step(state, event, state.since + 1)
    return state


class Reader(Canvas):
    """Keeps the words that it is given, with their sizes."""

    def __init__(self, paint):
        super().__init__()
        self.rows = []
        paint(self)
        self.words = " ".join(" ".join(text for text, _ in self.rows).split())

    def line(self, line, top_left, size, colour=None):
        self.rows.append(("".join(piece.run.text for _, piece in line.placed), size))


def on_screen(state, **status):
    return Reader(lambda canvas: draw(state, Status(**status), Hints(), canvas))


def test_a_reply_that_comes_over_the_list_shows_at_once_and_is_still_there_after_speaking():
    listed = after(READY, Control.PRESS, Control.PRESS, Ranked, Replied("No, only cats"), Replied("See you"))
    assert listed.phase is Phase.CHOOSING and "No, only cats See you" in on_screen(listed).words
    spoken = after(listed, Control.SELECT, SpeechEnded)
    assert "They typed No, only cats See you You said In March." in on_screen(spoken).words


def test_the_question_stays_in_view_while_it_is_answered_however_long_they_talk_on():
    state = after(
        READY, ON, Caption("Well. When can you move in? No hurry.", True), *[Caption("And so on. " * 9, True)] * 4
    )
    for event in (Control.PRESS, Caption("The last words", False), Control.PRESS, Ranked, Control.SELECT):
        state = after(state, event)
        assert "When can you move in?" in on_screen(state).words and "Machine caption" in on_screen(state).words
    assert "The last words…" in on_screen(state).words
    assert "When can you move in?" in on_screen(after(state, SpeechEnded, Typed("And"))).words


def test_every_word_of_a_long_reply_can_be_scrolled_to_at_full_size():
    words = [f"word{number}" for number in range(240)]
    state, seen = after(READY, Replied(" ".join(words)), READ_ALL), set()
    for _ in state.menus[-1].rows:
        seen |= {(word, size) for text, size in on_screen(state).rows for word in text.split() if word in words}
        state = after(state, Control.PREVIOUS)
    assert seen == {(word, 26) for word in words}


@given(
    st.lists(st.tuples(st.sampled_from(["reply", "caption", "draft"]), st.text("ab ?.\n語", max_size=200)), max_size=6)
)
def test_any_talk_can_be_drawn_and_loses_no_letter(said):
    events = [
        Replied(text) if kind == "reply" else Caption(" ".join(text.split()), kind == "caption") for kind, text in said
    ]
    state = after(READY, ON, READ_ALL, *events)
    for each in (state, after(state, Control.STOP), after(state, Control.PRESS)):
        on_screen(each)
    read = "".join(row.label for row in state.menus[-1].rows[1:])
    assert read.replace(" ", "") == "".join(line.text for line in state.talk.lines).replace(" ", "")


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        (Line(Kind.CAPTION, "It is $1,450."), CONFIRM_NUMBER),
        (Line(Kind.CAPTION, "On the fifteenth."), CONFIRM_NUMBER),
        (Line(Kind.CAPTION, "About Forty."), CONFIRM_NUMBER),
        (Line(Kind.CAPTION, "Someone often phones."), ""),
        (Line(Kind.REPLY, "1450"), ""),
    ],
)
def test_only_a_number_that_a_machine_heard_is_to_be_confirmed(line, offered):
    assert Talk((line,)).phrase_to_offer == offered


def test_both_people_are_shown_that_it_listens_and_no_speech_is_needed_for_that():
    state = after(READY, ON)
    assert state.offers[-1] == TELL_OF_CAPTIONS
    big = after(state, Control.PREVIOUS, Control.SELECT, SpeechEnded, SHOW_BIG)
    assert TELL_OF_CAPTIONS in on_screen(big).words and "listening" not in on_screen(big).words
    assert "is listening. It shows your words" in on_screen(big, listening=True).words
    assert "is listening. It saves your words" in on_screen(big, listening=True, keeping_notes=True).words
    theirs = Reader(lambda canvas: draw_partner(canvas, "", listening_notice(Status(listening=True)), Reply(), False))
    assert "This device is listening" in theirs.words


def test_an_offer_that_changes_under_the_dial_is_not_taken():
    state = after(READY, ON, Control.PREVIOUS, Caption("Two.", True))
    assert state.offer is None and not after(state, Control.SELECT).said


def test_captions_are_noted_only_when_final_and_only_if_notes_are_kept():
    def noted(state, event):
        return [each for each in machine.step(state, event, 0)[1] if isinstance(each, Note)]

    keeping = replace(READY, keeping_notes=True)
    assert noted(READY, Caption("Hi.", True)) == noted(keeping, Caption("Hi", False)) == []
    assert noted(keeping, Caption("Hi.", True)) == [Note("caption", "Hi.")]
    assert noted(after(keeping, Caption("Hi", False)), Control.QUIT) == [Note("caption", "Hi")]


def test_a_wav_file_is_captioned_noted_and_exported_and_no_sound_is_kept(tmp_path, home):
    samples, _ = sorted(readings(), key=lambda each: len(each[0]))[1]
    sound = write_wav(tmp_path / "as a phone saves it.wav", samples.repeat(3), 48_000, channels=2)
    asked = "run", "--captions", sound, "--notes", "Maple Street", "--voice", "system"
    with Headless(*asked, XDG_DOCUMENTS_DIR=str(tmp_path / "Documents")) as session:
        session.expect("captions", on=True)
        assert session.expect("caption", final=True)["text"].startswith("Who taught you to scrub a floor?")
        session.expect("captions", on=False)
        session.send(f"reply {'long ' * 5000}quit", f"reply {'long ' * 300}end")
        assert "left out" in session.expect("error")["message"]
        session.go_to("Conversation", "Export notes", str(date.today().year))
        session.expect("exported")
    (exported,) = (tmp_path / "Documents").iterdir()
    assert exported.read_text() == output("notes", "last")
    assert "**Caption (by a machine, may be wrong):** Who taught" in exported.read_text()
    assert "long end" in exported.read_text()
    assert sum(path.stat().st_size for path in home.rglob("*") if path.is_file()) < len(samples) * 2
    assert "there is no file" in failure("run", "--headless", "--captions", "mike")


def test_captions_are_off_until_they_are_turned_on_and_a_missing_microphone_is_told():
    with Headless("run", "--voice", "system", SDL_AUDIODRIVER="none") as session:
        session.go_to("Turn captions on")
        assert session.expect("error")["message"].startswith("No microphone")
    assert not any(each.get("on") for each in session.seen)


class Partner:
    def __init__(self, window, own_controls=()):
        self.window, self.status = (
            window,
            Status(typing=FIRST_LETTERS, partner_view=True, own_controls=frozenset(own_controls)),
        )
        self._then()

    def taps(self, *keys, **how):
        made = []
        for key in keys:
            box = next(each.box for each in self.window.partner.canvas.targets if each.does == key)
            made += self._then((pygame.MOUSEBUTTONDOWN, {"button": 1, "pos": box.center} | how))
        return made

    def keys(self, *names):
        """Sent to their window, which has the focus."""
        events = []
        for name in names:
            events.append((pygame.KEYDOWN, {"key": pygame.key.key_code(name)}))
            events += [(pygame.TEXTINPUT, {"text": " " if name == "space" else name})] * (
                len(name) == 1 or name == "space"
            )
        return self._then(*events)

    def _then(self, *events):
        for kind, fields in events:
            pygame.event.post(pygame.Event(kind, fields | {"window": self.window.partner.window}))
        inputs = self.window.inputs()
        self.window.show(Picture(lambda _: None, None), self.status)
        return inputs


@pytest.fixture
def window():
    with closing(Window()) as window:
        yield window


def pressed(*names):
    return [ButtonPressed(f"keyboard: {name}") for name in names]


def test_the_partner_can_reply_but_cannot_work_the_controls(window):
    partner = Partner(window)
    assert partner.taps("9", "Yes", "5", "Send") == [Replied("Yes"), Replied("95")]
    assert partner.taps("abc", "o", "k", "Send", "No") + partner.taps("No", clicks=2) == [Replied("ok"), Replied("No")]
    assert partner.taps(FIELD) + partner.keys("i", "n", "space", "q", "return", "return") == [Replied("in q")]
    assert partner.taps("123", "7") + partner.keys("return", "return") == [Replied("7")]


def test_the_wearers_clicker_works_on_after_a_tap_and_types_nothing(window):
    partner = Partner(window, own_controls=["keyboard: b"])
    clicks = "space", "page down", "return", "b"
    assert partner.taps("9") + partner.keys(*clicks) == pressed(*clicks)
    assert partner.taps("Send") + partner.keys("return") == [Replied("9"), *pressed("return")]
    assert partner.keys("h", "b", "down", "i", "return") == [*pressed("b", "down"), Replied("hi")]


def test_a_worn_mouse_and_its_wheel_stay_the_wearers_over_their_window(window):
    partner = Partner(window, own_controls=["mouse: left button"])
    assert partner.taps("Yes") == [ButtonPressed("mouse: left button")]
    assert partner._then((pygame.MOUSEWHEEL, {"y": -1})) == [ButtonPressed("mouse: wheel -")]
    assert partner.taps("Yes", touch=True) == [Replied("Yes")]


def test_their_window_opens_and_closes_during_a_conversation(window):
    partner = Partner(window)
    assert partner._then((pygame.WINDOWCLOSE, {})) == [] and not window.partner
    partner.status.partner_view = True
    partner._then()
    assert partner.taps("Yes") == [Replied("Yes")]


def test_a_reply_at_its_limit_says_so():
    full = Reply().typed("word " * MAX_REPLY_LENGTH)
    assert "It is full" in Reader(lambda canvas: draw_partner(canvas, "", "", full, True)).words
