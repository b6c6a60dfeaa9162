"""Changing one letter of a spelled word, or one digit of a signed number."""

from collections.abc import Callable

from ui.conversation.menu import Open, Row


def place_rows(text: str, opening: Callable[[int], Open]) -> list[Row]:
    """A row for each place in the text, and one for adding to its end."""
    return [Row(marked(text, place), opening(place)) for place in range(len(text) + 1)]


def change_rows(text: str, place: int, alphabet: str, opening: Callable[[str], Open]) -> list[Row]:
    """A row for each change at that place. `opening` is given the changed text."""
    before, letter, after = text[:place], text[place : place + 1], text[place + 1 :]
    changes = {"Delete it": before + after, "Double it": before + 2 * letter + after} if letter else {}
    changes |= {other: before + other + after for other in alphabet}
    return [Row(label, opening(changed)) for label, changed in changes.items() if changed]


def marked(text: str, place: int) -> str:
    return f"{text[:place]} [{text[place : place + 1] or ' '}] {text[place + 1 :]}".strip()
