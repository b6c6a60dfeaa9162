"""The conversation's rules: events in, effects out. An event that has no rule in the current phase changes nothing."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from device.captions.events import Caption, CaptionsChanged
from device.controls.bindings import Control
from device.source import LinkChanged
from device.speech.events import OutputChanged, SpeechEnded, SpeechFailed, SpeechStarted, VoiceChanged
from phrasebook.slots import Draft
from ui.conversation.entry import Edit, PutCursor
from ui.conversation.events import DayChanged, DetailsChanged, NotesExported, NotesListed, Ranked, TakeFailed, Tick
from ui.conversation.learning import LearningDone, SignsChanged
from ui.conversation.menu import Menu, Open, Pick
from ui.conversation.menus import browsing
from ui.conversation.menus.talking import big_text, conversation
from ui.conversation.messages import PartnerViewChanged, Replied, Typed, report
from ui.conversation.pointing import Pointed, Scrolled
from ui.conversation.rules import choosing, learning, signing, speaking, talking
from ui.conversation.state import MENU, QUICK_PHRASES, READ_ALL, SAY_AGAIN, SHOW_BIG, START_AGAIN, Phase, State, Step

ONE_BUTTON_SECONDS = 0.7  # longer than a double press, since here one would speak
OFFERED_MENUS: dict[str, Callable[..., Menu]] = {
    QUICK_PHRASES: browsing.quick,
    MENU: browsing.main,
    READ_ALL: conversation,
    SHOW_BIG: big_text,
}


def step(state: State, event: object, now: float) -> Step:
    if learning.gives_way(state, event, now):
        closed, closing = step(state, Control.STOP, now)
        after, effects = step(closed, event, now)
        return after, [*closing, *effects]
    after, effects = learning.following(state, event, _by_rule(state, event, now), now)
    if isinstance(event, SpeechEnded) and state.entry and after.phase is not state.phase:
        after, typing = step(after, Typed(state.entry), now)
        effects = [*effects, *typing]
    return after, effects


def _by_rule(state: State, event: object, now: float) -> Step:
    rule = RULES.get((state.phase, event if isinstance(event, Control) else type(event)))
    if rule is None or getattr(event, "turn", state.turn) != state.turn:
        return state, []
    return rule(state, event, now)


def _offer(state: State, control: Control, now: float) -> Step:
    ring = (None, *state.offers)
    offer = ring[(ring.index(state.offer) + (1 if control is Control.NEXT else -1)) % len(ring)]
    return replace(state, offer=offer), [report("highlight", text=offer)]


def _point_at_offer(state: State, pointed: Pointed, now: float) -> Step:
    is_there = pointed.label in state.offers[pointed.place : pointed.place + 1]
    return _take_offer(replace(state, offer=pointed.label), Control.SELECT, now) if is_there else (state, [])


def _take_offer(state: State, _: Control, now: float) -> Step:
    if not state.offer and state.world.has_window and now - state.since > ONE_BUTTON_SECONDS:
        # A window highlights the button for a plain press, so selecting must do what that button does.
        return _by_rule(state, Control.STOP if state.phase is Phase.UNSPOKEN else Control.PRESS, now)
    if menu := OFFERED_MENUS.get(state.offer or ""):
        return choosing.open_menu(state.entering(Phase.CHOOSING, now), Open(menu))
    if state.offer == state.talk.phrase_to_offer:
        return speaking.say(state, Pick(Draft.typed(state.offer)), now)
    meant = {SAY_AGAIN: Control.REPEAT, START_AGAIN: Control.RESTART}.get(state.offer or "")
    return _by_rule(state, meant, now) if meant else (state, [])


def _only_button(state: State, _: Control, now: float) -> Step:
    """It selects whatever is highlighted, stops speech, and otherwise starts or stops signing."""
    doubled, state = now - state.pressed_at < ONE_BUTTON_SECONDS, replace(state, pressed_at=now)
    if doubled:
        return state, []
    if state.offer or state.phase is Phase.CHOOSING:
        return _by_rule(state, Control.SELECT, now)
    return _by_rule(state, Control.STOP if state.phase in (Phase.SPEAKING, Phase.UNSPOKEN) else Control.PRESS, now)


def _new_day(state: State, changed: DayChanged, now: float) -> Step:
    return replace(state, world=replace(state.world, today=changed.today)), []


def _new_details(state: State, changed: DetailsChanged, now: float) -> Step:
    """Takes only the details, so that a setting that was just changed on the HUD is not undone."""
    saved = {name: getattr(changed.saved, name) for name in ("details", "words", "say_as")}
    return replace(state, preferences=state.preferences.changed(**saved)), []


def _end(state: State, _: Control, now: float) -> Step:
    return talking.settling(state.entering(Phase.ENDED, now))


Rule = Callable[[State, Any, float], Step]
OFFERS: dict[Control | type, Rule] = {
    Control.NEXT: _offer,
    Control.PREVIOUS: _offer,
    Control.SELECT: _take_offer,
    Pointed: _point_at_offer,
}
AT_REST: dict[Control | type, Rule] = {
    **OFFERS,
    Control.PRESS: signing.begin,
    Control.RESTART: signing.begin,
    Control.SPELL: signing.spell_alone,
    Control.REPEAT: choosing.repeat,
    Control.STOP: signing.cancel,
    Typed: choosing.type_on,
}
IN_A_TAKE: dict[Control | type, Rule] = {Control.RESTART: signing.begin, Control.STOP: signing.cancel}
ALWAYS: dict[Control | type, Rule] = {
    Control.BUTTON: _only_button,
    Control.QUIT: _end,
    LinkChanged: signing.link_changed,
    VoiceChanged: speaking.voice_changed,
    OutputChanged: speaking.output_changed,
    Replied: talking.replied,
    Caption: talking.captioned,
    CaptionsChanged: talking.captions_changed,
    PartnerViewChanged: talking.partner_view_changed,
    NotesListed: talking.notes_listed,
    NotesExported: talking.notes_exported,
    DayChanged: _new_day,
    DetailsChanged: _new_details,
    SignsChanged: learning.signs_changed,
    LearningDone: learning.done,
}
BY_PHASE: dict[Phase, dict[Control | type, Rule]] = {
    Phase.READY: AT_REST,
    Phase.SIGNING: {
        **OFFERS,
        **IN_A_TAKE,
        Control.PRESS: signing.finish,
        Tick: signing.watch,
        Typed: choosing.type_on,
        TakeFailed: signing.take_failed,
    },
    Phase.BROKEN: {**IN_A_TAKE, Control.PRESS: signing.end_broken, Control.SELECT: signing.end_broken},
    Phase.DECODING: {**IN_A_TAKE, Ranked: signing.offer_list, TakeFailed: signing.take_failed},
    Phase.CHOOSING: {
        Control.PRESS: signing.begin_unless_doubled,
        Control.RESTART: signing.begin,
        Control.SPELL: signing.spell_alone,
        Control.NEXT: choosing.move,
        Control.PREVIOUS: choosing.move,
        Control.SELECT: choosing.select,
        Control.STOP: signing.cancel,
        Typed: choosing.typed,
        Edit: choosing.edit,
        PutCursor: choosing.edit,
        Pointed: choosing.point,
        Scrolled: choosing.scroll,
    },
    Phase.SPEAKING: {
        Control.PRESS: speaking.interrupt,
        Control.RESTART: speaking.interrupt,
        Control.STOP: speaking.interrupt,
        Control.REPEAT: choosing.repeat,
        Typed: choosing.type_ahead,
        SpeechStarted: speaking.started,
        SpeechEnded: speaking.ended,
        SpeechFailed: speaking.failed,
    },
    Phase.UNSPOKEN: AT_REST,
}
RULES = {(phase, event): rule for phase, rules in BY_PHASE.items() for event, rule in (ALWAYS | rules).items()}
