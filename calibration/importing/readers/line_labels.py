"""Finds a label that a recorder wrote into each of a glove's lines."""

import numpy as np
import polars as pl

from calibration.importing.facts import LABEL_WORDS
from calibration.importing.headings import STATUS
from calibration.importing.sensors import SENSOR

WORD = r"(\p{L}[\w'-]*)"
NAMED = rf"(?i)[\s,;|]*\b(?:{LABEL_WORDS})\s*[:=]\s*{WORD}"
FIRST, LAST = rf"^\s*{WORD}\s*(?:[:,|]|->)\s*", rf"\s*(?:[\s,;|]|[-=]>)\s*{WORD}\s*$"
PAIRS_SAMPLED = 100
MOST = 0.8


def label_pattern(texts: pl.Series) -> str | None:
    """A regular expression that captures the label and matches its punctuation, or None."""
    if len(texts) < 2:
        return None
    firsts = np.unique(np.linspace(0, len(texts) - 2, PAIRS_SAMPLED, dtype=int))
    lines, nexts = texts.gather(firsts), texts.gather(firsts + 1)
    if lines.str.contains(NAMED).sum() > len(lines) / 2:
        return NAMED
    for pattern in FIRST, LAST:
        words = lines.str.extract(pattern)
        usual = words.filter(words.is_duplicated()).drop_nulls().unique()
        shapes = lines.str.replace(pattern, "").str.replace_all(r"[-\d.\s]", "")
        lasting = (words == nexts.str.extract(pattern)).sum() > MOST * len(lines)
        alike = (shapes == shapes.mode()[0]).sum() > MOST * len(lines)
        if (
            len(usual) > 1
            and lasting
            and alike
            and not any(STATUS.match(word) or SENSOR.search(word) for word in usual)
        ):
            return pattern
    return None
