"""The base model's accuracy, through the public commands.

The shipped weights have learned from every WLASL signer. So the WLASL rows need HANDSAY_HELD_OUT_WEIGHTS to name the
weights that `training` makes on the way, without the signers that they are tested on.
"""

import csv
import os
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from statistics import mean
from unittest import mock

import numpy as np

import handsay
from benchmarks._timing import show
from calibration.exchange.tables import read_table, write_table
from device.data.takes import Take, glosses
from phrasebook.book import SHIPPED, read_phrasebook
from recognizer.base.hat import seen_from_hat
from recognizer.base.model import load_base_model
from tests.support.commands import objects, output
from tests.support.data import shared
from tests.support.landmarks import at_rest, fidgeting, mirrored, without_body
from training.clips import clips_of
from training.joining import joined_takes
from training.lexicon import same_signs
from training.signers import HELD_OUT_SIGNERS, TEST_SIGNERS

WLASL_NAMES = {"GREY": "GRAY", "FLOWERS": "FLOWER"}  # of copycat's signs
BLIND_GLOSSES = Path(__file__).parents[1] / "tests/phrasebook/blind_glosses.csv"
ADAPTED_SENTENCES, JOININGS = 10, 3


def main(folder: Path) -> None:
    if weights := os.environ.get("HANDSAY_HELD_OUT_WEIGHTS"):
        with mock.patch.dict(os.environ, HANDSAY_BASE_WEIGHTS=weights):
            held_out = [take for take in read_table(shared("corpora/wlasl.parquet")) if take.signer in HELD_OUT_SIGNERS]
            takes = [take for take in held_out if take.signer in TEST_SIGNERS]
            single_signs(folder, takes)
            apartment(folder, takes)
            own_words(folder, held_out)
    else:
        print("  WLASL is left out: set HANDSAY_HELD_OUT_WEIGHTS (see docs/model-card.md)")
    copycat(folder)
    videos(folder)


def single_signs(folder: Path, takes: list[Take]) -> None:
    views = {
        "as filmed": takes,
        "mirrored": list(map(mirrored, takes)),
        "with no body points": list(map(without_body, takes)),
        "every third frame": [replace(take, frames=take.frames[::3]) for take in takes],
        "from a hat (simulated)": list(map(seen_from_hat, takes)),
    }
    for view, seen in views.items():
        results = _recognized(folder, seen, "--grammar", "single")
        _share(f"{len(takes)} single signs of all, {view}: first", _among(takes, results, 1), "65" * (seen is takes))
        _share("  in five", _among(takes, results, 5), "88" * (seen is takes))


def apartment(folder: Path, takes: list[Take]) -> None:
    model = load_base_model()
    book = read_phrasebook(SHIPPED["apartment"]).taught(model.signs)
    (grammar := folder / "signs.jsgf").write_text(f"public <sign> = {' | '.join(sorted(book.signs))};")
    own = [take for take in takes if take.signs[0] in book.signs]
    results = _recognized(folder, own, "--grammar", grammar)
    _share(f"{len(own)} single signs of the book's {len(book.signs)}: first", _among(own, results, 1), "93")

    texts = defaultdict(set)
    for text, pattern in book.rows():
        texts[pattern].add(text)
    joined = joined_takes(texts, clips_of(own, model.weights.gauge), Random(0))
    for view, seen in (("as filmed", joined), ("from a hat (simulated)", list(map(seen_from_hat, joined)))):
        results = _recognized(folder, seen, "--phrasebook", "apartment")
        right = (texts[take.signs] & {*each["phrases"][:3]} for take, each in zip(joined, results, strict=True))
        _share(f"{len(joined)} joined patterns, {view}: phrase in three", right, "98" * (seen is joined))
        _share(
            "  first", (texts[take.signs] & {*each["phrases"][:1]} for take, each in zip(joined, results, strict=True))
        )
        _share("  marked not sure", (each["rejected"] for each in results))

    alike = _same_signs()
    unrelated = [take for take in takes if book.signs.isdisjoint(alike[take.signs[0]] | {*take.signs})]
    rng = np.random.default_rng(0)
    others = {
        "signs that are in no phrase": unrelated,
        "hands held still (simulated)": [at_rest(take, rng) for take in takes[::4]],
        "fidgeting (simulated)": [fidgeting(take, rng) for take in takes[::4]],
    }
    for what, each in others.items():
        results = _recognized(folder, each, "--phrasebook", "apartment")
        _share(f"{len(each)} takes of {what}: not sure", (result["rejected"] for result in results))


