"""Speaking a chosen phrase, and showing what became of it."""

from dataclasses import replace

from device.controls.bindings import Control
from device.speech.events import OutputChanged, SpeechEnded, SpeechFailed, SpeechStarted, VoiceChanged
from ui.conversation.events import Hush, Say
from ui.conversation.menu import Pick
from ui.conversation.messages import report
from ui.conversation.rules import signing, talking
from ui.conversation.state import Outcome, Phase, State, Step
from ui.conversation.talk import Kind, Line

RECENT = 12
OUTCOMES = {None: Outcome.SPOKEN, True: Outcome.HEARD, False: Outcome.UNHEARD}  # by what the microphone found


def say(state: State, pick: Pick, now: float) -> Step:
    said = (pick, *(each for each in state.said if each.shown != pick.shown))[:RECENT]
    turn, words = state.turn + 1, pick.words(state.preferences.say_as)
    speaking = replace(state.entering(Phase.SPEAKING, now), turn=turn, said=said, words=words, speech_seconds=None)
    return speaking, [Say(turn, words)]


def started(state: State, event: SpeechStarted, now: float) -> Step:
    said = report("speaking", text=state.text, words=state.words)
    return replace(state, since=now, speech_seconds=event.seconds), [said]


def ended(state: State, event: SpeechEnded, now: float) -> Step:
    state, noting = talking.adding(state, Line(Kind.SAID, state.text))
    ready = replace(_ticked_off(state).entering(Phase.READY, now), outcome=OUTCOMES[event.heard])
    spoken = report("spoken") if event.heard is None else report("spoken", heard=event.heard)
    return ready, [spoken, report("ready"), *noting]


def failed(state: State, event: SpeechFailed, now: float) -> Step:
    state, noting = talking.adding(state, Line(Kind.SHOWN, state.text))
    unspoken = replace(_ticked_off(state).entering(Phase.UNSPOKEN, now, event.reason), outcome=Outcome.FAILED)
    return unspoken, [report("speech_failed", text=state.text, message=event.reason), *noting]


def interrupt(state: State, control: Control, now: float) -> Step:
    state, noting = talking.adding(state, Line(Kind.STOPPED, state.text))
    ready = replace(state.entering(Phase.READY, now), outcome=Outcome.STOPPED)
    after, effects = signing.begin(ready, control, now) if control is Control.PRESS else (ready, [report("ready")])
    return after, [Hush(), report("interrupted", text=state.text), *noting, *effects]


def voice_changed(state: State, voice: VoiceChanged, now: float) -> Step:
    return replace(state, voice=voice), [report("voice", name=voice.name, note=voice.note)] if voice.ready else []


def output_changed(state: State, output: OutputChanged, now: float) -> Step:
    if output.ok == state.has_output:
        return state, []
    return replace(state, has_output=output.ok), [report("output", ok=output.ok)]


def _ticked_off(state: State) -> State:
    phrase = state.said[0].phrase
    return replace(state, asked=state.asked | {phrase.text}) if phrase else state
