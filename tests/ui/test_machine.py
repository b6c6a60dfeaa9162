from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from device.gloves.source import LinkChanged
from device.speech.speaker import SpeechEnded, SpeechFailed, SpeechStarted
from phrasebook.translator import Translation
from ui.conversation.events import Hush, Ranked, Say, Tick
from ui.conversation.machine import step
from ui.conversation.state import Phase, State
from ui.rig.controls import Control
from ui.rig.front import Report

TRANSCRIPTS = sorted((Path(__file__).parent / "transcripts").glob("*.txt"))


class Wearer:
    """Works the machine with the words that transcripts use."""

    def __init__(self):
        self.state, self.now = State(), 100.0

    def do(self, line):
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
                return Ranked(turn, Translation((("SIGN",),), tuple(phrases), kind == "unsure"))
            case ["sound", what]:
                events = {"starts": SpeechStarted(turn, 1), "ends": SpeechEnded(turn)}
                return events.get(what, SpeechFailed(turn, "no speaker"))
        return Control(words[0])


def describe(effect):
    match effect:
        case Say(text=text):
            return f"SAY {text}"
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
    "wait 0.1",
    "wait 1",
    "wait 40",
    "link up",
    "link down",
    "ranked A B",
    "unsure C D",
    "ranked turn=1 E",
]
ACTIONS += ["sound starts", "sound ends", "sound fails", *["press,press,ranked A B,next"] * 4, *["select"] * 3]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(ACTIONS), min_size=10, max_size=60))
def test_only_what_the_wearer_chose_is_ever_said(actions):
    wearer, chosen = Wearer(), None
    for action in ["link up", *",".join(actions).split(",")]:
        before = wearer.state
        said = [effect.text for effect in wearer.do(action) if isinstance(effect, Say)]
        if action in ("select", "button") and before.phase is Phase.CHOOSING and wearer.state.phase is Phase.SPEAKING:
            chosen = before.rows[before.highlighted] or chosen
        if said:
            assert action in ("select", "repeat", "button")
            assert action != "button" or wearer.now - before.pressed_at > 0.5
            assert said == [chosen] == [wearer.state.text]
