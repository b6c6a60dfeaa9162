"""Teaching, the wearer's details, and their sensors and controls."""

from collections.abc import Mapping, Sequence

from phrasebook.typed_values import typed_values
from ui.conversation.errands import Errand, Task
from ui.conversation.events import CheckFit
from ui.conversation.menu import Change, Do, Menu, Open, Row
from ui.conversation.menus.keyboard import keyboard
from ui.conversation.state import State

DETAILS = {"my_name": "Name", "my_phone": "Phone", "my_email": "Email", "my_budget": "Budget"}
CHECK_FIT = Row("Check the glove's fit", Do(CheckFit()))
TEACHING = {
    Task.LESSONS: "Next lesson",
    Task.CHECK_SIGNS: "Check a few signs",
    Task.TEACH_LETTERS: "The letters A to Z",
    Task.TEACH_NUMBERS: "Numbers",
}
EQUIPMENT = {
    Task.SEE_SENSORS: "See the sensors",
    Task.CHOOSE_CAMERA: "Set up a camera",
    Task.CHOOSE_GLOVE: "Set up a glove",
    Task.CHOOSE_HAND: "Left or right hand",
    Task.BIND_CONTROLS: "Set up my buttons",
    Task.UNBIND_CONTROLS: "Forget my buttons",
}


def personal_rows(state: State) -> list[Row | None]:
    """For the main menu."""
    if not (tasks := state.world.tasks):
        return []
    return [
        Row("Teach", Open(teaching)) if Task.TEACH_PHRASE in tasks else None,
        Row("My details", Open(details)),
        Row("Camera, glove, buttons", Open(equipment)),
    ]


def teaching(state: State) -> Menu:
    saved = [Row(f"Saved: {text}", Do(Errand(Task.TEACH_PHRASE, text))) for text in state.preferences.to_teach]
    own = Row("A new phrase", Open(phrase_to_teach)), Row("One sign, my way", Open(sign_to_teach))
    return Menu.of("TEACH", *own, *_errands(state, TEACHING), *saved)


def phrase_to_teach(state: State) -> Menu:
    rows = [Row("Teach it now", Do(Errand(Task.TEACH_PHRASE, text)))] if (text := state.tidy_entry) else []
    return keyboard(state, "NEW PHRASE", *rows, hint="Type the phrase in English", english=True)


def sign_to_teach(state: State) -> Menu:
    """Offers the book's signs that begin with the typed letters, and then those letters as a new sign."""
    name = "-".join(state.entry.upper().split())
    names = dict.fromkeys(
        [*sorted(sign for sign in state.book.signs if sign.startswith(name))[:3], name] if name else []
    )
    rows = (Row(f"Teach {each}", Do(Errand(Task.TEACH_SIGN, each))) for each in names)
    return keyboard(state, "ONE SIGN", *rows, hint="Type its name, such as RENT")


def equipment(state: State) -> Menu:
    return Menu.of("SET UP", CHECK_FIT if state.world.can_check_fit else None, *_errands(state, EQUIPMENT))


def details(state: State) -> Menu:
    now = state.preferences
    saved = {slot: now.details.get(slot, "") for slot in DETAILS}
    rows = [Row(f"{DETAILS[slot]}: {text or 'none'}", Open(detail, (slot,), text=text)) for slot, text in saved.items()]
    if name := saved["my_name"]:
        rows.append(Row("How to say my name", Open(sound_of, (name,), text=now.say_as.get(name, ""))))
    return Menu.of("MY DETAILS", *rows, Row("Names and streets", Open(own_words)))


def detail(state: State, slot: str) -> Menu:
    text = state.tidy_entry
    value = next(iter(typed_values(slot, text, state.world.today)), "" if slot == "my_budget" else text)
    row = Row(f"Save {value}" if text else "Leave it empty", _amending(details={slot: value}))
    hint = "Dollars a month, such as 1400" if slot == "my_budget" else f"Type your {DETAILS[slot].lower()}"
    return keyboard(state, DETAILS[slot].upper(), row if value or not text else None, hint=hint)


def sound_of(state: State, name: str) -> Menu:
    text = state.tidy_entry
    row = Row(f"Say it as {text}" if text else "Say it as it is written", _amending(say_as={name: text}))
    return keyboard(state, "MY NAME", row, hint="Spell it as it sounds")


def own_words(state: State) -> Menu:
    rows = (Row(word, Open(own_word, (word,))) for word in state.preferences.words)
    return Menu.of(
        "MY WORDS", Row("Add one", Open(new_word)), *rows, heading="I suggest these words when you type or spell"
    )


def own_word(state: State, word: str) -> Menu:
    return Menu.of("MY WORDS", Row("Forget it", _amending(unwanted=[word])), heading=word)


def new_word(state: State) -> Menu:
    text = state.tidy_entry
    saving = Row(f"Save {text}", _amending(words=[text])) if text else None
    return keyboard(state, "MY WORDS", saving, hint="Type a name or a street")


def _amending(
    details: Mapping[str, str] | None = None,
    words: Sequence[str] = (),
    unwanted: Sequence[str] = (),
    say_as: Mapping[str, str] | None = None,
) -> Change:
    return Change(lambda now: now.amended(details or {}, words, unwanted, say_as or {}, None, None), goes_back=True)


def _errands(state: State, labels: dict[Task, str]) -> list[Row]:
    return [Row(label, Do(Errand(task))) for task, label in labels.items() if task in state.world.tasks]
