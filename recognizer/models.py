"""The two kinds of model: one trained from nothing, and the base model with a wearer's signs over it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import log

from device.data.channels import Kind
from device.data.takes import Take
from recognizer.adaptation.session import SessionAdaptation
from recognizer.base.decoder import BaseDecoder
from recognizer.base.letters.handshapes import HANDSHAPE_OF
from recognizer.base.model import BaseModel
from recognizer.base.speller import BaseSpeller
from recognizer.borrowing.decoder import BorrowingDecoder
from recognizer.decoder import HmmDecoder
from recognizer.decoding import SPELLED_WORD, Decoder
from recognizer.grammars.graph import SignGraph
from recognizer.grammars.ngram import bigram
from recognizer.hands.describe import detections_in
from recognizer.model import Model
from recognizer.spelling.letters import has_alphabet
from recognizer.spelling.speller import Speller
from recognizer.watched_decoder import WatchedDecoder

AnyModel = Model | BaseModel
BIGRAM_WEIGHT = 5.0


def decoder_of(model: AnyModel, grammars: Mapping[str, SignGraph]) -> Decoder:
    if isinstance(model, BaseModel):
        if not model.only_own and all(HANDSHAPE_OF.keys() >= {*graph.signs} for graph in grammars.values()):
            return BaseSpeller(model, grammars)
        return BaseDecoder(model, {name: graph.only(in_any_order(model)) for name, graph in grammars.items()})
    if model.borrowed and not all(model.taught_signs.issuperset(graph.signs) for graph in grammars.values()):
        return WatchedDecoder(model, BorrowingDecoder(model, model.borrowed, grammars))
    return WatchedDecoder(model, HmmDecoder(model, grammars))


def speller_of(model: AnyModel) -> Decoder:
    if isinstance(model, BaseModel):
        return BaseSpeller(model)
    return WatchedDecoder(model, Speller(model))


def can_spell(model: AnyModel) -> bool:
    return isinstance(model, BaseModel) or has_alphabet(model.taught_signs)


def without_predicted(model: AnyModel) -> frozenset[str]:
    """Its signs, but for those that a glove only borrows."""
    return model.signs if isinstance(model, BaseModel) else model.taught_signs


def in_any_order(model: AnyModel) -> frozenset[str]:
    """What a take may hold where no grammar says: the model's signs, and for the shipped ones a spelled word too."""
    return model.signs | {SPELLED_WORD} if isinstance(model, BaseModel) and not model.only_own else model.signs


def bigram_of(model: AnyModel) -> SignGraph:
    """Of its training labels. An encoder's scores are far too sure of themselves, and would drown a plain one."""
    graph = bigram(model.trained_on.sentences, signs := in_any_order(model))
    if isinstance(model, BaseModel) or not model.scorer.encoders:
        return graph
    # The weight is on how each choice compares with an even one, so that it is no cost on signs as such.
    even = (BIGRAM_WEIGHT - 1) * log(len(signs) + 1)
    return replace(
        graph,
        entries=[(junction, node, BIGRAM_WEIGHT * weight + even) for junction, node, weight in graph.entries],
        exits=[(node, junction, BIGRAM_WEIGHT * weight) for node, junction, weight in graph.exits],
        endings={junction: BIGRAM_WEIGHT * weight for junction, weight in graph.endings.items()},
    )


def for_grammars(model: AnyModel) -> frozenset[str]:
    """The signs that a grammar may name. The base model has X, Y and Z only in grammars of letters and digits."""
    return in_any_order(model).union(HANDSHAPE_OF if SPELLED_WORD in in_any_order(model) else ())


def new_session(model: AnyModel) -> SessionAdaptation | None:
    """None if there is nothing for a session to learn."""
    return None if isinstance(model, BaseModel) else SessionAdaptation(model)


def have_landmarks(takes: Sequence[Take]) -> bool:
    """Whether the base model can read all of them."""
    found = (detections_in(channels) for channels in {take.frames.channels for take in takes})
    return bool(takes) and all(each and each.kind is Kind.LANDMARK for each in found)
