"""Training the letter network: a scout finds the spelled clips, then without the held-out signers, then everyone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
import torch
from tqdm import tqdm

from recognizer.arrays import Floats
from recognizer.base.encoder import Encoder
from recognizer.base.letters.evidence import Evidence
from recognizer.base.letters.network import LetterNetwork, LetterWeights
from training.clips import Clip
from training.lexicon import Entries
from training.network import layer
from training.optimising import Optimiser, schedule
from training.recipe import Recipe
from training.signers import HELD_OUT_STILLS, SPELLING_DEV_SIGNERS, SPELLING_TEST_SIGNERS
from training.spelling import examples
from training.spelling.crf import fit_crf
from training.spelling.finding import aligned, clip_evidence, spelled_among
from training.spelling.labelled import SpelledClip, of_words
from training.spelling.network import Network
from training.spelling.sentences import Sentences, batch_of, rests_of

CRF_WORDS, CRF_REAL_SHARE = 1500, 0.3
SECOND_STAGE_RATE = 0.45  # of the first's


@dataclass(frozen=True, eq=False)
class Made:
    letters: LetterWeights
    by_ctc: LetterNetwork  # the same network with its CTC output, for comparison
    spelled: Mapping[str, str]  # the letters of the takes that were found to be spelled, or "" for a part of one


def spelling_stages(
    clips: Sequence[Clip], stills: Sequence[Clip], encoder: Encoder, entries: Entries, recipe: Recipe
) -> Iterator[Made]:
    """The held-out network, and then the one to ship."""
    rng, steady = np.random.default_rng(recipe.seed), examples.steady_shapes(entries)
    torch.manual_seed(recipe.seed)
    kept = [clip for clip in clips if clip.signer not in SPELLING_DEV_SIGNERS | SPELLING_TEST_SIGNERS]
    unseen = set(stills[HELD_OUT_STILLS])
    kept_stills, rests = [still for still in stills if still not in unseen], rests_of(kept[::5], rng)
    network = Network(encoder)
    optimiser = Optimiser(network, recipe)
    spelled: Mapping[str, str] = {}
    words: list[SpelledClip] = []

    def sentences(clips: Sequence[Clip], stills: Sequence[Clip], real_share: float) -> Sentences:
        signs = [clip for clip in clips if clip.take not in spelled and len(clip.sign) > 1]
        signers, pictured = {clip.signer for clip in clips}, examples.of_letters(stills)
        own = [word for word in words if word.clip.signer in signers]
        sources = {
            "stills": pictured,
            "signs": examples.of_signs(signs, steady, pictured),
            "letters": examples.of_letters(clips),
            "words": of_words(own),
        }
        return Sentences(examples.Pool(sources), own, signs, rests, real_share, steady)

    def train(source: Sentences, rates: Floats, what: str) -> Network:
        for rate, batch in zip(
            tqdm(rates, what, mininterval=10), source.batches(recipe.letter_frames, rng), strict=False
        ):
            optimiser.step(network.loss(batch), rate)
        averaged = optimiser.averaged[0].eval()
        assert isinstance(averaged, Network)
        return averaged

    scout = train(sentences(kept, kept_stills, 0), schedule(recipe.scout_steps), "the scout").exported()
    spelled = spelled_among(clips, scout)
    words = [aligned(clip, spelled[clip.take], clip_evidence(clip, scout)) for clip in clips if spelled.get(clip.take)]
    first = train(sentences(kept, kept_stills, recipe.real_share), schedule(recipe.letter_steps), "letters")
    # The CRF must learn how far to trust the network with a stranger's hand.
    dev = [clip for clip in clips if clip.signer in SPELLING_DEV_SIGNERS]
    crf = _crf(first, sentences(dev, stills[HELD_OUT_STILLS], CRF_REAL_SHARE), rng)
    yield _made(first, crf, spelled)
    rates = schedule(recipe.second_letter_steps, SECOND_STAGE_RATE)
    yield _made(train(sentences(clips, stills, recipe.real_share), rates, "letters, with all signers"), crf, spelled)


def _crf(network: Network, sentences: Sentences, rng: np.random.Generator) -> Floats:
    planning_rng, words = Random(int(rng.integers(2**32))), []
    for _ in range(CRF_WORDS):
        batch = batch_of([sentences.sentence("w", planning_rng)], rng)
        outputs = network(torch.from_numpy(batch.shapes), torch.from_numpy(batch.places))[0][0].detach().numpy()
        words.append((Evidence.of(outputs, outputs), batch.spelled[0]))
    return fit_crf(words)


def _made(network: Network, crf: Floats, spelled: Mapping[str, str]) -> Made:
    exported = network.exported()
    return Made(LetterWeights(exported, crf), replace(exported, out=layer(network.ctc)), spelled)
