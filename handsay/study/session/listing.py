"""Makes a wizard's answer look like a recognizer's list, with the errors that the condition asks for."""

import random

from handsay.study.console_state import ConsoleState
from handsay.study.plan import Condition
from phrasebook.translator import LISTED, Translation


def as_if_recognised(
    meant: str, shadow: Translation | None, condition: Condition, console_state: ConsoleState, rng: random.Random
) -> tuple[Translation, str]:
    """Returns the list, and the error that was put into it: "lower", "missing" or ""."""
    finder, guesses = console_state.finder, shadow.phrases if shadow and condition.source == "approve" else ()
    if not meant:
        by_chance = guesses or finder.neighbours(rng.choice(console_state.book.phrases).text, LISTED)
        return Translation((), tuple(by_chance), rejected=True), ""
    others = list(guesses[1:]) if guesses[:1] == (meant,) else finder.neighbours(meant, LISTED)
    draw, error = rng.random(), ""
    if others and draw < condition.lower + condition.missing:
        error = "lower" if draw < condition.lower else "missing"
    if error != "missing":
        others.insert(rng.randint(1, min(len(others), LISTED - 1)) if error else 0, meant)
    return Translation((), tuple(others[:LISTED]), rejected=False), error
