"""The conversation's rules: events in, effects out. An event that has no rule in the current phase changes nothing."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from device.gloves.source import LinkChanged
from device.speech.speaker import SpeechEnded, SpeechFailed, SpeechStarted
from device.speech.synthesiser import VoiceChanged
from ui.conversation.events import (
    BeginTake,
    CheckFit,
    Confirm,
    DropTake,
    Effect,
    FinishTake,
    Hush,
    Prepare,
    Ranked,
    Say,
    TakeFailed,
    Tick,
)
from ui.conversation.state import CHECK_FIT, QUIT, SAY_AGAIN, START_AGAIN, Phase, State
from ui.rig.controls import DOUBLE_PRESS_SECONDS, MAX_SIGNING_SECONDS, Control
from ui.rig.front import report

ONE_BUTTON_SECONDS = 0.7  # longer, since here a doubled press would speak
LINK_GRACE_SECONDS = 1.0  # for a glove that wakes as signing starts

Step = tuple[State, list[Effect]]


def step(state: State, event: object, now: float) -> Step:
    rule = RULES.get((state.phase, event if isinstance(event, Control) else type(event)))
    if rule is None or getattr(event, "turn", state.turn) != state.turn:
        return state, []
    return rule(state, event, now)


def _enter(state: State, phase: Phase, now: float, notice: str = "") -> State:
    return replace(state, phase=phase, since=now, notice=notice, offer=None)


def _begin(state: State, control: Control, now: float) -> Step:
    signing = replace(_enter(state, Phase.SIGNING, now), turn=state.turn + 1)
    return signing, [BeginTake(signing.turn, again=control is Control.RESTART), report("signing")]


def _begin_unless_doubled(state: State, control: Control, now: float) -> Step:
    return (state, []) if now - state.pressed_at < DOUBLE_PRESS_SECONDS else _begin(state, control, now)


def _finish(state: State, _: Control, now: float) -> Step:
    if not state.link.up:
        return _abandon(state, f"No glove: {state.link.reason}", now)
    return replace(_enter(state, Phase.DECODING, now), pressed_at=now), [FinishTake()]


def _abandon(state: State, reason: str, now: float) -> Step:
    return _enter(state, Phase.READY, now, reason), [DropTake(), report("error", message=reason), report("ready")]


def _break(state: State, cause: str, now: float) -> Step:
    """The wearer may not be looking, so the screen waits for the stop press that is still to come."""
    notice = f"That take was lost: {cause}"
    return _enter(state, Phase.BROKEN, now, notice), [DropTake(), report("error", message=notice)]


def _end_broken(state: State, _: Control, now: float) -> Step:
    return _enter(state, Phase.READY, now, f"{state.notice}. Press to sign it again"), [report("ready")]


def _take_failed(state: State, failed: TakeFailed, now: float) -> Step:
    return (_break if state.phase is Phase.SIGNING else _abandon)(state, failed.reason, now)


def _watch_signing(state: State, _: Tick, now: float) -> Step:
    if now - state.since > MAX_SIGNING_SECONDS:
        return _abandon(state, f"No stop press in {MAX_SIGNING_SECONDS} seconds, so that take was dropped", now)
    if not state.link.up and now - state.since > LINK_GRACE_SECONDS:
        return _break(state, state.link.reason, now)
    return state, []


def _cancel(state: State, _: Control, now: float) -> Step:
    return _enter(state, Phase.READY, now), [DropTake(), report("ready")]


def _list(state: State, ranked: Ranked, now: float) -> Step:
    phrases, rejected = ranked.translation.phrases, ranked.translation.rejected
    if not phrases:
        return _abandon(state, "The take was empty or too short. Press, sign, then press again", now)
    rows = (None, *phrases) if rejected else (*phrases, None)
    choosing = _enter(state, Phase.CHOOSING, now)
    choosing = replace(choosing, signs=ranked.translation.signs, rows=rows, highlighted=0, rejected=rejected)
    return choosing, [report("choices", phrases=list(phrases), rejected=rejected), Prepare(phrases[0])]


def _move(state: State, control: Control, now: float) -> Step:
    highlighted = (state.highlighted + (1 if control is Control.NEXT else -1)) % len(state.rows)
    text = state.rows[highlighted]
    return replace(state, highlighted=highlighted), [report("highlight", text=text), *([Prepare(text)] if text else [])]


def _choose(state: State, control: Control, now: float) -> Step:
    text = state.rows[state.highlighted]
    if not text:
        return _cancel(state, control, now)
    speaking, effects = _repeat(replace(state, text=text), control, now)
    return speaking, [*effects, Confirm(text)]


def _repeat(state: State, _: Control, now: float) -> Step:
    if not state.text:
        return state, []
    speaking = replace(_enter(state, Phase.SPEAKING, now), turn=state.turn + 1, speech_seconds=None)
    return speaking, [Say(speaking.turn, state.text)]


def _offer(state: State, control: Control, now: float) -> Step:
    ring = (None, *state.offers)
    offer = ring[(ring.index(state.offer) + (1 if control is Control.NEXT else -1)) % len(ring)]
    return replace(state, offer=offer), []


def _take_offer(state: State, control: Control, now: float) -> Step:
    if state.offer == CHECK_FIT:
        return replace(state, offer=None), [CheckFit()]
    meant = {SAY_AGAIN: Control.REPEAT, START_AGAIN: Control.RESTART, QUIT: Control.QUIT}.get(state.offer or "")
    return step(state, meant, now) if meant else (state, [])


def _only_button(state: State, _: Control, now: float) -> Step:
    """It selects whatever is highlighted, stops speech, and otherwise starts or stops signing."""
    if now - state.pressed_at < ONE_BUTTON_SECONDS:
        return replace(state, pressed_at=now), []
    if state.offer or state.phase is Phase.CHOOSING:
        return step(replace(state, pressed_at=now), Control.SELECT, now)
    return step(state, Control.STOP if state.phase in (Phase.SPEAKING, Phase.UNSPOKEN) else Control.PRESS, now)


def _end(state: State, _: Control, now: float) -> Step:
    return _enter(state, Phase.ENDED, now), []


def _sound_started(state: State, started: SpeechStarted, now: float) -> Step:
    return replace(state, since=now, speech_seconds=started.seconds), [report("speaking", text=state.text)]


def _sound_ended(state: State, _: SpeechEnded, now: float) -> Step:
    return replace(_enter(state, Phase.READY, now), outcome="Said"), [report("spoken"), report("ready")]


def _sound_failed(state: State, failed: SpeechFailed, now: float) -> Step:
    unspoken = replace(_enter(state, Phase.UNSPOKEN, now, failed.reason), outcome="Not spoken")
    return unspoken, [report("speech_failed", text=state.text, message=failed.reason)]


def _interrupt(state: State, control: Control, now: float) -> Step:
    ready = replace(_enter(state, Phase.READY, now), outcome="Stopped")
    after, effects = _begin(ready, control, now) if control is Control.PRESS else (ready, [report("ready")])
    return after, [Hush(), report("interrupted", text=state.text), *effects]


def _link_changed(state: State, link: LinkChanged, now: float) -> Step:
    state = replace(state, link=link)
    return _break(state, link.reason, now) if state.phase is Phase.SIGNING and not link.up else (state, [])


def _voice_changed(state: State, voice: VoiceChanged, now: float) -> Step:
    return replace(state, voice=voice), [report("voice", name=voice.name, note=voice.note)] if voice.ready else []


RULES: dict[tuple[Phase, Control | type], Callable[[State, Any, float], Step]] = {
    (Phase.READY, Control.PRESS): _begin,
    (Phase.READY, Control.RESTART): _begin,
    (Phase.READY, Control.REPEAT): _repeat,
    (Phase.READY, Control.STOP): _cancel,
    (Phase.SIGNING, Control.PRESS): _finish,
    (Phase.SIGNING, Control.RESTART): _begin,
    (Phase.SIGNING, Control.STOP): _cancel,
    (Phase.SIGNING, Tick): _watch_signing,
    (Phase.SIGNING, TakeFailed): _take_failed,
    (Phase.BROKEN, Control.PRESS): _end_broken,
    (Phase.BROKEN, Control.RESTART): _begin,
    (Phase.BROKEN, Control.STOP): _cancel,
    (Phase.DECODING, Control.RESTART): _begin,
    (Phase.DECODING, Control.STOP): _cancel,
    (Phase.DECODING, Ranked): _list,
    (Phase.DECODING, TakeFailed): _take_failed,
    (Phase.CHOOSING, Control.PRESS): _begin_unless_doubled,
    (Phase.CHOOSING, Control.RESTART): _begin,
    (Phase.CHOOSING, Control.NEXT): _move,
    (Phase.CHOOSING, Control.PREVIOUS): _move,
    (Phase.CHOOSING, Control.SELECT): _choose,
    (Phase.CHOOSING, Control.STOP): _cancel,
    (Phase.SPEAKING, Control.PRESS): _interrupt,
    (Phase.SPEAKING, Control.RESTART): _interrupt,
    (Phase.SPEAKING, Control.STOP): _interrupt,
    (Phase.SPEAKING, Control.REPEAT): _repeat,
    (Phase.SPEAKING, SpeechStarted): _sound_started,
    (Phase.SPEAKING, SpeechEnded): _sound_ended,
    (Phase.SPEAKING, SpeechFailed): _sound_failed,
    (Phase.UNSPOKEN, Control.PRESS): _begin,
    (Phase.UNSPOKEN, Control.RESTART): _begin,
    (Phase.UNSPOKEN, Control.STOP): _cancel,
    (Phase.UNSPOKEN, Control.REPEAT): _repeat,
    **{
        (phase, control): rule
        for phase in (Phase.READY, Phase.SIGNING, Phase.UNSPOKEN)
        for control, rule in {Control.NEXT: _offer, Control.PREVIOUS: _offer, Control.SELECT: _take_offer}.items()
    },
    **{(phase, Control.BUTTON): _only_button for phase in Phase},
    **{(phase, Control.QUIT): _end for phase in Phase},
    **{(phase, LinkChanged): _link_changed for phase in Phase},
    **{(phase, VoiceChanged): _voice_changed for phase in Phase},
}
