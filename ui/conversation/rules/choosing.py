"""Moving through a menu, and selecting from it."""

from dataclasses import replace

from device.controls.bindings import Control
from phrasebook.book import COMMITS, MAX_TEXT_LENGTH
from ui.conversation.entry import Edit, Entry, PutCursor
from ui.conversation.events import Confirm, DropTake, Effect, Hush, Keep, Quit
from ui.conversation.menu import Back, Change, Do, Key, Menu, Open, Pick, Row, Spell, SwitchNotes
from ui.conversation.menus import filling
from ui.conversation.messages import Typed, report
from ui.conversation.pointing import Pointed, Scrolled
from ui.conversation.rules import signing, speaking
from ui.conversation.rules.showing import preparing, showing
from ui.conversation.state import Phase, State, Step
from ui.conversation.suggestions import Suggestion


def move(state: State, control: Control, now: float) -> Step:
    menu = state.menus[-1]
    return _reach(state, (menu.highlighted + (1 if control is Control.NEXT else -1)) % len(menu.rows))


def scroll(state: State, scrolled: Scrolled, now: float) -> Step:
    return _reach(state, min(scrolled.place, len(state.menus[-1].rows) - 1))


def point(state: State, pointed: Pointed, now: float) -> Step:
    *under, menu = state.menus
    if [row.label for row in menu.rows[pointed.place : pointed.place + 1]] != [pointed.label]:
        return state, []
    if isinstance(does := menu.rows[pointed.place].does, Suggestion):
        return _edited(state, does.taken(state.editor))
    return select(replace(state, menus=(*under, replace(menu, highlighted=pointed.place))), Control.SELECT, now)


def select(state: State, control: Control, now: float) -> Step:
    match does := state.menus[-1].row.does:
        case Pick():
            return _pick(state, does, now)
        case Open():
            return open_menu(state, does)
        case Back():
            return back(state, control, now)
        case Key(key):
            entry = state.editor.edited(key) if isinstance(key, Edit) else state.editor.typed(key, MAX_TEXT_LENGTH)
            return _edited(replace(state, at_keyboard=False), entry, state.menus[-1].row)
        case Suggestion():  # the highlight goes to a key, so that a doubled select does not speak
            key_row = next(row for row in state.menus[-1].rows if isinstance(row.does, Key))
            return _edited(state, does.taken(state.editor), key_row)
        case Spell(into):
            return signing.start(state, now, again=False, spelling=into)
        case Change(change, closes, goes_back):
            state = replace(state, preferences=change(state.preferences))
            if closes:
                return replace(state.entering(Phase.READY, now), news=closes), [Keep(change), report("ready")]
            return _rebuilt(replace(state, menus=state.menus[: len(state.menus) - goes_back]), Keep(change))
        case SwitchNotes(on):
            return _rebuilt(replace(state, keeping_notes=on))
        case Do(effect):  # in a window, quitting asks first
            ends = effect == Quit() and not state.world.has_window
            return state.entering(Phase.ENDED if ends else Phase.READY, now), [effect]


def back(state: State, control: Control, now: float) -> Step:
    if len(state.menus) == 1:
        return signing.cancel(state, control, now)
    # The row that led here stays highlighted. It opens a menu, so a doubled select cannot speak.
    *under, menu, _ = state.menus
    return showing(replace(state, menus=tuple(under), editor=menu.entry or Entry()), menu)


def typed(state: State, keys: Typed, now: float) -> Step:
    menu = state.menus[-1]
    if menu.typing:
        return _edited(replace(state, at_keyboard=True), state.editor.typed(keys.text, MAX_TEXT_LENGTH))
    return typed(open_menu(state, menu.typing_opens)[0], keys, now) if menu.typing_opens else (state, [])


def edit(state: State, change: Edit | PutCursor, now: float) -> Step:
    menu = state.menus[-1]
    if change is Edit.COMPLETE:
        first = next((row.does for row in menu.rows if isinstance(row.does, Suggestion)), None)
        return _edited(state, first.taken(state.editor)) if first else (state, [])
    return _edited(state, state.editor.edited(change)) if menu.typing else (state, [])


