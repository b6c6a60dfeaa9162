"""The offer to learn a phrase from the take just made, and the row that takes it back."""

from phrasebook.book import Phrase
from phrasebook.slots import Draft
from phrasebook.ways import as_one_sign, likely_ways
from ui.conversation.learning import Learn, Unlearn
from ui.conversation.menu import Back, Do, Menu, Row
from ui.conversation.state import State

OFFERED_WAYS = 3


def offer(state: State, phrase: Phrase, said: Draft, heading: str) -> Menu:
    """The likeliest signs come first, so that one press learns them."""
    ways = likely_ways(phrase, said, state.learning.heard or (), state.world.signs)[:OFFERED_WAYS]
    rows = [Row(f"Learn it as {' '.join(way)}", Do(Learn(phrase.text, way, new_way=False))) for way in ways]
    if (whole := as_one_sign(phrase.text)) and whole not in ways:
        rows.append(Row("Learn it as one new sign", Do(Learn(phrase.text, whole, new_way=True))))
    return Menu(
        "LEARN IT?",
        (*rows, Row("No, do not keep it", Back())),
        heading=f"{heading}\nDid you sign this? I can learn your way.",
    )


def undo_row(state: State) -> Row | None:
    text = state.learning.undoable
    return Row(f"Undo learning: {Draft.of(text).shown}", Do(Unlearn(text))) if text else None
