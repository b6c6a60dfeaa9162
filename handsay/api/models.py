"""Training, recognising and adapting."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from calibration.outputs.kinds import Kind
from device.data.errors import HandsayError
from device.data.takes import Take, base_glosses
from handsay.api.arguments import Signs, expect, recipe_of, signs_of, take_of, takes_of
from handsay.api.files import WRITER, FileName, contents_of, file_to_read, path_of
from handsay.api.grammars import grammar_choice
from handsay.api.phrasebooks import PhrasebookChoice, book_of
from handsay.api.streaming import Stream
from handsay.app.inputs import GrammarChoice, grammar_named, names_base_model
from phrasebook import grammar_file
from phrasebook.translator import Translation, Translator
from recognizer import learning, model, model_file
from recognizer.arrays import Floats
from recognizer.base.model import load_base_model
from recognizer.decoding import Span
from recognizer.grammars.graph import listed
from recognizer.models import AnyModel, for_grammars
from recognizer.recipe import USUAL, Recipe
from recognizer.training import pipeline

if TYPE_CHECKING:
    from hmmlearn.hmm import GaussianHMM


class Model:
    """A trained model. Given no grammar, it uses the phrasebook's, or else a bigram of the training labels."""

    def __init__(self, parts: AnyModel) -> None:
        self._parts = parts
        self._last_translator: tuple[object, Translator] | None = None  # with what it was built from

    def __repr__(self) -> str:
        return f"<handsay.Model of {len(self.signs)} {'simulated ' * self.simulated}signs>"

    @property
    def signs(self) -> tuple[str, ...]:
        return tuple(sorted(self._parts.signs))

    @property
    def channels(self) -> tuple[str, ...]:
        return self._parts.inputs.channels

    @property
    def recipe(self) -> Recipe:
        return self._parts.recipe if isinstance(self._parts, model.Model) else USUAL

    @property
    def simulated(self) -> bool:
        """Whether it learned from any simulated take."""
        return self._parts.trained_on.simulated

    def save(self, path: FileName) -> None:
        """If a model is already there, it is kept as NAME.kept-1."""
        with WRITER.output(path_of(path), Kind.MODEL).writing() as new:
            model_file.save_model(self._parts, new)

    def recognize(
        self, take: Take, grammar: GrammarChoice = None, phrasebook: PhrasebookChoice | None = None
    ) -> Translation:
        """Recognises one take by itself, as if it were the first of its session."""
        expect(take, Take, "one Take (recognize_all takes a list, and take_from_array an array)")
        return self.recognize_all([take], grammar, phrasebook)[0]

    def recognize_all(
        self, takes: Iterable[Take], grammar: GrammarChoice = None, phrasebook: PhrasebookChoice | None = None
    ) -> list[Translation]:
        """Recognises takes in order, and adapts to each session as it goes, as the device does."""
        self._parts.inputs.require_of(takes := takes_of(takes))
        return [result for _, result in self._translator(grammar, phrasebook).translate_in_turn(takes)]

    def stream(self, grammar: GrammarChoice = None, phrasebook: PhrasebookChoice | None = None) -> Stream:
        """Recognises one session's takes while their frames arrive."""
        return Stream(self._translator(grammar, phrasebook))

    def align(self, take: Take, signs: Signs | None = None) -> Translation:
        """Force the take through these signs, by default those of its label, to find their spans and their score."""
        take = take_of(take)
        if not (wanted := base_glosses(take.signs if signs is None else signs_of(signs))):
            raise HandsayError(f"take {take.name} has no signs to be aligned with")
        if unknown := [sign for sign in wanted if sign not in self._parts.signs]:
            raise HandsayError(f"the model has no sign {unknown[0]!r}")
        if not (result := self.recognize(take, listed([wanted]))).signs:
            raise HandsayError(f"take {take.name} is too short for {' '.join(wanted)}")
        return result

    def adapt(self, takes: Take | Iterable[Take]) -> "Model":
        """A new model, fitted to one wearer's labelled takes, with any of their signs that this one lacks."""
        return Model(learning.adapt(self._parts, takes_of(takes)))

    def observations(self, take: Take, span: Span | None = None) -> Floats:
        """The take, or one sign's span of it, as `gaussian_hmm` sees it: (frames, dimensions)."""
        from recognizer.hmmlearn_export import observations

        self._parts.inputs.require_of([take := take_of(take)])
        return observations(self._from_nothing, take.frames, span)

    def gaussian_hmm(self, sign: str) -> "GaussianHMM":
        """One sign's states and transitions, over `observations`. It needs hmmlearn."""
        from recognizer.hmmlearn_export import gaussian_hmm

        return gaussian_hmm(self._from_nothing, " ".join(signs_of(sign)))

    @property
    def _from_nothing(self) -> model.Model:
        if isinstance(self._parts, model.Model):
            return self._parts
        raise HandsayError(
            "this model is built on the base model, and has no Gaussians or encoders of its own:"
            " train with Recipe(base_encoder=False)"
        )

    def _translator(self, grammar: GrammarChoice, book: PhrasebookChoice | None) -> Translator:
        """A loop over takes asks for the same one each time, so it is built again only if something has changed."""
        grammar, phrases = grammar_choice(grammar), book_of(book) if book else None
        in_file = isinstance(grammar, str) and Path(grammar).is_file()
        wanted = phrases, grammar, contents_of(Path(str(grammar)), grammar_file.MAX_BYTES) if in_file else b""
        if not self._last_translator or self._last_translator[0] != wanted:
            graph = grammar_named(grammar, for_grammars(self._parts))(self._parts)
            translator = Translator(self._parts, phrases, graph, spelling=grammar == "letters")
            self._last_translator = (phrases, deepcopy(grammar), wanted[2]), translator  # a Grammar can be edited
        return self._last_translator[1]


def train(
    takes: Take | Iterable[Take],
    recipe: Recipe | None = None,
    *,
    source: Literal["glove", "camera"] | None = None,
    encoders_from: Model | None = None,
) -> Model:
    """Trains on labelled takes. With `encoders_from`, it reuses that model's encoders and trains none."""
    expect(encoders_from, Model | None, "a Model, such as load_model gives")
    if not encoders_from:
        return Model(learning.train(takes_of(takes), source, recipe=recipe_of(recipe)))
    if not (encoders := encoders_from._from_nothing.scorer.encoders):
        raise HandsayError("that model has no encoders: its recipe left them out")
    if source and {encoder.input.source for encoder in encoders} != {source}:
        raise HandsayError(f"that model's encoders are not for the {source} alone")
    parts = pipeline.train(takes_of(takes), source, recipe=recipe_of(recipe), pretrained=encoders)
    # The encoders bring their own data with them, so their signers and any simulation count for this model too.
    own, lent = parts.trained_on, encoders_from._parts.trained_on
    both = replace(own, signers=tuple(sorted({*own.signers, *lent.signers})), simulated=own.simulated or lent.simulated)
    return Model(replace(parts, trained_on=both))


def load_model(path: FileName) -> Model:
    """A model's file, or "asl" for the shipped one."""
    return Model(load_base_model() if names_base_model(path_of(path)) else model_file.load_model(file_to_read(path)))
