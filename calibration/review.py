"""Finds the takes and signs that need another look, by recognising each take with a model that has not seen it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from device.takes import NOT_SIGNING, Take, base_glosses
from recognizer.label_fit import LabelFit, LabelFitter
from recognizer.poses import calibrated
from recognizer.training import Progress, train_gaussians, trainable

FOLDS = 3
SUSPECT_SHORTFALL = 0.6  # log score a frame


@dataclass(frozen=True)
class Review:
    fits: dict[Take, LabelFit]

    @classmethod
    def of(cls, takes: Sequence[Take], progress: Progress = iter) -> "Review":
        originals = dict(zip(calibrated(takes)[0], takes, strict=True))
        signing = sorted(
            (take for take in trainable(originals) if take.signs != (NOT_SIGNING,)), key=lambda take: take.signs
        )
        fits = {}
        for fold in progress(range(FOLDS if len(signing) >= FOLDS else 0)):
            fitter = LabelFitter(train_gaussians([take for place, take in enumerate(signing) if place % FOLDS != fold]))
            fits |= {originals[take]: fit for take in signing[fold::FOLDS] if (fit := fitter.fit(take))}
        return cls(fits)

    def likely_mislabelled(self) -> list[tuple[Take, LabelFit]]:
        """The likeliest first."""
        suspects = [(take, fit) for take, fit in self.fits.items() if fit.shortfall > SUSPECT_SHORTFALL]
        return sorted(suspects, key=lambda suspect: -suspect[1].shortfall)

    def missed_shares(self) -> dict[str, float]:
        """For each sign, the share of its occurrences that were not recognised. The weakest sign comes first."""
        made: Counter[str] = Counter()
        missed: Counter[str] = Counter()
        for take, fit in self.fits.items():
            label = base_glosses(take.signs)
            made.update(label)
            missed.update(
                label[edit.src_pos] for edit in Levenshtein.editops(label, fit.recognised) if edit.tag != "insert"
            )
        return {
            sign: missed[sign] / made[sign]
            for sign in sorted(made, key=lambda sign: (-missed[sign] / made[sign], made[sign]))
        }


def duplicates(takes: Sequence[Take]) -> list[list[Take]]:
    """Groups of takes with the very same readings."""
    groups = defaultdict(list)
    for take in takes:
        groups[take.frames.values.tobytes()].append(take)
    return [group for group in groups.values() if len(group) > 1]
