"""Reading the conversation again, showing it to the partner, and exporting its notes."""

from ui.conversation.events import ExportNotes, SwitchCaptions, SwitchPartnerView
from ui.conversation.menu import BACK, Back, Do, Menu, Open, Row
from ui.conversation.state import State


def captions_row(state: State) -> Row:
    on = state.talk.is_captioning
    return Row("Turn captions off" if on else "Turn captions on", Do(SwitchCaptions(not on)))


def sharing(state: State) -> Menu:
    rows = [
        Row("Read all", Open(conversation)),
        Row("Show my last phrase in big text", Open(big_text)) if state.said and state.world.has_window else None,
        _partner_row(state) if state.world.has_window else None,
        Row("Export notes", Open(exporting)) if state.world.kept_notes is not None else None,
    ]
    return Menu.of("CONVERSATION", *rows)


def conversation(state: State) -> Menu:
    """A row for each passage, so that the dial scrolls it. Selecting one only closes it."""
    lines = state.talk.lines
    rows = [Row(lines[line].text[start:end], Back()) for line, start, end in state.talk.passages]
    return Menu("READ ALL", (BACK, *rows), "" if rows else "Nothing has been said yet", highlighted=len(rows))


def big_text(state: State) -> Menu:
    return Menu.of("BIG TEXT", _partner_row(state), heading=state.text)


def exporting(state: State) -> Menu:
    rows = [Row(kept.label, Do(ExportNotes(kept.name))) for kept in state.world.kept_notes or ()]
    heading = (
        "Choose notes to save in your Documents folder" if rows else 'You have no notes. Choose "Keep notes" first.'
    )
    return Menu.of("EXPORT NOTES", *rows, heading=heading)


def is_reading(menu: Menu) -> bool:
    return bool(menu.opened_by and menu.opened_by.build is conversation)


def is_big_text(menu: Menu) -> bool:
    return bool(menu.opened_by and menu.opened_by.build is big_text)


def _partner_row(state: State) -> Row:
    is_open = state.talk.partner_view
    return Row("Close their window" if is_open else "Open a window for their reply", Do(SwitchPartnerView(not is_open)))
