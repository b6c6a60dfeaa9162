from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from calibration.settings.preferences import Preferences
from device.captions.events import Caption
from device.controls.bindings import Control
from device.source import LinkChanged
from device.speech.events import SpeechEnded, SpeechFailed, SpeechStarted
from phrasebook.book import Phrase, Phrasebook
from phrasebook.lookup import Spelled
from phrasebook.translator import Translation
from ui.conversation.events import Hush, Note, Ranked, Say, Tick
from ui.conversation.machine import step
from ui.conversation.messages import Replied, Report, Typed
from ui.conversation.state import Phase, State, World
from ui.conversation.talk import CONFIRM_NUMBER

TRANSCRIPTS = sorted((Path(__file__).parent / "transcripts").glob("*.txt"))


def phrase(text, *tags, topic="Costs"):
    return Phrase(text, ((text,),), topic, frozenset(tags))


BOOK = Phrasebook(
    (
        *map(phrase, "ABCDE"),
        phrase("Hi.", "quick", topic="Talk"),
        phrase("Deal.", "commits"),
        phrase("Parking?", "must-ask"),
        phrase("Pay-{amount}", "commits"),
        phrase("{count}-room{s}"),
        phrase("Ask-{name}"),
        phrase("Call-{my_phone}"),
    )
)


class Wearer:
    """Works the machine with the words that transcripts use."""

    def __init__(self):
        books = {"apartment": BOOK, "doctor": Phrasebook((phrase("Ouch.", "quick"),))}
        world = World(books, date(2027, 1, 2), frozenset(["apartment"]), can_spell=True)
        self.state, self.now = State(world, Preferences(details={"my_phone": "555"}, words=["Maple"])), 100.0

    def do(self, line):
        if line.startswith("pick "):
            labels = [row.label for row in self.state.menus[-1].rows]
            for _ in range((labels.index(line[5:].strip()) - self.state.menus[-1].highlighted) % len(labels)):
                self.do("next")
            return self.do("select")
        turns = [int(word[5:]) for word in line.split() if word.startswith("turn=")]
        event = self._event([word for word in line.split() if "=" not in word], *turns or [self.state.turn])
        self.state, effects = step(self.state, event, self.now)
        return effects

    def _event(self, words, turn):
        match words:
            case ["wait", seconds]:
                self.now += float(seconds)
                return Tick()
            case ["link", way]:
                return LinkChanged(way == "up", "unplugged" * (way != "up"))
            case ["ranked" | "unsure" as kind, *phrases]:
                signs = tuple(word[1:] for word in phrases if word.startswith("+")) or ("SIGN",)
                spelled = tuple(Spelled.reading(word[1:]) for word in phrases if word.startswith("~"))
                phrases = tuple(word for word in phrases if word[0] not in "+~")
                return Ranked(turn, Translation((signs,), phrases, kind == "unsure", signs, spelled=spelled))
            case ["spelled", *readings]:
                return Ranked(
                    turn, Translation(tuple(map(tuple, readings)), (), False, spelled=(Spelled.reading(*readings),))
                )
            case ["type" | "reply" as kind, *text]:
                return (Typed if kind == "type" else Replied)(" ".join(text))
            case ["hearing" | "heard" as kind, *text]:
                return Caption(" ".join(text), final=kind == "heard")
            case ["sound", what]:
                events = {"starts": SpeechStarted(turn, 1), "ends": SpeechEnded(turn)}
                return events.get(what, SpeechFailed(turn, "no speaker"))
        return Control(words[0])


def describe(effect):
    match effect:
        case Say(words=words):
            return f"SAY {words}"
        case Note(kind, text):
            return f"NOTE {kind} {text}"
        case Report({"event": "menu", "title": title}):
            return title
        case Hush():
            return "HUSH"
        case Report(fields):
            return " ".join(" ".join(value) if isinstance(value, list) else str(value) for value in fields.values())


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.stem)
def test_transcript(path):
    wearer = Wearer()
    for number, line in enumerate(path.read_text().splitlines(), start=1):
        action, expected = line.partition("#")[0].split("|")
        assert "; ".join(filter(None, map(describe, wearer.do(action)))) == expected.strip(), f"{path.name}:{number}"


ACTIONS = [
    *(control for control in Control if control != "quit"),
    *["wait 0.1", "wait 1", "wait 40", "link up", "link down", "sound starts", "sound ends", "sound fails", "reply no"],
    *["ranked A B", "unsure C D", "ranked turn=1 E", "hearing ten", "heard ten", "heard so?", "type p", "type {name}"],
    *["press,press,ranked A Deal. Pay-{amount} Ask-{name} {count}-room{s}", "press,spelled MAPL"] * 3,
    *["press,press,ranked Pay-{amount} Ask-{name} {count}-room{s} +TWO +ZERO ~MAPL", "previous,previous,select"] * 2,
    *["next,select", "next,next,select", "previous,select", "select"] * 5,
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(ACTIONS), min_size=15, max_size=60))
def test_nothing_is_spoken_without_a_fresh_choice_of_exactly_that_text(actions):
    wearer, last_said = Wearer(), None
    for action in ["link up", *",".join(actions).split(",")]:
        before = wearer.state
        said = [effect.words for effect in wearer.do(action) if isinstance(effect, Say)]
        if not said:
            continue
        assert action in ("select", "repeat", "button")
        assert action != "button" or wearer.now - before.pressed_at > 0.5
        if before.phase is Phase.CHOOSING:
            menu = before.menus[-1]
            assert wearer.state.text in (menu.row.label, menu.preview)
            assert said == [menu.row.does.words({})]
            assert "___" not in wearer.state.text
            assert not said[0].startswith(("Deal", "Pay")) or menu.title == "SURE?"
        elif before.offer == CONFIRM_NUMBER and action != "repeat":
            assert said == [CONFIRM_NUMBER]
        else:
            assert said == [last_said]
            assert action == "repeat" or before.offer == "Say again"
        last_said = said[0]


@given(st.lists(st.sampled_from(ACTIONS), max_size=30))
def test_the_second_of_two_quick_selects_never_speaks(actions):
    wearer = Wearer()
    for action in ",".join(["link up", *actions, "select"]).split(","):
        wearer.do(action)
    assert not any(isinstance(effect, Say) for effect in wearer.do("select"))
