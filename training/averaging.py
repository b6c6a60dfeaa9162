"""`python -m training.averaging CORPORA_FOLDER` makes the parts of signs that a glove borrows. It needs no PyTorch."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import click
import numpy as np

from device.data.takes import VARIANT_MARK
from recognizer.arrays import Floats, Indices
from recognizer.base.model import load_base_model
from recognizer.base.weights import Weights
from recognizer.parts.shipped import FINGERS, MOTION, SHAPE, SHIPPED, Parts, columns, save_parts
from training.clips import Clip
from training.corpora import Corpora
from training.lexicon import Entries
from training.measuring import STILLNESS, stages_of

BENDS = np.array([columns(finger)[0] for finger in FINGERS])
TELLING_SHAPE = np.append(BENDS, columns("thumb")[4])
TELLING = np.append(TELLING_SHAPE, columns("up", "place"))  # what tells the variants of a gloss apart
SAME_SIGN, SAME_SHAPE = 4.0, 1.0  # squared distances in those columns
NEIGHBOURS, NEIGHBOURS_WORTH = 3, 0.3  # in takes
SHAPE_SHARE, LEAST_SHAPE_TAKES, MOST_SHAPE_TAKES = 0.5, 8, 500
USUAL_SCATTER, USUAL_SCATTER_TAKES = 0.5, 2
UPRIGHT_LETTERS = "ABDEFIRSUVW"
# WLASL has no take of these. Each is a hand shape of ASL-LEX, and the movement there that it has, if any.
MISSING_LETTERS = {"X": ("bent_1", ""), "Y": ("y", ""), "Z": ("1", "Z-shaped")}


def parts_of(clips: Sequence[Clip], stills: Sequence[Clip], entries: Entries, weights: Weights) -> Parts:
    clips = [clip for clip in clips if clip.seen[0].any()]
    measures = np.array([stages_of(clip) for clip in clips])
    centre, spread = measures[:, :, 0].mean(axis=(0, 1)), measures[:, :, 0].std(axis=(0, 1))
    takes = _by_sign(clips, np.nan_to_num((measures - centre) / spread))
    pictures = _by_sign(stills, (np.array([stages_of(still)[0, 0] for still in stills]) - centre) / spread)

    signs = _with_neighbours({sign: _usual(each, TELLING, SAME_SIGN) for sign, each in takes.items()}, takes, weights)
    shapes = _hand_shapes(takes, entries)
    upright = np.mean([signs[letter] for letter in UPRIGHT_LETTERS], axis=0)
    for sign, stages in signs.items():
        # The tracker misjudges hidden fingers. Other signs with the same hand shape show it from other sides.
        listed = [shapes[name] for name in _steady_shapes(entries.get(sign, ())) if name in shapes]
        if listed:
            nearest = min(listed, key=lambda shape: np.square(shape - stages[:, 0])[:, TELLING_SHAPE].sum())
            _reshape(stages, nearest, SHAPE_SHARE)
    for sign, each in pictures.items():
        share = SHAPE_SHARE if sign in signs else 1
        _reshape(signs.setdefault(sign, upright.copy()), np.median(each, axis=0), share)
    for letter, (shape, movement) in MISSING_LETTERS.items():
        alike = [sign for sign in takes if movement and _described_as(entries.get(sign, ()), shape, movement)]
        signs[letter] = upright.copy()
        if alike:
            signs[letter][:, 0] = np.mean([signs[sign][:, 0] for sign in alike], axis=0)
        _reshape(signs[letter], shapes[shape], 1)
    names = tuple(sorted(signs))
    scatter = np.array([_scatter(takes.get(name), signs[name]) for name in names], np.float32)
    return Parts(
        names, np.array([signs[name] for name in names]), scatter, (STILLNESS - centre[MOTION]) / spread[MOTION]
    )


def _by_sign(clips: Sequence[Clip], values: Floats) -> dict[str, Floats]:
    signs = np.array([clip.sign for clip in clips])
    return {sign: values[signs == sign] for sign in np.unique(signs).tolist()}


def _usual(takes: Floats, telling: Indices, same: float) -> Floats:
    """The mean of the commonest variant, of (takes, stages, 2, WIDTH). Two takes have no commonest."""
    points = takes[:, :, 0, telling]
    distances = np.square(points[:, None] - points).sum(axis=-1).mean(axis=-1)
    likeness = np.exp(-distances / same)
    weights = np.sqrt(likeness[likeness.sum(axis=1).argmax()]) if len(takes) > 2 else None
    return np.average(takes, axis=0, weights=weights)


def _scatter(takes: Floats | None, stages: Floats) -> float:
    """Few takes say little of how signers differ, so a usual value counts too."""
    squares = [] if takes is None else np.square(takes - stages)[:, :, 0, TELLING].mean(axis=(1, 2)).tolist()
    return (sum(squares) + USUAL_SCATTER_TAKES * USUAL_SCATTER) / (max(len(squares) - 1, 0) + USUAL_SCATTER_TAKES)


def _with_neighbours(signs: Mapping[str, Floats], takes: Mapping[str, Floats], weights: Weights) -> dict[str, Floats]:
    """Each leans on the signs that the base model finds most like it, so that none rests on a single take."""
    rows = [row for row, sign in enumerate(weights.signs) if VARIANT_MARK not in sign and sign in signs]
    names, prototypes = [weights.signs[row] for row in rows], weights.prototypes[rows]
    nearest = np.argsort(-prototypes @ prototypes.T, axis=1)[:, 1 : 1 + NEIGHBOURS]
    leaning = {}
    for name, others in zip(names, nearest, strict=True):
        share = NEIGHBOURS_WORTH / (NEIGHBOURS_WORTH + len(takes[name]))
        leaning[name] = (1 - share) * signs[name] + share * np.mean([signs[names[each]] for each in others], axis=0)
    return leaning


def _hand_shapes(takes: Mapping[str, Floats], entries: Entries) -> dict[str, Floats]:
    """(WIDTH,) for each of ASL-LEX's hand shapes that enough takes hold throughout."""
    found: dict[str, list[Floats]] = defaultdict(list)
    for sign, each in takes.items():
        if len(names := _steady_shapes(entries.get(sign, ()))) == 1:
            found[names[0]] += list(each[:, 1:-1].mean(axis=1, keepdims=True))
    return {
        name: _usual(np.array(each[:MOST_SHAPE_TAKES]), TELLING_SHAPE, SAME_SHAPE)[0, 0]
        for name, each in found.items()
        if len(each) >= LEAST_SHAPE_TAKES
    }


def _steady_shapes(rows: Sequence[Mapping[str, str]]) -> list[str]:
    changes = any(row["FlexionChange"] == "1.0" for row in rows)
    return [] if changes else sorted({row["Handshape"] for row in rows})


def _described_as(rows: Sequence[Mapping[str, str]], shape: str, movement: str) -> bool:
    return _steady_shapes(rows) == [shape] and any(row["Movement"] == movement for row in rows)


def _reshape(stages: Floats, shape: Floats, share: float) -> None:
    stages[:, 0, SHAPE] += share * (shape[SHAPE] - stages[:, 0, SHAPE])


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), default=SHIPPED, help="By default, the package's."
)
def main(corpora: Path, out: Path) -> None:
    """Average the parts of each sign in WLASL, with the stills and ASL-LEX, which are in the folder CORPORA."""
    source, weights = Corpora(corpora), load_base_model().weights
    stills = source.stills(weights.gauge, np.random.default_rng(0))
    save_parts(parts_of(source.clips(weights.gauge), stills, source.entries(), weights), out)
    click.echo(f"wrote {out}")


if __name__ == "__main__":
    main()
