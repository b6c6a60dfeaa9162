"""Training, from end to end. Gaussians align the takes; encoders, subunits and stream weights are learned from that."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from device.data.channels import GLOVE
from device.data.takes import NOT_SIGNING, Take
from recognizer.arrays import Floats, Indices
from recognizer.model import Model, Provenance
from recognizer.poses import calibrated
from recognizer.recipe import USUAL, Recipe
from recognizer.scoring.encoder import Encoder, EncoderInput
from recognizer.scoring.gaussians import MAX_DIMENSIONS, Gaussians
from recognizer.scoring.scorer import Scorer, Stream
from recognizer.scoring.streams import source_columns, stream_columns
from recognizer.training.augmentation import Augmenter
from recognizer.training.embedded import FRAME_WEIGHT, Aligned, train_embedded
from recognizer.training.perceptron import PerceptronTrainer
from recognizer.training.preparing import described
from recognizer.training.progress import Progress
from recognizer.training.sentences import trainable
from recognizer.training.subunits import tie
from recognizer.training.weights import tuned

THREADS = 2
STEPS_AT_ONCE = 50
PILOT_SHARE = 0.4  # of the steps, taken without the held-out takes
HELD_OUT_SHARE, HELD_OUT_TAKES, HELD_OUT_STATES = 0.2, 200, 1_000_000
STREAM_FLOOR = 0.1  # on every variance: about what the encoders are taught to put up with
USUAL_WEIGHT, USUAL_ENCODED_WEIGHT = 0.1, 0.3  # each is shared among the sources
DURATION_WEIGHT = 3.5
UNTIED_DIMENSIONS = 160  # one covariance for all states can afford many


def train(
    takes: Sequence[Take],
    source: str | None = None,
    progress: Progress = iter,
    recipe: Recipe = USUAL,
    pretrained: Sequence[Encoder] = (),
) -> Model:
    """On every channel of the takes, or on those of one source. Pretrained encoders are used in place of new ones."""
    takes, poses = calibrated(takes)
    spec = pretrained[0].input.features if pretrained else None
    aligned = train_embedded(
        described(takes, vary=source != GLOVE), source, recipe, progress, undo_drift=True, spec=spec
    )
    refiner = _Refiner(aligned, pretrained)
    scorer, trained_on = refiner.scorer(progress), Provenance().extended(trainable(takes))
    return replace(aligned.model, topology=refiner.topology, scorer=scorer, trained_on=trained_on, poses=poses)


class _Refiner:
    def __init__(self, aligned: Aligned, pretrained: Sequence[Encoder]) -> None:
        self._sentences, self._states, self.topology = aligned.sentences, aligned.states, aligned.model.topology
        self._model, self._pretrained = aligned.model, pretrained
        if pretrained or self._model.recipe.encoders:
            self.topology = replace(self.topology, duration_weight=DURATION_WEIGHT)
        recipe, spec, features = self._model.recipe, self._model.features, self._sentences.features
        subunit_count = self.topology.state_count
        if recipe.subunits:
            subunit_count = int(np.clip(len(features) / recipe.frames_per_subunit, *recipe.subunits))
        self._plain = []
        for columns in (stream_columns if recipe.streams else source_columns)(spec.channels):
            blank = Gaussians.untrained(
                features, columns.indices, MAX_DIMENSIONS if recipe.subunits else UNTIED_DIMENSIONS
            )
            self._plain.append((columns, blank, self._tied(blank, subunit_count)))

        self._steps = int(np.clip(recipe.steps_per_root_frame * len(features) ** 0.5, *recipe.steps))
        self._augmenters = [
            Augmenter(self._sentences, self._states, each.input, recipe, seed) for seed, each in enumerate(pretrained)
        ]
        self._trainers: list[PerceptronTrainer] = []
        for _, _, indices in source_columns(spec.channels) if recipe.encoders and not pretrained else ():
            classes = self._tied(Gaussians.untrained(features, indices), recipe.most_targets)
            scale = 1 / np.maximum(np.nan_to_num(features[:, indices]).std(axis=0), 0.05)
            input = EncoderInput(spec, indices, scale, np.array(recipe.context))
            for seed in range(recipe.encoders):
                self._augmenters.append(Augmenter(self._sentences, self._states, input, recipe, seed))
                self._trainers.append(PerceptronTrainer(self._augmenters[-1], classes, recipe, self._steps))

    def scorer(self, progress: Progress) -> Scorer:
        """A pilot, trained without some takes, sets the weights on those and aligns all of them again."""
        held_out, frames = self._held_out(), np.arange(len(self._states))
        rest = np.flatnonzero(~np.isin(self._sentences.by_frame(np.arange(len(self._sentences.takes))), held_out))
        rounds = max(self._steps // STEPS_AT_ONCE, 1)
        pilot_rounds = int(PILOT_SHARE * rounds)
        with ThreadPoolExecutor(THREADS) as self._pool:
            for number in progress(range(rounds)):
                if number == pilot_rounds:
                    pilot = self._fitted(rest)
                    weights, sign_cost = self._tuned(pilot, held_out)
                    self.topology = replace(self.topology, sign_cost=sign_cost)
                    if len(np.unique(self._states[rest])) == len(np.unique(self._states)):
                        self._realign(pilot.weighted(weights))
                list(self._pool.map(partial(self._train, rest if number < pilot_rounds else frames), self._trainers))
            return self._fitted(frames).weighted(weights)

    def _train(self, frames: Indices, trainer: PerceptronTrainer) -> None:
        trainer.train(frames, self._states, min(STEPS_AT_ONCE, self._steps))

    def _tied(self, blank: Gaussians, wanted: int) -> Indices:
        return tie(blank, self._sentences.features, self._states, self.topology.state_count, wanted)

    def _realign(self, scorer: Scorer) -> None:
        alignment = self._sentences.aligned(self.topology, scorer, self._sentences.observed(scorer))
        self.topology, self._states = self.topology.with_moves(alignment.moves), alignment.states

    def _held_out(self) -> Indices:
        """The takes of whole wearings if there are several, so that weights suit a new day; else any."""
        sentences = self._sentences
        groups = sentences.wearings if sentences.wearings.max() >= 2 else np.arange(len(sentences.takes))
        shuffled = np.random.default_rng(0).permutation(groups.max() + 1)
        return np.flatnonzero(np.isin(groups, shuffled[: round(HELD_OUT_SHARE * len(shuffled))]))

    def _fitted(self, frames: Indices) -> Scorer:
        features, states = self._sentences.features[frames], self._states[frames]
        encoders = (*self._pretrained, *(trainer.encoder for trainer in self._trainers))
        streams, untied = [], not self._model.recipe.subunits
        weight = USUAL_WEIGHT / len(self._plain) if encoders else FRAME_WEIGHT
        for columns, blank, subunits in self._plain:
            gaussians = blank.fitted(features, states, subunits, shared=untied, floor=STREAM_FLOOR)
            streams.append(Stream(columns.name, columns.source, weight, gaussians, learned=untied))
        first_column = features.shape[1]
        fitted = self._pool.map(partial(self._encoded_gaussians, frames), encoders, self._augmenters)
        for encoder, gaussians in zip(encoders, fitted, strict=True):
            source, moved = encoder.input.source, replace(gaussians, columns=gaussians.columns + first_column)
            streams.append(
                Stream(f"{source} encoder", source, USUAL_ENCODED_WEIGHT / len(encoders), moved, learned=True)
            )
            first_column += len(gaussians.columns)
        return Scorer(tuple(streams), encoders)

    def _encoded_gaussians(self, frames: Indices, encoder: Encoder, augmenter: Augmenter) -> Gaussians:
        """Fitted to augmented frames: the encoder fits its own training frames far better than it will any others."""
        frames = augmenter.present(frames)
        frames = np.tile(frames, max(1, self._model.recipe.augmented_frames // len(frames)))
        blocks = np.array_split(frames, len(frames) // 1000 + 1)
        encoded = np.concatenate([encoder.encode(augmenter.windows(block)) for block in blocks])
        blank = Gaussians.untrained(encoded, np.arange(encoded.shape[1]))
        return blank.fitted(encoded, self._states[frames], np.arange(self.topology.state_count), shared=True)

    def _tuned(self, pilot: Scorer, held_out: Indices) -> tuple[Floats, float]:
        sentences, chosen = self._sentences, set(held_out)
        taught = {sign for number, take in enumerate(sentences.takes) if number not in chosen for sign in take.signs}
        examples = [
            (signs, sentences.features[sentences.firsts[number] : sentences.firsts[number + 1]])
            for number in np.random.default_rng(0).permutation(held_out)
            if taught.issuperset(signs := sentences.takes[number].signs) and NOT_SIGNING not in signs
        ]
        few = min(HELD_OUT_TAKES, HELD_OUT_STATES // self.topology.state_count)
        return tuned(replace(self._model, scorer=pilot, topology=self.topology), examples[:few])
