"""The base model's fingerspelling and digits, on signers that it never saw.

HANDSAY_HELD_OUT_WEIGHTS must name the weights that `training` makes without them. spelled_clips.csv lists the WLASL
takes that are really spelled words. It is model-labelled, by training/spelling/finding.py.
"""

import csv
import os
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import mean
from unittest import mock

import numpy as np
from rapidfuzz.distance import Levenshtein

import handsay
from benchmarks._timing import show
from benchmarks._trials import corpus
from calibration.exchange.tables import read_table
from device.data.takes import Take
from phrasebook.book import SHIPPED, read_phrasebook
from phrasebook.lookup import WordList
from phrasebook.numbers import runs_in
from recognizer.arrays import log_softmax
from recognizer.base.letters.features import LETTER_HZ
from recognizer.base.letters.network import LetterNetwork, LetterWeights
from recognizer.base.model import load_base_model
from recognizer.base.tracks import both_ways
from recognizer.base.weights import load_weights
from recognizer.base.windows import resampled_take
from recognizer.grammars.graph import single
from recognizer.spelling.letters import DIGITS
from tests.support.commands import output
from tests.support.data import shared
from training.clips import clips_of, held_still
from training.corpora import Corpora
from training.joining import joined_takes
from training.signers import HELD_OUT_STILLS, SPELLING_DEV_SIGNERS, SPELLING_TEST_SIGNERS, TEST_SIGNERS
from training.spelling.ctc import ctc_file, ctc_spelling

CANDIDATES, JOININGS, NUMBERS = 100, 4, 100


def main(folder: Path) -> None:
    if not (weights := os.environ.get("HANDSAY_HELD_OUT_WEIGHTS")):
        print("  It is left out: set HANDSAY_HELD_OUT_WEIGHTS (see docs/spelling.md)")
        return
    with Path(__file__).with_name("spelled_clips.csv").open(encoding="utf-8") as file:
        spelled = {row["take"]: tuple(row["letters"]) for row in csv.DictReader(file)}
    corpora = Corpora(shared("corpora"))
    wlasl = [replace(take, signs=spelled.get(take.name, take.signs)) for take in corpora.takes()]
    letters = [take for take in wlasl if take.signs and all(len(sign) == 1 for sign in take.signs)]
    fluent = [take for take in letters if take.signer in SPELLING_TEST_SIGNERS]
    signs = [take for take in wlasl if take.signer in TEST_SIGNERS and take.name not in spelled]
    with mock.patch.dict(os.environ, HANDSAY_BASE_WEIGHTS=weights):
        model = handsay.load_model("asl")
        taught = [take for take in letters if take.signer not in SPELLING_TEST_SIGNERS | SPELLING_DEV_SIGNERS]
        compare(model, load_weights(ctc_file(Path(weights)), LetterWeights).network, handsay.train(taught), fluent)
        with_alphabet(model, "fluent", fluent, "")
        with_alphabet(model, "slow", corpus("fingerspelling"), "95")
        stills = [take for take in corpora.pictures()[HELD_OUT_STILLS] if take.signs[0] in DIGITS]
        results = model.recognize_all(stills, single(DIGITS))
        right = mean(take.signs == each.signs for take, each in zip(stills, results, strict=True))
        show(f"{len(stills)} still digits, among the ten", 100 * right, "%", "97")
        spotting(model, _words(fluent), signs)
        numbers(model, stills, [take for take in wlasl if take.signs in (("RENT",), ("MONTH",), ("DOLLAR",))])
        videos(model, folder)


def compare(model: handsay.Model, by_ctc: LetterNetwork, from_nothing: handsay.Model, fluent: list[Take]) -> None:
    for pace, takes, target in (("fluent", _words(fluent), "80"), ("slow", _words(corpus("fingerspelling")), "90")):
        what = f"{len(takes)} {pace} words, {sum(len(take.signs) for take in takes)} letters"
        show(f"{what}: segmental CRF", _accuracy(takes, _read(model, takes)), "%", target)
        show("  CTC", _accuracy(takes, [_read_by_ctc(by_ctc, take) for take in takes]), "%")
        show("  HMMs and rescoring, trained from nothing", _accuracy(takes, _read(from_nothing, takes)), "%")


def with_alphabet(model: handsay.Model, pace: str, takes: list[Take], target: str) -> None:
    words, readings = [], []
    for signer in sorted({take.signer for take in takes if len(take.signs) == 1}):
        own = [take for take in takes if take.signer == signer]
        if spelled := _words(own):
            adapted = _read(model.adapt([take for take in own if len(take.signs) == 1]), spelled)
            show(
                f"{signer}'s {len(spelled)} {pace} words: with no teaching",
                _accuracy(spelled, _read(model, spelled)),
                "%",
            )
            show("  after their alphabet", _accuracy(spelled, adapted), "%")
            words, readings = words + spelled, readings + adapted
    show(f"all {len(words)} after the signer's alphabet", _accuracy(words, readings), "%", target)


