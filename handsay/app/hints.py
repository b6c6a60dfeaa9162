"""What the ready screen says about a wearer's signs. `taught` is the part of the book that the model can read."""

from calibration.recovery import Recovery
from phrasebook.book import Phrasebook
from phrasebook.reach import signable
from recognizer.base.model import BaseModel
from recognizer.models import AnyModel, without_predicted
from ui.live.picker import OPENING
from ui.teaching.session import next_lesson


def signs_to_try(taught: Phrasebook) -> str:
    """For a newcomer's first take: the usual opening question, or else the longest phrase near the book's top."""
    ways = sorted((phrase.patterns[0] for phrase in taught.phrases[:20]), key=len)
    opening = [phrase.patterns[0] for phrase in taught.phrases if phrase.text == OPENING]
    return " ".join((opening or ways)[-1]) if ways else ""


def progress_note(files: Recovery, model: AnyModel | None, book: Phrasebook, taught: Phrasebook) -> str:
    """Empty once the whole book can be signed."""
    if not model or len(taught.taught(without_predicted(model)).phrases) == len(book.phrases):
        return ""
    if isinstance(model, BaseModel):
        count = len(signable(book, model).phrases)
        return f"{count} of {len(book.phrases)} phrases can be signed." if count < len(book.phrases) else ""
    if model.borrowed:
        count = len(book.taught(model.taught_signs).phrases)
        return f"{count} of {len(book.phrases)} phrases taught. I guess at {len(taught.phrases) - count} more."
    own_only, store = model.trained_on.own_takes_only, files.profile.store
    lesson = files.from_takes(lambda: next_lesson(book, store)) if own_only else None
    unlocks = f" The next lesson unlocks {len(lesson.unlocks)} more." if lesson and lesson.unlocks else ""
    return f"{len(taught.phrases)} of {len(book.phrases)} phrases taught.{unlocks}"
