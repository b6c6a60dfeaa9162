"""Which of a book's phrases a model can be used to sign."""

from dataclasses import replace

from device.data.errors import HandsayError
from phrasebook.book import MAX_SIGNS, Phrasebook
from phrasebook.english import SMALL_WORDS, full_words
from phrasebook.gist import Gist
from phrasebook.renamed import as_taught
from recognizer.base.model import BaseModel
from recognizer.decoding import SPELLED_WORD
from recognizer.models import AnyModel, in_any_order

SAYABLE = 0.6  # of a phrase's meaning, which the model's signs must be able to carry


def signable(book: Phrasebook, model: AnyModel) -> Phrasebook:
    """The phrases with a way that the model knows, and those that it can reach by meaning.

    A glove's model knows only the signs that it was taught for the book. So where a phrase lists ways of signing, that
    model keeps the ways that it knows, and does not reach the phrase by meaning.
    """
    book = as_taught(book, model)
    taught = {phrase.text: phrase for phrase in book.taught(model.signs).phrases}
    is_base = isinstance(model, BaseModel)
    others = [each for each in book.phrases if each.text not in taught and (is_base or not each.patterns)]
    shares = Gist(others).sayable(model.signs) if others else ()
    meant = {phrase.text for phrase, share in zip(others, shares, strict=True) if share >= SAYABLE}
    kept = (each for each in book.phrases if each.text in taught or each.text in meant)
    return Phrasebook(tuple(each if is_base else taught.get(each.text, each) for each in kept))


def for_simulation(book: Phrasebook) -> Phrasebook:
    """The simulated signer knows no sign language. In a book of only English, it signs the main words."""
    if book.signs:
        return book
    ways = (tuple(word.upper() for word in full_words(each.text) if word not in SMALL_WORDS) for each in book.phrases)
    signed = zip(book.phrases, ways, strict=True)
    return Phrasebook(tuple(replace(each, patterns=(way[:MAX_SIGNS],) if way else ()) for each, way in signed))


def can_sign(book: Phrasebook, model: AnyModel) -> bool:
    if SPELLED_WORD in in_any_order(model):
        return bool(book.phrases)
    return any(model.signs.issuperset(way) for _, way in book.rows()) or bool(signable(book, model).phrases)


def require_phrases(model: AnyModel, book: Phrasebook) -> None:
    if can_sign(book, model):
        return
    if untaught := ", ".join(sorted(book.signs - model.signs)[:5]):
        raise HandsayError(f"every phrase in the phrasebook needs a sign that has not been taught ({untaught}, ...)")
    raise HandsayError("the phrasebook lists no signs, and those that were taught fit none of its phrases")
