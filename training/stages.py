"""Training the signs from start to end: first without the held-out signers, and then on with everyone."""

from collections.abc import Iterator

import numpy as np
import torch
from tqdm import tqdm

from recognizer.base.weights import Weights
from training.clips import Clip, clips_of
from training.corpora import Corpora
from training.gauging import train_gauge
from training.lexicon import phonology
from training.objective import Objective
from training.optimising import schedule
from training.packing import packed
from training.recipe import Recipe
from training.signers import HELD_OUT_SIGNERS
from training.trainer import Trainer

STILLS_AMONG_TAKES = 25  # one still in so many has a say in its sign's variants and drawing
SECOND_STAGE_RATE = 0.45  # of the first's


def stages(corpora: Corpora, recipe: Recipe) -> Iterator[Weights]:
    """The held-out model, and then the one to ship."""
    rng = np.random.default_rng(recipe.seed)
    torch.manual_seed(recipe.seed)
    takes = corpora.takes()
    gauge = train_gauge([take for take in takes if take.signer not in HELD_OUT_SIGNERS], recipe.gauge_steps, rng)
    clips = clips_of(takes, gauge)
    stills = corpora.stills(gauge, rng)
    signs = sorted({take.signs[0] for take in takes} | {still.sign for still in stills})
    del takes
    objective = Objective(signs, corpora.same_signs(), phonology(corpora.entries(), signs), recipe)
    trainer = Trainer(signs, objective, recipe, rng)

    def model(learned: list[Clip]) -> Weights:
        encoder, prototypes = trainer.averaged()
        shown = learned + stills[::STILLS_AMONG_TAKES]
        return packed(gauge, encoder, dict(zip(signs, prototypes, strict=True)), shown, recipe.drawing_steps)

    kept = [clip for clip in clips if clip.signer not in HELD_OUT_SIGNERS]
    trainer.train(kept, stills, tqdm(schedule(recipe.steps), "without the held-out signers", mininterval=10))
    yield model(kept)
    newcomers = [clip for clip in clips if clip.signer in HELD_OUT_SIGNERS]  # shown twice, to catch up
    rates = schedule(recipe.second_steps, SECOND_STAGE_RATE)
    trainer.train(clips + newcomers, stills, tqdm(rates, "with all signers", mininterval=10))
    yield model(clips)
