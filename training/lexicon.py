"""What is known of the signs beside their takes: which glosses are one sign, and how ASL-LEX describes each."""

import csv
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from recognizer.arrays import Floats

Entries = Mapping[str, Sequence[Mapping[str, str]]]  # ASL-LEX's rows for each gloss

PROPERTIES = (
    *("Handshape", "SelectedFingers", "Flexion", "FlexionChange", "Spread", "ThumbPosition", "SignType", "Movement"),
    *("RepeatedMovement", "MajorLocation", "MinorLocation", "Contact", "NonDominantHandshape", "UlnarRotation"),
)


def same_signs(path: Path) -> dict[str, set[str]]:
    """The other glosses that the source files some of each sign's clips under."""
    others = defaultdict(set)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            others[row["sign"]].add(row["same_as"])
            others[row["same_as"]].add(row["sign"])
    return others


def read_entries(path: Path) -> Entries:
    """ASL-LEX names a gloss's variants as in rent_1 and rent_2."""
    entries = defaultdict(list)
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        for row in csv.DictReader(file):
            entries[re.sub(r"_\d$", "", row["EntryID"]).upper().replace("_", "-")].append(row)
    return dict(entries)


def phonology(entries: Entries, signs: Sequence[str]) -> list[Floats]:
    """For each property, (signs, values): 1 where any of the gloss's entries has that value."""
    tables: list[Floats] = []
    for name in PROPERTIES:
        found = [{row[name] for row in entries.get(sign, ())} - {""} for sign in signs]
        values = sorted(set().union(*found))
        tables.append(np.array([[value in own for value in values] for own in found], np.float32))
    return tables
