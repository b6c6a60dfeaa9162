"""Training, recognising and adapting."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from calibration.outputs.kinds import Kind
from device.data.errors import HandsayError
from device.data.takes import Take, base_glosses
from handsay.api.arguments import Signs, expect, recipe_of, signs_of, take_of, takes_of
from handsay.api.files import WRITER, FileName, file_to_read, path_of
from handsay.api.grammars import Grammar, grammar_choice
from handsay.api.phrasebooks import PhrasebookChoice, book_of
from handsay.api.streaming import Stream
from handsay.app.inputs import GrammarChoice, grammar_named, names_base_model
from phrasebook.book import Phrasebook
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
    """Trained signs. With no grammar, they follow the phrasebook's, or else a bigram of the training labels."""

    def __init__(self, parts: AnyModel) -> None:
        self._parts = parts
        self._last_translator: tuple[tuple[Phrasebook | None, Grammar | None, bool], Translator] | None = None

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
        """Whether any take that it learned from was."""
        return self._parts.trained_on.simulated

    def save(self, path: FileName) -> None:
        """A model that was there is kept beside it."""
        with WRITER.output(path_of(path), Kind.MODEL).writing() as new:
            model_file.save_model(self._parts, new)

    def recognize(
        self, take: Take, grammar: GrammarChoice = None, phrasebook: PhrasebookChoice | None = None
    ) -> Translation:
        """As the first take of a session."""
        expect(take, Take, "one Take (recognize_all takes a list, and take_from_array an array)")
        return self.recognize_all([take], grammar, phrasebook)[0]

    def recognize_all(
        self, takes: Iterable[Take], grammar: GrammarChoice = None, phrasebook: PhrasebookChoice | None = None
    ) -> list[Translation]:
        """In order, as the device would: each take profits from the earlier ones of its session."""
        self._parts.inputs.require_of(takes := takes_of(takes))
        return [result for _, result in self._translator(grammar, phrasebook).translate_in_turn(takes)]

    def stream(self, grammar: GrammarChoice = None, phrasebook: PhrasebookChoice | None = None) -> Stream:
        """For one session's takes, as their frames arrive."""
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
        """The last is kept, since a loop over takes asks for the same one each time. A file may have changed."""
        graph = grammar_named(grammar_choice(grammar), for_grammars(self._parts))(self._parts)
        wanted = book_of(book) if book else None, graph, grammar == "letters"
        if not self._last_translator or self._last_translator[0] != wanted:
            self._last_translator = wanted, Translator(self._parts, *wanted)
        return self._last_translator[1]


def train(
    takes: Take | Iterable[Take],
    recipe: Recipe | None = None,
    *,
    source: Literal["glove", "camera"] | None = None,
    encoders_from: Model | None = None,
) -> Model:
    """From labelled takes. With `encoders_from`, that model's encoders are used as they are, and none is trained."""
    expect(encoders_from, Model | None, "a Model, such as load_model gives")
    if not encoders_from:
        return Model(learning.train(takes_of(takes), source, recipe=recipe_of(recipe)))
    if not (encoders := encoders_from._from_nothing.scorer.encoders):
        raise HandsayError("that model has no encoders: its recipe left them out")
    if source and {encoder.input.source for encoder in encoders} != {source}:
        raise HandsayError(f"that model's encoders are not for the {source} alone")
    parts = pipeline.train(takes_of(takes), source, recipe=recipe_of(recipe), pretrained=encoders)
    # It holds what the encoders learned, so it is as simulated as they are, and owes as much to their signers.
    own, lent = parts.trained_on, encoders_from._parts.trained_on
    both = replace(own, signers=tuple(sorted({*own.signers, *lent.signers})), simulated=own.simulated or lent.simulated)
    return Model(replace(parts, trained_on=both))


def load_model(path: FileName) -> Model:
    """A model's file, or "asl" for the shipped one."""
    return Model(load_base_model() if names_base_model(path_of(path)) else model_file.load_model(file_to_read(path)))
