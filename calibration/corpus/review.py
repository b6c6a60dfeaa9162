"""Finds the takes and signs that need another look, by recognising each take with a model that has not seen it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from calibration.corpus.packing import readings_digest
from device.data.takes import NOT_SIGNING, Take, base_glosses
from recognizer.label_fit import LabelFit, LabelFitter
from recognizer.poses import calibrated
from recognizer.training.held_out import HeldOut, folds
from recognizer.training.progress import Progress
from recognizer.training.sentences import trainable

FOLDS = 3
SUSPECT_SHORTFALL = 1.0  # log score a frame. Any higher, and labels that were spoiled on purpose begin to be missed.


@dataclass(frozen=True)
class Review:
    cases: list[tuple[HeldOut, LabelFitter]]
    originals: dict[Take, Take]  # by their calibrated copies
    progress: Progress

    @classmethod
    def of(cls, takes: Sequence[Take], progress: Progress = iter) -> "Review":
        originals = dict(zip(calibrated(takes)[0], takes, strict=True))
        by_device = defaultdict(list)  # one model cannot span gloves with different channels
        for take in trainable(originals):
            if take.signs != (NOT_SIGNING,):
                by_device[frozenset(take.frames.channels)].append(take)
        cases = []
        for signing in by_device.values():
            for fold in folds(signing, FOLDS, progress) if len(signing) >= FOLDS else ():
                fitter = LabelFitter(fold.model)
                cases += [(held_out, fitter) for held_out in fold.held_out]
        return cls(cases, originals, progress)

    @property
    def judged(self) -> int:
        """How many labels can be tested: each of their signs is in other takes too."""
        return sum(_can_judge(*case) for case in self.cases)

    def likely_mislabelled(self) -> list[tuple[Take, LabelFit]]:
        """The likeliest first. A take is searched only if other signs look as if they might fit it better."""
        fits = self._fits(lambda *case: _can_judge(*case) and _has_rivals(*case))
        suspects = [(take, fit) for take, fit in fits if fit.shortfall > SUSPECT_SHORTFALL]
        return sorted(suspects, key=lambda suspect: -suspect[1].shortfall)

    def missed_shares(self) -> dict[str, float]:
        """For each sign, the share of its occurrences that were not recognised. The weakest sign comes first."""
        made: Counter[str] = Counter()
        missed: Counter[str] = Counter()
        for take, fit in self._fits(lambda *_: True):
            label = base_glosses(take.signs)
            made.update(label)
            missed.update(
                label[edit.src_pos] for edit in Levenshtein.editops(label, fit.recognised) if edit.tag != "insert"
            )
        return {
            sign: missed[sign] / made[sign]
            for sign in sorted(made, key=lambda sign: (-missed[sign] / made[sign], made[sign]))
        }

    def _fits(self, is_wanted: Callable[[HeldOut, LabelFitter], bool]) -> Iterator[tuple[Take, LabelFit]]:
        for place in self.progress(range(len(self.cases))):
            held_out, fitter = self.cases[place]
            if is_wanted(held_out, fitter) and (fit := fitter.fit_features(held_out.features, held_out.take.signs)):
                yield self.originals[held_out.take], fit


def _can_judge(held_out: HeldOut, fitter: LabelFitter) -> bool:
    return fitter.model.signs.issuperset(base_glosses(held_out.take.signs))


def _has_rivals(held_out: HeldOut, fitter: LabelFitter) -> bool:
    return held_out.states is None or fitter.has_rivals(held_out.features, held_out.states)


def duplicates(takes: Sequence[Take]) -> list[list[Take]]:
    """Groups of takes with the very same readings."""
    groups = defaultdict(list)
    for take in takes:
        groups[readings_digest(take.frames)].append(take)
    return [group for digest, group in groups.items() if digest and len(group) > 1]
