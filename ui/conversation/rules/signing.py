"""From the start press to the ranked list."""

from dataclasses import replace

from device.controls.bindings import DOUBLE_PRESS_SECONDS, MAX_SIGNING_SECONDS, Control
from device.source import LinkChanged
from phrasebook.book import Phrase
from ui.conversation.events import TOO_SHORT, BeginTake, DropTake, FinishTake, Ranked, TakeFailed, Tick
from ui.conversation.menu import Menu, Open, Pick, Row
from ui.conversation.menus import browsing, filling, signed
from ui.conversation.messages import report
from ui.conversation.rules.showing import showing
from ui.conversation.state import Phase, State, Step

WAKING_SECONDS = 2.5  # for a silent glove, which may send only once it is moved
NONE_OF_THESE = Row("None of these", Open(browsing.main, (True,)))
FIND_IT = replace(NONE_OF_THESE, label="Find my phrase")


def begin(state: State, control: Control, now: float) -> Step:
    """A restart of a word being spelled is still spelling."""
    again = control is Control.RESTART
    return start(state, now, again, state.spelling if again and state.phase is not Phase.READY else None)


def begin_unless_doubled(state: State, control: Control, now: float) -> Step:
    just_listed = not state.menus[-1].opened_by and now - state.pressed_at < DOUBLE_PRESS_SECONDS
    return (state, []) if just_listed else begin(state, control, now)


def spell_alone(state: State, _: Control, now: float) -> Step:
    return start(state, now, again=False, spelling=filling.WORD_ALONE)


def start(state: State, now: float, again: bool, spelling: Pick | None) -> Step:
    if spelling and not state.world.can_spell:
        advice = "see Menu, Teach" if state.world.has_window else "run `handsay teach --alphabet`"
        return abandon(state, f"The letters A to Z have not been taught: {advice}", now)
    if not spelling and state.preferences.book not in state.world.signing_books and not state.world.can_learn:
        advice = "Type, or pick one from the menu" if state.world.has_window else "Turn the dial to pick one"
        return abandon(state, f"No phrase of this book can be signed yet. {advice}", now)
    signing = replace(state.entering(Phase.SIGNING, now), turn=state.turn + 1, spelling=spelling, at_keyboard=False)
    said = report("signing", spelling=True) if spelling else report("signing")
    return signing, [BeginTake(signing.turn, again, bool(spelling)), said]


def finish(state: State, _: Control, now: float) -> Step:
    if not state.link.up:
        return abandon(state, f"That take was lost: {state.link.reason}", now)
    return replace(state.entering(Phase.DECODING, now), pressed_at=now), [FinishTake()]


def cancel(state: State, _: object, now: float) -> Step:
    return replace(state.entering(Phase.READY, now), at_keyboard=False), [DropTake(), report("ready")]


def abandon(state: State, reason: str, now: float) -> Step:
    return state.entering(Phase.READY, now, reason), [DropTake(), report("error", message=reason), report("ready")]


def end_broken(state: State, _: Control, now: float) -> Step:
    return state.entering(Phase.READY, now, f"{state.notice}. Press to sign it again"), [report("ready")]


def take_failed(state: State, failed: TakeFailed, now: float) -> Step:
    return (_break if state.phase is Phase.SIGNING else abandon)(state, failed.reason, now)


def watch(state: State, _: Tick, now: float) -> Step:
    if now - state.since > MAX_SIGNING_SECONDS:
        return abandon(state, f"No stop press in {MAX_SIGNING_SECONDS} seconds, so that take was dropped", now)
    if not state.link.up and not _may_be_waking(state, now):
        return _break(state, state.link.reason, now)
    return state, []


def link_changed(state: State, link: LinkChanged, now: float) -> Step:
    state = replace(state, link=link)
    lost = state.phase is Phase.SIGNING and not link.up and not _may_be_waking(state, now)
    return _break(state, link.reason, now) if lost else (state, [])


def offer_list(state: State, ranked: Ranked, now: float) -> Step:
    result = ranked.translation
    if not state.spelling and state.preferences.book not in state.world.signing_books:
        menu = Menu("NOT SURE", (FIND_IT,), heading="No phrase is taught yet. Find yours, and I can learn it")
        return showing(state.entering(Phase.CHOOSING, now), menu, report("choices", phrases=[], rejected=True))
    if not (result.spelled if state.spelling else result.phrases):
        return abandon(state, TOO_SHORT, now)
    choosing = state.entering(Phase.CHOOSING, now)
    if state.spelling:
        return showing(choosing, filling.spelled(state, state.spelling, result.spelled[0]))
    by_text = {phrase.text: phrase for phrase in state.book.phrases}
    phrases = [by_text.get(text) or Phrase(text, ()) for text in result.phrases]  # a wizard may write one
    rows, mends = signed.rows_for(state, phrases, result)
    sure = Menu("CHOOSE", (*rows, *mends, NONE_OF_THESE))
    menu = Menu("NOT SURE", (NONE_OF_THESE, *rows, *mends)) if result.rejected else sure
    menu = replace(menu, typing_opens=Open(filling.type_anything))
    return showing(choosing, menu, report("choices", phrases=[row.label for row in rows], rejected=result.rejected))


def _may_be_waking(state: State, now: float) -> bool:
    """A silent glove gets a moment to start sending. If it stopped in mid-take, the recognizer finds the gap."""
    return state.link.silent and now - state.since < WAKING_SECONDS


def _break(state: State, cause: str, now: float) -> Step:
    """The wearer may not be looking, so the screen waits for the stop press that is still to come."""
    notice = f"That take was lost: {cause}"
    return state.entering(Phase.BROKEN, now, notice), [DropTake(), report("error", message=notice)]
