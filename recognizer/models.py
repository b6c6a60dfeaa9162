"""The two kinds of model: one trained from nothing, and the base model with a wearer's signs over it."""

from collections.abc import Mapping, Sequence

from device.data.channels import Kind
from device.data.errors import HandsayError
from device.data.takes import Take
from recognizer.adaptation.session import SessionAdaptation
from recognizer.base.decoder import BaseDecoder
from recognizer.base.model import BaseModel
from recognizer.decoder import HmmDecoder
from recognizer.decoding import Decoder
from recognizer.grammars.graph import SignGraph
from recognizer.hands.describe import detections_in
from recognizer.mismatch.decoder import WatchedDecoder
from recognizer.model import Model
from recognizer.spelling.letters import has_alphabet
from recognizer.spelling.speller import Speller

AnyModel = Model | BaseModel


def decoder_of(model: AnyModel, grammars: Mapping[str, SignGraph]) -> Decoder:
    if isinstance(model, BaseModel):
        return BaseDecoder(model, grammars)
    return WatchedDecoder(model, HmmDecoder(model, grammars))


def speller_of(model: AnyModel) -> Decoder:
    if not (letters := letters_model(model)):
        raise HandsayError("the model cannot spell: teach it the letters with `handsay teach --alphabet`")
    return WatchedDecoder(letters, Speller(letters))


def letters_model(model: AnyModel) -> Model | None:
    return model.alphabet if isinstance(model, BaseModel) else model


def can_spell(model: AnyModel) -> bool:
    return bool((letters := letters_model(model)) and has_alphabet(letters.signs))


def new_session(model: AnyModel) -> SessionAdaptation | None:
    """None if there is nothing for a session to learn."""
    return SessionAdaptation(letters) if (letters := letters_model(model)) else None


def have_landmarks(takes: Sequence[Take]) -> bool:
    """Whether the base model can read all of them."""
    found = (detections_in(channels) for channels in {take.frames.channels for take in takes})
    return bool(takes) and all(each and each.kind is Kind.LANDMARK for each in found)