def type_on(state: State, keys: Typed, now: float) -> Step:
    """Typing with no menu open begins a typed phrase. While a word is being fingerspelled, it replaces that word."""
    spelling = state.spelling if state.phase is Phase.SIGNING else None
    if state.phase is Phase.SIGNING and not spelling:
        return state, []
    choosing = replace(state.entering(Phase.CHOOSING, now), at_keyboard=False)
    opened, shown = open_menu(choosing, Open(filling.type_anything, (spelling,)))
    after, effects = typed(opened, keys, now) if keys.text else (opened, shown)
    return after, [*[DropTake()] * bool(spelling), *effects]


def type_ahead(state: State, keys: Typed, now: float) -> Step:
    """Keeps what is typed during speech. The editor opens with it when the speech ends."""
    text = keys.text if state.entry else keys.text.lstrip()
    return replace(state, editor=state.editor.typed(text, MAX_TEXT_LENGTH)), []


def repeat(state: State, _: Control, now: float) -> Step:
    """A commitment is confirmed afresh each time."""
    if not state.said:
        return state, []
    last = replace(state.said[0], confirmed=False)
    if not (last.phrase and COMMITS in last.phrase.tags):
        return speaking.say(state, last, now)
    after, effects = open_menu(
        replace(state.entering(Phase.CHOOSING, now), turn=state.turn + 1), Open(filling.confirming, (last,))
    )
    return after, [Hush(), *effects] if state.phase is Phase.SPEAKING else effects


def open_menu(state: State, opening: Open) -> Step:
    state = replace(state, menus=state.menus[: len(state.menus) - opening.levels_back], editor=Entry.of(opening.text))
    return showing(state, _built(state, opening))


def _pick(state: State, pick: Pick, now: float) -> Step:
    learning: list[Effect] = [Confirm(pick.phrase.text)] if pick.phrase and len(state.menus) == 1 else []
    if pick.slot in filling.SPELLED_SLOTS and state.world.can_spell and state.link.up:
        after, effects = signing.start(state, now, again=False, spelling=pick)
    elif pick.slot:
        after, effects = open_menu(state, Open(filling.slot_values, (pick,)))
    elif pick.phrase and COMMITS in pick.phrase.tags and not pick.confirmed:
        after, effects = open_menu(state, Open(filling.confirming, (pick,)))
    else:
        after, effects = speaking.say(state, pick, now)
    return after, [*learning, *effects]


def _reach(state: State, place: int) -> Step:
    *under, menu = state.menus
    menu = replace(menu, highlighted=place)
    return replace(state, menus=(*under, menu)), [report("highlight", text=menu.row.reported), *preparing(state, menu)]


def _edited(state: State, entry: Entry, stay_on: Row | None = None) -> Step:
    """The dial stays on its key. After a real key, the highlight goes to the first thing to do with the text."""
    opening = state.menus[-1].opened_by
    assert opening
    state = replace(state, editor=entry, menus=state.menus[:-1])
    menu = _built(state, opening)
    first = 0 if isinstance(menu.rows[1].does, Key) else 1
    return showing(state, replace(menu, highlighted=menu.rows.index(stay_on) if stay_on else first))


def _rebuilt(state: State, *first: Effect) -> Step:
    """Builds every open menu again, since any of them may show what changed."""
    *under, top = (
        replace(_built(state, each.opened_by), highlighted=each.highlighted) if each.opened_by else each
        for each in state.menus
    )
    under = [replace(each, highlighted=min(each.highlighted, len(each.rows) - 1)) for each in under]
    # A list of phrases may have shifted under its highlight, which must not come to rest on one.
    under = [
        replace(each, highlighted=0) if each.opened_by and isinstance(each.row.does, Pick) else each for each in under
    ]
    after, effects = showing(replace(state, menus=tuple(under)), top)
    return after, [*first, *effects]


def _built(state: State, opening: Open) -> Menu:
    return replace(opening.build(state, *opening.arguments), opened_by=opening)
