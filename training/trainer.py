"""The training loop of the signs' encoder."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import torch

from recognizer.arrays import Floats
from recognizer.base.encoder import Encoder
from recognizer.base.features import features_of
from recognizer.base.tracks import Tracks
from training.batches import batches
from training.clips import Clip
from training.network import Network
from training.objective import Objective
from training.optimising import Optimiser
from training.recipe import Recipe
from training.sentences import Reel

STILLS_OF_A_SIGN = 4  # in a round: there are a hundred of each, and few takes of anything else


class Trainer:
    def __init__(self, signs: Sequence[str], objective: Objective, recipe: Recipe, rng: np.random.Generator) -> None:
        self._numbers = {sign: number for number, sign in enumerate(signs)}
        self._recipe, self._rng = recipe, rng
        shapes, places = features_of(Tracks(np.ones((3, 21, 2, 1)), np.ones((2, 3, 1)), np.ones(1)))
        network = Network((len(shapes), len(places)), recipe.width, recipe.blocks, recipe.embedding, recipe.dropping)
        self._network, self._objective = network, objective
        self._optimiser = Optimiser(network, recipe, objective)

    def train(self, clips: Sequence[Clip], stills: Sequence[Clip], rates: Iterable[float]) -> None:
        """One step for each of `rates`, which are shares of the recipe's. A clip may be listed more than once."""
        network, objective, recipe = self._network, self._objective, self._recipe
        counts = Counter(still.sign for still in stills)
        shares = np.array([1.0] * len(clips) + [STILLS_OF_A_SIGN / counts[still.sign] for still in stills])
        reel = Reel([*clips, *stills], self._rng)
        labels = torch.tensor([self._numbers[clip.sign] for clip in reel.clips])
        for rate, batch in zip(
            rates, batches(reel, shares, recipe.batch_frames, recipe.restyling, self._rng), strict=False
        ):
            outputs = network(torch.from_numpy(batch.shapes), torch.from_numpy(batch.places))
            self._optimiser.step(objective(outputs, batch, labels[batch.clips]), rate)

    def averaged(self) -> tuple[Encoder, Floats]:
        """The encoder, and each sign's prototype."""
        network, objective = self._optimiser.averaged
        assert isinstance(network, Network) and isinstance(objective, Objective)
        return network.exported(), objective.prototypes().detach().numpy()