def own_words(folder: Path, takes: list[Take]) -> None:
    """Sentences that a model wrote from the book's English, without seeing its patterns."""
    texts = defaultdict(set)
    with BLIND_GLOSSES.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            texts[glosses(row["signs"])].add(row["text"])
    needed = set().union(*texts)
    clips = clips_of([take for take in takes if take.signs[0] in needed], load_base_model().weights.gauge)
    joined = [take for seed in range(JOININGS) for take in joined_takes(texts, clips, Random(seed))]
    results = _recognized(folder, joined, "--phrasebook", "apartment")
    right = [
        [text in texts[take.signs] for text in each["phrases"]] for take, each in zip(joined, results, strict=True)
    ]
    what = f"{len(joined) // JOININGS} of {len(texts)} blind sentences, joined {JOININGS} times"
    _share(f"{what}: phrase in three", (any(each[:3]) for each in right), "90")
    _share("  first", (any(each[:1]) for each in right))
    unsure = (result["rejected"] for result, each in zip(results, right, strict=True) if any(each[:3]))
    _share("  in three, but marked not sure", unsure)


def copycat(folder: Path) -> None:
    table = shared("corpora/copycat.csv.gz")
    named = (
        replace(take, signs=tuple(WLASL_NAMES.get(sign, sign) for sign in take.signs)) for take in read_table(table)
    )
    takes = [take for take in named if "WAGON" not in take.signs]
    labels = sorted({" ".join(take.signs) for take in takes})
    (book := folder / "book.csv").write_text("text,signs\n" + "".join(f"{label},{label}\n" for label in labels))

    def right(tested: list[Take], results: list[dict], within: int) -> list[bool]:
        return [" ".join(take.signs) in each["phrases"][:within] for take, each in zip(tested, results, strict=True)]

    results = _recognized(folder, takes, "--phrasebook", book)
    _share(
        f"copycat, {len(takes)} takes of {len(labels)} sentences, no teaching: in three", right(takes, results, 3), "85"
    )
    _share("  first", right(takes, results, 1))
    _share("  marked not sure", (each["rejected"] for each in results))
    _share("  with a false spelled word", (each["spelled"] for each in results))
    for signer in (signers := sorted({take.signer for take in takes})):
        listed = zip(takes, right(takes, results, 3), strict=True)
        _share(f"  in three, for {signer}", (is_right for take, is_right in listed if take.signer == signer))
    adapted = []
    for signer in signers:
        Random(0).shuffle(own := [take for take in takes if take.signer == signer])
        write_table(own[:ADAPTED_SENTENCES], lesson := folder / "lesson.parquet")
        output("adapt", lesson, "--model", "asl", "--out", model := folder / f"{signer}.model")
        tested = own[ADAPTED_SENTENCES:]
        adapted += right(tested, _recognized(folder, tested, "--phrasebook", book, model=model), 1)
    _share(f"  after adapt on {ADAPTED_SENTENCES} of the signer's takes: first", adapted, "90")
    [*_, report] = objects("evaluate", table, "--split", "signer", "--grammar", shared("corpora/copycat.jsgf"))
    show("copycat, trained on the other signers, its grammar: sign error", 100 * report["sign_error"], "%", "4.8")


def videos(folder: Path) -> None:
    signs = shared("video/signs")
    output("import", signs, "--label-from", "name", "--out", table := folder / "videos.parquet")
    takes = read_table(table)
    results = _recognized(folder, takes, "--grammar", "single")
    _share(f"from pixels, {len(takes)} videos, of all signs: in five", _among(takes, results, 5), "85")
    _share("  first", _among(takes, results, 1))

    stream = handsay.load_model("asl").stream(phrasebook="apartment")
    began = time.process_time()
    for take in takes:
        for row in range(len(take.frames)):
            stream.push(take.frames[row : row + 1])
        stream.finish()
    share = (time.process_time() - began) / sum(take.frames.seconds for take in takes)
    show("recognition beyond tracking, a frame at a time", 100 * share, "% of a core", "10")


def _recognized(folder: Path, takes: Sequence[Take], *options: object, model: object = "asl") -> list[dict]:
    (table := folder / "takes.parquet").unlink(missing_ok=True)
    write_table([replace(take, name=str(number), signs=()) for number, take in enumerate(takes)], table)
    return objects("recognize", table, "--model", model, *options)


def _among(takes: Sequence[Take], results: Sequence[dict], best: int) -> list[bool]:
    alike = _same_signs()
    return [
        any(signs[0] in {*take.signs, *alike[take.signs[0]]} for signs in result["alternatives"][:best])
        for take, result in zip(takes, results, strict=True)
    ]


@cache
def _same_signs() -> dict[str, set[str]]:
    return same_signs(shared("corpora/wlasl_same_sign.csv"))


def _share(what: str, outcomes: Iterable[object], target: str = "") -> None:
    show(what, 100 * mean(map(bool, outcomes)), "%", target)
