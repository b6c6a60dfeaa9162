"""Puts a conversation together on a rig, from the profile."""

from contextlib import suppress

from calibration.store import TakeStore
from phrasebook.book import Phrasebook
from phrasebook.translator import Translator
from recognizer.confirmed import Confirmed
from recognizer.model import Model
from recognizer.wearing import Wearing
from ui.cli import inputs, wiring
from ui.conversation.loop import Conversation, Fitting
from ui.hud.screens import Hints
from ui.rig.dialogue import Dialogue, Left
from ui.rig.front import STAND_INS
from ui.rig.rig import Rig
from ui.staging import PhrasePicker
from ui.teaching.calibrating import calibrate, latest_poses
from ui.teaching.sitting import next_lesson


def converse(
    rig: Rig,
    model: Model,
    book: Phrasebook,
    voice: str,
    simulated: bool,
    headless: bool,
    own_model: bool = True,
    trying_out: bool = False,
) -> None:
    taught = book.taught(model.signs).phrases
    progress = ""
    if len(taught) < len(book.phrases):
        lesson = next_lesson(book, TakeStore(inputs.profile().takes)) if model.trained_on.own_takes_only else None
        progress = f"{len(taught)} of {len(book.phrases)} phrases taught."
        progress += f" The next lesson unlocks {len(lesson.unlocks)} more." if lesson and lesson.unlocks else ""
    translator = Translator(model, book)
    longest = max(taught[:20], key=lambda phrase: len(phrase.patterns[0]))
    to_try = " ".join(longest.patterns[0]) if trying_out else ""
    picker = PhrasePicker(taught, advancing=headless) if simulated else None
    Conversation(
        rig, translator, voice, _fitting(rig, model, own_model, headless), Hints("", to_try, progress), picker
    ).run()


def _fitting(rig: Rig, model: Model, own_model: bool, headless: bool) -> Fitting:
    """With a window, a glove that has presumably been off since its last check is checked first."""
    # Only the wearer's own signing, on their own model, is worth remembering.
    memory = Confirmed(model, inputs.profile().habits) if own_model and rig.status.label not in STAND_INS else None
    known = memory.habits if memory else None
    if not model.poses:
        return Fitting(Wearing(model, known=known), memory)
    store = TakeStore(inputs.profile().takes)

    def check(dialogue: Dialogue) -> Wearing | None:
        done = calibrate(dialogue, store, wiring.wearer(rig.status.label), check_only=True)
        return Wearing(model, done.poses, known) if done else None

    poses, recent = latest_poses(store)
    wearing = None
    if not recent and not headless:
        with suppress(Left):
            wearing = check(Dialogue(rig))
    return Fitting(wearing or Wearing(model, poses, known), memory, check)
