"""One gloss often covers several signs. Each cluster of a gloss's takes gets a prototype of its own."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from device.data.takes import VARIANT_MARK
from recognizer.arrays import Floats
from recognizer.base.layers import unit
from training.clips import Clip

MOST_VARIANTS = 3
APART = 0.3  # in cosine distance: takes that are further apart on average are different signs
TAKES_WEIGHT = 1.0  # of a cluster's mean, beside the prototype that training found for the whole gloss


@dataclass(frozen=True, eq=False)
class Variant:
    name: str
    prototype: Floats
    clips: list[Clip]


def variants_of(prototypes: Mapping[str, Floats], clips: Sequence[Clip], embeddings: Floats) -> list[Variant]:
    """A gloss's commonest variant has its plain name. A gloss without clips keeps its prototype."""
    rows_of = defaultdict(list)
    for row, clip in enumerate(clips):
        rows_of[clip.sign].append(row)
    variants = []
    for sign, prototype in prototypes.items():
        for number, rows in enumerate(_clusters(rows_of[sign], embeddings), 1):
            blend = unit(prototype + TAKES_WEIGHT * unit(embeddings[rows].sum(axis=0)))
            name = f"{sign}{VARIANT_MARK}{number}" if number > 1 else sign
            variants.append(Variant(name, blend, [clips[row] for row in rows]))
    return variants


def _clusters(rows: list[int], embeddings: Floats) -> list[list[int]]:
    if len(rows) < 2:
        return [rows]
    tree = linkage(embeddings[rows], "average", "cosine")
    labels = fcluster(tree, APART, "distance")
    if labels.max() > MOST_VARIANTS:
        labels = fcluster(tree, MOST_VARIANTS, "maxclust")
    return sorted((np.array(rows)[labels == label].tolist() for label in np.unique(labels)), key=len, reverse=True)
