"""A scripted viewing of 40 turns, on the real HUD and loop, with simulated signing and a modelled wearer."""

import os
from contextlib import closing
from dataclasses import dataclass, field
from statistics import median

import pygame

from calibration.profile import Profile
from calibration.recovery import Recovery
from calibration.teaching.lessons import lessons
from calibration.teaching.simulated import simulated_model
from device.controls.bindings import Control
from device.gloves.performer import Performer
from device.simulation.signer import SimulatedSigner
from device.source import LinkChanged
from handsay.app.conversation import ConversationOptions, converse
from phrasebook.book import COMMITS, read_phrasebook
from phrasebook.slots import SLOT, Draft
from tests.support.data import APARTMENT
from ui.hub.frontend import SIMULATED
from ui.hub.hub import Hub
from ui.hud.window import Window

TURNS = 40
READING_SECONDS, ACTION_SECONDS = 1.0, 0.4
MISSIGNED, LINK_LOST, WITH_SLOT, COMMITTING, VOICE_FAILS = 6, 12, 18, 24, 30


@dataclass
class Turn:
    wanted: str
    signs: int = 0
    lists_read: int = 0
    actions: int = 0
    waited: float = 0.0  # measured: for lists, and for the sound
    said: str = ""
    events: list = field(default_factory=list)

    def seconds(self, a_sign):
        return a_sign * self.signs + READING_SECONDS * self.lists_read + ACTION_SECONDS * self.actions + self.waited


def median_seconds(turns, a_sign):
    return median(turn.seconds(a_sign) for turn in turns)


def phrases_of_a_viewing(book):
    """Spread over all that the course teaches, not just the book's first and simplest phrases."""
    book = book.taught({sign for lesson in lessons(book, {}) for sign in lesson.signs})
    plain = [each for each in book.phrases if not SLOT.search(each.text) and COMMITS not in each.tags]
    phrases = plain[:: len(plain) // TURNS][:TURNS]
    phrases[MISSIGNED] = next(each for each in plain if len(each.patterns[0]) == 3)
    phrases[WITH_SLOT] = next(each for each in book.phrases if "{amount}" in each.text and not each.tags)
    phrases[COMMITTING] = next(each for each in book.phrases if COMMITS in each.tags and not SLOT.search(each.text))
    return phrases


class ScriptedWindow(Window):
    """The wearer is a generator: it yields controls to work, or the events to wait for."""

    def __init__(self):
        super().__init__()
        self.turns, self.next_signs, self.hub = [], (), None
        self._script, self._awaited, self._heard, self._answer = self._viewing(), (), [], None

    def inputs(self, busy=False):
        while self._awaited and self._heard:
            event = self._heard.pop(0)
            if event["event"] in self._awaited:
                self._awaited, self._answer = (), event
        if self._awaited:
            return []
        step, self._answer = self._script.send(self._answer), None
        self._awaited = () if isinstance(step, Control) else step
        return [step] if isinstance(step, Control) else []

    def tell(self, reports):
        self._heard += [each.fields for each in reports]
        for turn in self.turns[-1:]:
            turn.events += [each.fields["event"] for each in reports]

    def _viewing(self):
        yield ("voice",)
        for number, phrase in enumerate(phrases_of_a_viewing(read_phrasebook(APARTMENT))):
            self.turns.append(turn := Turn(Draft.of(phrase.text).shown))
            signs = phrase.patterns[0]
            if number == WITH_SLOT:
                signs = min(phrase.patterns, key=len)
            if number == MISSIGNED:
                signs = (signs[0], "WINDOW", signs[2])
            listed = yield from self._sign(turn, signs, number)
            rows = [None] * listed["rejected"] + listed["phrases"]
            if number == VOICE_FAILS:
                pygame.mixer.quit()
                os.environ["SDL_AUDIODRIVER"] = "none"
            if turn.wanted in rows:
                yield from self._pick(turn, rows.index(turn.wanted))
            else:
                yield from self._search(turn, phrase, listed["rejected"])
            yield from self._finish(turn)
        yield Control.QUIT

    def _sign(self, turn, signs, number):
        self.next_signs = signs
        yield Control.PRESS
        if number == LINK_LOST:
            self.hub.post(LinkChanged(False, "the glove was unplugged"))
            yield ("error",)
            self.hub.post(LinkChanged(True))
            yield ("link",)
            yield ("performed",)
            yield from self._work(turn, Control.RESTART)
            turn.signs += len(signs)
        yield ("performed",)
        turn.signs += len(signs)
        yield from self._work(turn, Control.PRESS)
        return (yield from self._wait(turn, "choices"))

    def _pick(self, turn, steps):
        turn.lists_read += 1
        yield from self._work(turn, *[Control.NEXT] * steps, Control.SELECT)

    def _search(self, turn, phrase, rejected):
        """Through "None of these" and the topics."""
        yield from self._work(turn, *[Control.PREVIOUS] * (not rejected), Control.SELECT)
        for label in ("Topics", phrase.topic, turn.wanted):
            yield from self._pick(turn, (yield ("menu",))["rows"].index(label))

    def _finish(self, turn):
        while (event := (yield from self._wait(turn, "menu", "speaking", "speech_failed")))["event"] == "menu":
            steps = 1 if event["title"] == "SURE?" else 3
            yield from self._work(turn, *[Control.NEXT] * steps)
            yield from self._pick(turn, 0)
        turn.said = event["text"]
        if event["event"] == "speech_failed":
            os.environ["SDL_AUDIODRIVER"] = "dummy"
            yield from self._work(turn, Control.REPEAT)
            yield from self._wait(turn, "speaking")
        yield Control.STOP  # the rest of the sound adds nothing to the figures
        yield ("ready",)

    def _work(self, turn, *controls):
        for control in controls:
            turn.actions += 1
            yield control

    def _wait(self, turn, *events):
        start = self.hub.status.now
        event = yield events
        turn.waited += self.hub.status.now - start
        return event


def hold_viewing(voice="piper"):
    signer = SimulatedSigner(seed=1)
    with (
        closing(ScriptedWindow()) as window,
        closing(Hub(window, {})) as hub,
    ):
        window.hub = hub
        hub.attach(Performer(lambda _: signer.take(window.next_signs), replays=False), SIMULATED)
        converse(
            Recovery(Profile.named()),
            hub,
            simulated_model(read_phrasebook(APARTMENT)),
            ConversationOptions(voice=voice, own_model=False),
        )
    return window.turns
