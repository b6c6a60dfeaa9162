"""Putting a menu on the screen."""

from dataclasses import replace
from itertools import islice

from phrasebook.translator import LISTED
from ui.conversation.events import Effect, Prepare
from ui.conversation.menu import Menu, Pick
from ui.conversation.state import State, Step
from ui.rig.front import Report, report


def showing(state: State, menu: Menu, said: Report | None = None) -> Step:
    """On top of the state's menus."""
    said = said or report("menu", title=menu.title, rows=[row.label for row in menu.rows], highlighted=menu.highlighted)
    return replace(state, menus=(*state.menus, menu)), [said, *preparing(menu)]


def preparing(menu: Menu) -> list[Effect]:
    """The phrases from the highlight on, so that the one chosen starts at once."""
    ahead = (row.does for row in menu.rows[menu.highlighted :])
    texts = tuple(islice((does.text for does in ahead if isinstance(does, Pick) and not does.slot), LISTED))
    return [Prepare(texts)] if texts else []
