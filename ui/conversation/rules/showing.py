"""Putting a menu on the screen."""

from dataclasses import replace
from itertools import islice

from phrasebook.translator import LISTED
from ui.conversation.events import Effect, Prepare
from ui.conversation.menu import Menu, Pick
from ui.conversation.messages import Report, report
from ui.conversation.state import State, Step


def showing(state: State, menu: Menu, said: Report | None = None) -> Step:
    """Opens it over the state's other menus."""
    said = said or report(
        "menu", title=menu.title, rows=[row.reported for row in menu.rows], highlighted=menu.highlighted
    )
    return replace(state, menus=(*state.menus, menu)), [said, *preparing(state, menu)]


def preparing(state: State, menu: Menu) -> list[Effect]:
    """Has the voice prepare the phrases from the highlight on, so that the chosen one starts at once."""
    ahead = (row.does for row in menu.rows[menu.highlighted :])
    picks = islice((does for does in ahead if isinstance(does, Pick) and not does.slot), LISTED)
    utterances = tuple(pick.words(state.preferences.say_as) for pick in picks)
    return [Prepare(utterances)] if utterances else []
