"""The one recipe. Gaussians align the takes; encoders, subunits and stream weights are learned from that alignment."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from device.frames import GLOVE
from device.takes import NOT_SIGNING, Take
from recognizer.arrays import Floats, Indices
from recognizer.model import Model, Provenance
from recognizer.poses import calibrated
from recognizer.scoring.gaussians import Gaussians
from recognizer.scoring.scorer import Scorer, Stream
from recognizer.scoring.streams import source_columns, stream_columns
from recognizer.training.embedded import FRAME_WEIGHT, Aligned, train_embedded
from recognizer.training.encoders import EncoderTrainer
from recognizer.training.preparing import described
from recognizer.training.progress import Progress
from recognizer.training.sentences import trainable
from recognizer.training.subunits import tie
from recognizer.training.weights import tuned

ENCODERS = 2  # for each source, trained side by side
STEPS = (300, 2500)
STEPS_PER_ROOT_FRAME = 18
STEPS_AT_ONCE = 50
PILOT_SHARE = 0.4  # of the steps, taken without the held-out takes
HELD_OUT_SHARE, HELD_OUT_TAKES, HELD_OUT_STATES = 0.2, 300, 1_000_000
MAX_TARGETS = 1000
SUBUNITS, FRAMES_PER_SUBUNIT = (24, 256), 40
STREAM_FLOOR = 0.15  # on every variance: about what the encoders are taught to put up with
AUGMENTED_FRAMES = 40_000  # at least, for the encoded streams' means and covariance
USUAL_WEIGHT, USUAL_LEARNED_WEIGHT = 0.025, 0.35


@dataclass(frozen=True)
class Parts:
    """Users always get all of them. The accuracy benchmark leaves each out, to measure what it gains."""

    encoders: bool = True
    streams: bool = True
    subunits: bool = True


def train(
    takes: Sequence[Take], source: str | None = None, progress: Progress = iter, parts: Parts | None = None
) -> Model:
    """Train on every channel of the takes, or on those of one source."""
    takes, poses = calibrated(takes)
    aligned = train_embedded(described(takes, vary=source != GLOVE), source, progress, undo_drift=True)
    refiner = _Refiner(aligned, parts or Parts())
    scorer = refiner.scorer(progress)
    return replace(
        aligned.model,
        topology=refiner.topology,
        scorer=scorer,
        trained_on=Provenance().extended(trainable(takes)),
        poses=poses,
    )


class _Refiner:
    def __init__(self, aligned: Aligned, parts: Parts) -> None:
        self._sentences, self._states, self.topology = aligned.sentences, aligned.states, aligned.model.topology
        self._model = aligned.model
        features, channels, count = self._sentences.features, aligned.model.features.channels, self.topology.state_count
        wanted = int(np.clip(len(features) / FRAMES_PER_SUBUNIT, *SUBUNITS)) if parts.subunits else count
        self._plain = {}
        for name, columns in (stream_columns if parts.streams else source_columns)(channels).items():
            blank = Gaussians.untrained(features, columns)
            self._plain[name] = blank, tie(blank, features, self._states, count, wanted)
        self._steps = int(np.clip(STEPS_PER_ROOT_FRAME * len(features) ** 0.5, *STEPS))
        self._trainers = {}
        for name, columns in source_columns(channels).items() if parts.encoders else ():
            classes = tie(Gaussians.untrained(features, columns), features, self._states, count, MAX_TARGETS)
            for seed in range(ENCODERS):
                self._trainers[f"{name} encoder {seed + 1}"] = EncoderTrainer(
                    self._sentences, columns, classes, self._steps, seed
                )

    def scorer(self, progress: Progress) -> Scorer:
        held_out = self._held_out()
        everything = np.arange(len(self._states))
        rest = np.flatnonzero(~np.isin(self._sentences.by_frame(np.arange(len(self._sentences.takes))), held_out))
        rounds = self._steps // STEPS_AT_ONCE
        with ThreadPoolExecutor(ENCODERS) as self._pool:
            for number in progress(range(rounds)):
                if number == int(PILOT_SHARE * rounds):
                    pilot = self._fitted(rest)
                    weights, sign_cost = self._tuned(pilot, held_out)
                    self.topology = replace(self.topology, sign_cost=sign_cost)
                    if len(np.unique(self._states[rest])) == len(np.unique(self._states)):
                        self._realign(_weighted(pilot, weights))
                frames = rest if number < int(PILOT_SHARE * rounds) else everything
                list(self._pool.map(partial(_train, frames, self._states), self._trainers.values()))
            return _weighted(self._fitted(everything), weights)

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
        weight = USUAL_WEIGHT if self._trainers else FRAME_WEIGHT
        streams = [
            Stream(name, weight, blank.fitted(features, states, subunits, shared=False, floor=STREAM_FLOOR))
            for name, (blank, subunits) in self._plain.items()
        ]
        column = features.shape[1]
        fitted = self._pool.map(self._encoded_gaussians, self._trainers.values(), [frames] * len(self._trainers))
        for name, gaussians in zip(self._trainers, fitted, strict=True):
            moved = replace(gaussians, columns=gaussians.columns + column)
            streams.append(Stream(name, USUAL_LEARNED_WEIGHT / len(self._trainers), moved, learned=True))
            column += len(gaussians.columns)
        return Scorer(tuple(streams), tuple(trainer.encoder for trainer in self._trainers.values()))

    def _encoded_gaussians(self, trainer: EncoderTrainer, frames: Indices) -> Gaussians:
        """Fitted to augmented frames: the encoder fits its own training frames far better than it will any others."""
        frames, encoder = trainer.present(frames), trainer.encoder
        frames = np.tile(frames, max(1, AUGMENTED_FRAMES // len(frames)))
        blocks = np.array_split(frames, len(frames) // 1000 + 1)
        encoded = np.concatenate([encoder.run(trainer.augmenter.windows(block)) for block in blocks])
        blank = Gaussians.untrained(encoded, np.arange(encoder.size))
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
        return tuned(replace(self._model, scorer=pilot), examples[:few])


def _weighted(scorer: Scorer, weights: Floats) -> Scorer:
    return replace(
        scorer,
        streams=tuple(
            replace(each, weight=float(weight)) for each, weight in zip(scorer.streams, weights, strict=True)
        ),
    )


def _train(frames: Indices, states: Indices, trainer: EncoderTrainer) -> None:
    trainer.draw_from(frames, states)
    for _ in range(STEPS_AT_ONCE):
        trainer.step()
