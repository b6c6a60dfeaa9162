"""When the wearer passes over the list and finds their phrase another way, it can be learned from their take."""

from dataclasses import replace

from device.controls.bindings import Control
from phrasebook.book import Phrase
from phrasebook.slots import Draft
from ui.conversation.events import BeginTake, Confirm, DropTake, Effect, Ranked, Tick
from ui.conversation.learning import Learn, LearningDone, SignsChanged, Unlearn
from ui.conversation.menu import Open
from ui.conversation.menus.learning import offer
from ui.conversation.messages import Typed, report
from ui.conversation.rules.choosing import open_menu
from ui.conversation.state import Phase, State, Step

OFFER_SECONDS = 20  # it covers the ready screen, where the partner's answer is
SAYING = Phase.SPEAKING, Phase.UNSPOKEN


def gives_way(state: State, event: object, now: float) -> bool:
    """Whether the offer to learn is open and should close, because the wearer has gone on with the conversation."""
    opened_by = state.menus[-1].opened_by if state.menus else None
    if not opened_by or opened_by.build is not offer:
        return False
    left_alone = isinstance(event, Tick) and not state.menus[-1].highlighted and now - state.since > OFFER_SECONDS
    return left_alone or event is Control.REPEAT or isinstance(event, Typed)


def following(before: State, event: object, step: Step, now: float) -> Step:
    """Adds to another rule's step: it holds the last take, offers to learn from it, or lets it go."""
    state, effects = step
    if not state.world.can_learn:
        return step
    if isinstance(event, Ranked) and state.phase is Phase.CHOOSING and not state.spelling:
        return _holding(state, event.translation.heard), effects
    if state.learning.heard is None:
        return step
    if state.phase is Phase.READY and (meant := _meant(before, event, state)):
        # A late press of an only button was meant to stop the speech, and must not agree to anything.
        choosing = replace(state.entering(Phase.CHOOSING, now), pressed_at=now)
        offering, shown = open_menu(choosing, Open(offer, meant))
        if len(offering.menus[-1].rows) > 1:
            return offering, [*(each for each in effects if each != DropTake()), *shown]
    if any(isinstance(each, Learn) for each in effects):
        return replace(_holding(state, None), news="Learning it"), [*effects, report("ready")]
    if any(map(_ends_the_take, effects)):
        return _holding(state, None), effects
    return (_holding(state, None), [*effects, DropTake()]) if state.phase is Phase.READY else step


def done(state: State, event: LearningDone, now: float) -> Step:
    asked, undid = event.asked, isinstance(event.asked, Unlearn)
    if event.problem:
        notice = f"{'Not undone' if undid else 'Not learned'}. {event.problem}"
        return replace(state, notice=notice), [report("error", message=notice)]
    shown = Draft.of(asked.text).shown
    waiting = [text for text in state.preferences.to_teach if undid or text != asked.text]
    state = replace(
        state,
        learning=replace(state.learning, undoable="" if undid else asked.text),
        preferences=state.preferences.changed(to_teach=waiting),
    )
    if state.phase is Phase.READY:
        state = replace(state, news=f"Undone: {shown}" if undid else f"Learned: {shown}")
    return state, [report("unlearned" if undid else "learned", text=asked.text)]


def signs_changed(state: State, changed: SignsChanged, now: float) -> Step:
    return replace(state, world=replace(state.world, **vars(changed))), []


def _meant(before: State, event: object, state: State) -> tuple[Phrase, Draft, str] | None:
    """The phrase that was just said whole, shown, or saved to teach, and a line that says so."""
    if saved := [text for text in state.preferences.to_teach if text not in before.preferences.to_teach]:
        return Phrase(saved[0], ()), Draft.typed(saved[0]), saved[0]
    if before.phase not in SAYING or (before.phase is Phase.SPEAKING and isinstance(event, Control)):
        return None
    pick = state.said[0]
    return pick.phrase or Phrase(pick.shown, ()), pick.draft, f"{state.outcome}: {pick.shown}"


def _ends_the_take(effect: Effect) -> bool:
    return isinstance(effect, Confirm | DropTake) or (isinstance(effect, BeginTake) and not effect.spelling)


def _holding(state: State, heard: tuple[str, ...] | None) -> State:
    return replace(state, learning=replace(state.learning, heard=heard))