def spotting(model: handsay.Model, words: list[Take], signs: list[Take]) -> None:
    """Each real spelled word is put among the real signs of one of the book's patterns."""
    gauge, rng = load_base_model().weights.gauge, Random(0)
    clips = clips_of(signs, gauge)
    made = {clip.sign for clip in clips}
    patterns = sorted({way for _, way in read_phrasebook(SHIPPED["apartment"]).taught(made).rows()})
    plain = joined_takes(patterns * 2, clips, rng)
    spelled = []
    for word in words * JOININGS:
        pattern, text = rng.choice([each for each in patterns if len(each) > 1]), "".join(word.signs).lower()
        at = rng.randrange(1, len(pattern))
        own = [replace(clip, sign=text) for clip in clips_of([word], gauge)]
        spelled += [
            (text.upper(), take) for take in joined_takes([(*pattern[:at], text, *pattern[at:])], clips + own, rng)
        ]
    stream, results, waits = model.stream(phrasebook="apartment"), [], []
    for _, take in spelled:
        for row in range(0, len(take.frames), 2):
            stream.push(take.frames[row : row + 2])
        began = time.perf_counter()
        results.append(stream.finish())
        waits.append(time.perf_counter() - began)
    found = mean(bool(each.spelled) for each in results)
    show(f"{len(spelled)} phrases with a spelled word: found", 100 * found, "%", "90")
    others = sorted(sign for sign in model.signs if sign.isalpha() and 1 < len(sign) < 8)
    first = [
        WordList([*rng.sample(others, CANDIDATES - 1), text]).by_fit(each.spelled[0].stretch)[0][0] == text
        for (text, _), each in zip(spelled, results, strict=True)
        if each.spelled
    ]
    show(f"  of those, the word is first among {CANDIDATES}", 100 * mean(first), "%", "90")
    show("  last frame to phrases, 95th percentile", 1000 * np.quantile(waits, 0.95), "ms")
    for what, takes in (
        ("joined phrases", plain),
        ("CopyCat sentences", corpus("copycat")[::3]),
        ("single signs", signs),
    ):
        false = mean(bool(each.spelled) for each in model.recognize_all(takes, phrasebook="apartment"))
        show(f"{len(takes)} {what} with none: a false stretch", 100 * false, "%", "5")


def numbers(model: handsay.Model, stills: list[Take], signs: list[Take]) -> None:
    """SIMULATED: held-out stills are held in turn, between real signs. Stills cannot show a doubled digit."""
    gauge, rng, drift = load_base_model().weights.gauge, Random(1), np.random.default_rng(0)
    clips = [*clips_of(signs, gauge), *(held_still(take, gauge, drift) for take in stills)]
    amounts = [tuple(rng.sample(DIGITS, rng.randint(2, 4))) for _ in range(NUMBERS)]
    takes = joined_takes([("RENT", "MONTH", *digits, "DOLLAR") for digits in amounts], clips, rng)
    results = model.recognize_all(takes, phrasebook="apartment")
    right = mean(runs_in(each.heard) == [digits] for digits, each in zip(amounts, results, strict=True))
    show(f"{NUMBERS} amounts of joined stills in a phrase (simulated): wholly right", 100 * right, "%")


def videos(model: handsay.Model, folder: Path) -> None:
    def imported(name: str, *options: str) -> list[Take]:
        output("import", *sorted(shared(f"video/{name}").glob("*.mp4")), *options, "--out", folder / f"{name}.csv")
        return read_table(folder / f"{name}.csv")

    words = imported("words", "--spelled")
    show(f"from pixels, {len(words)} slow words", _accuracy(words, _read(model, words)), "%")
    show("  after the signer's alphabet", _accuracy(words, _read(model.adapt(imported("letters")), words)), "%")


def _words(takes: Sequence[Take]) -> list[Take]:
    return [take for take in takes if len(take.signs) > 1]


def _read(model: handsay.Model, takes: Sequence[Take]) -> list[Sequence[str]]:
    return [each.signs for each in model.recognize_all(takes, "letters")]


def _read_by_ctc(network: LetterNetwork, take: Take) -> Sequence[str]:
    tracks = resampled_take(load_base_model().weights.gauge, take.frames, LETTER_HZ)
    hands = log_softmax(network.outputs(both_ways([tracks]))[0])
    return tuple(ctc_spelling(hands[hands[..., 0].sum(axis=1).argmin()]))


def _accuracy(takes: Sequence[Take], readings: Sequence[Sequence[str]]) -> float:
    errors = sum(Levenshtein.distance(take.signs, tuple(each)) for take, each in zip(takes, readings, strict=True))
    return 100 * (1 - errors / sum(len(take.signs) for take in takes))
