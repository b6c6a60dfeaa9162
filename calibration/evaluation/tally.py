"""Counts of what went right and wrong."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from rapidfuzz.distance import Levenshtein

from device.takes import NOT_SIGNING, Take, base_glosses
from phrasebook.translator import Translation

RANKS = (1, 3, 5)


@dataclass(frozen=True)
class Trial:
    take: Take
    translation: Translation
    right_phrases: frozenset[str]  # those that the label is a way of signing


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
    confusions: Counter[tuple[str, str]] = field(default_factory=Counter)  # (signed, recognised)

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
            "confusions": [
                {"signed": signed, "recognised": recognised, "count": count}
                for (signed, recognised), count in self.confusions.most_common(10)
            ],
        }

    def _add(self, trial: Trial) -> None:
        signed, result = base_glosses(trial.take.signs), trial.translation
        if signed == (NOT_SIGNING,):
            self.rest_takes += 1
            self.rest_rejected += result.rejected
            return
        self.takes += 1
        self.signs += len(signed)
        self.right_sentences += result.signs == signed
        self.rejected += result.rejected
        for edit in Levenshtein.editops(signed, result.signs):
            self.deletions += edit.tag == "delete"
            self.insertions += edit.tag == "insert"
            if edit.tag == "replace":
                self.substitutions += 1
                self.confusions[signed[edit.src_pos], result.signs[edit.dest_pos]] += 1
        self.takes_in_book += bool(trial.right_phrases)
        self.phrase_within.update(rank for rank in RANKS if trial.right_phrases.intersection(result.phrases[:rank]))


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
