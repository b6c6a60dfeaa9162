"""Counts of what went right and wrong."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import sqrt
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein

from device.data.takes import NOT_SIGNING, Take, base_glosses
from phrasebook.translator import Translation
from recognizer.arrays import sums_by

RANKS = (1, 3, 5)
FIRST_TAKES = 10
NOTHING = ""  # in place of a sign that was deleted or inserted
MIN_WEARINGS = 5
RESAMPLES = 2000
Z_95 = 1.96


@dataclass(frozen=True)
class Trial:
    take: Take
    translation: Translation
    right_phrases: frozenset[str]  # those that the label is a way of signing
    turn: int = 0  # how many takes of its wearing came before it


@dataclass
class Tally:
    takes: int = 0
    signs: int = 0
    deletions: int = 0
    substitutions: int = 0
    insertions: int = 0
    right_sentences: int = 0
    rejected: int = 0
    rest_takes: int = 0
    rest_rejected: int = 0
    takes_in_book: int = 0
    phrase_within: Counter[int] = field(default_factory=Counter)
    outcomes: Counter[tuple[str, str]] = field(default_factory=Counter)  # (signed, recognised)
    errors_by_take: list[tuple[tuple[str, str], int, int]] = field(default_factory=list)  # wearing, errors, signs
    tested: set[Take] = field(default_factory=set)  # random splits test some takes many times

    @classmethod
    def of(cls, trials: Iterable[Trial]) -> "Tally":
        tally = cls()
        for trial in trials:
            tally._add(trial)
        return tally

    @property
    def sign_error(self) -> float | None:
        return _share(self.deletions + self.substitutions + self.insertions, self.signs)

    def summary(self) -> dict[str, object]:
        """Shares are fractions, and None where there was nothing to count."""
        return {
            "takes": self.takes,
            "signs": self.signs,
            "deletions": self.deletions,
            "substitutions": self.substitutions,
            "insertions": self.insertions,
            "accuracy": None if self.sign_error is None else 1 - self.sign_error,
            "sign_error": self.sign_error,
            "sentence_accuracy": _share(self.right_sentences, self.takes),
            "takes_in_phrasebook": self.takes_in_book,
            **{f"phrase_top_{rank}": _share(self.phrase_within[rank], self.takes_in_book) for rank in RANKS},
            "rejected": _share(self.rejected, self.takes),
            "not_signing_takes": self.rest_takes,
            "not_signing_rejected": _share(self.rest_rejected, self.rest_takes),
            "confusions": self.confusions()[:10],
        }

    def confusions(self) -> list[dict[str, Any]]:
        """Each sign that was taken for another, the commonest first."""
        return [
            {"signed": signed, "recognised": recognised, "count": count}
            for (signed, recognised), count in self.outcomes.most_common()
            if signed != recognised and NOTHING not in (signed, recognised)
        ]

    def by_sign(self) -> list[dict[str, Any]]:
        """The most often missed sign comes first. Ties go to the one that was signed more often."""
        counts: Counter[str] = Counter()
        for (signed, _), count in self.outcomes.items():
            counts[signed] += count
        rows = [(1 - self.outcomes[sign, sign] / count, sign, count) for sign, count in counts.items() if sign]
        rows.sort(key=lambda row: (-row[0], -row[2], row[1]))
        return [{"sign": sign, "count": count, "missed": missed} for missed, sign, count in rows]

    def interval(self) -> tuple[float, float] | None:
        """A 95% interval of the sign error: a bootstrap of whole wearings if there are enough, or else of takes.

        A bootstrap is too narrow when there are few errors, so the result also covers the Wilson interval.
        """
        if not self.errors_by_take:
            return None
        names, units = np.unique(["\n".join(wearing) for wearing, _, _ in self.errors_by_take], return_inverse=True)
        counts = np.array([row[1:] for row in self.errors_by_take], float)
        if len(names) >= MIN_WEARINGS:
            counts = sums_by(units, counts, len(names)).astype(float)
        rng = np.random.default_rng(0)
        totals = np.array([counts[rng.integers(len(counts), size=len(counts))].sum(axis=0) for _ in range(RESAMPLES)])
        low, high = np.quantile(totals[:, 0] / totals[:, 1], [0.025, 0.975])
        least, most = _wilson_interval(min(self.sign_error or 0, 1), sum(len(take.signs) for take in self.tested))
        return min(float(low), least), max(float(high), most)

    def _add(self, trial: Trial) -> None:
        signed, result = base_glosses(trial.take.signs), trial.translation
        if signed == (NOT_SIGNING,):
            self.rest_takes += 1
            self.rest_rejected += result.rejected
            return
        self.takes += 1
        self.tested.add(trial.take)
        self.signs += len(signed)
        self.right_sentences += result.signs == signed
        self.rejected += result.rejected
        edits, recognised_as = Levenshtein.editops(signed, result.signs), list(signed)
        for edit in edits:
            self.deletions += edit.tag == "delete"
            self.insertions += edit.tag == "insert"
            self.substitutions += edit.tag == "replace"
            if edit.tag == "insert":
                self.outcomes[NOTHING, result.signs[edit.dest_pos]] += 1
            else:
                recognised_as[edit.src_pos] = NOTHING if edit.tag == "delete" else result.signs[edit.dest_pos]
        self.outcomes.update(zip(signed, recognised_as, strict=True))
        self.errors_by_take.append((trial.take.wearing, len(edits), len(signed)))
        self.takes_in_book += bool(trial.right_phrases)
        self.phrase_within.update(rank for rank in RANKS if trial.right_phrases.intersection(result.phrases[:rank]))


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _wilson_interval(share: float, count: int) -> tuple[float, float]:
    pull = Z_95**2 / count
    middle, reach = share + pull / 2, Z_95 * sqrt(share * (1 - share) / count + pull / (4 * count))
    return max(0.0, (middle - reach) / (1 + pull)), min(1.0, (middle + reach) / (1 + pull))
