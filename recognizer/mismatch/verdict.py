"""Whether the best mend that can be found is to be believed."""

from dataclasses import dataclass

import numpy as np

from device.data.channels import channel
from recognizer.mismatch.evidence import EXACT_MISFIT, Evidence, Fit
from recognizer.mismatch.mend import Mend
from recognizer.mismatch.search import best_fit

# The score by which a mend must beat the unmended readings to be used at all, and to be trusted.
TELLING_LEAD, SURE_LEAD = 3.5, 7.0
LOYALTY = 4.0  # a bonus for the trusted mend, so that the wearer is not told one thing and then another
# Readings that fit poorly either way, as untaught signs do, can always be made to fit somewhat better.
CHANCE_LEAD, MOST_CHANCE_MISFIT = 6.0, 0.8  # the lead is for each frame and each unit of misfit above EXACT_MISFIT
# That allowance grows as more takes are rejected: these are the shares rejected, and how much of it applies at each.
UNTAUGHT_BY_REJECTED = ((0.5, 0.9), (0.05, 1.0))
AMPLE_WEIGHT = 6.0  # independent frames: one untaught sign can look like a taught one from a glove that was turned
GROSS_LEAD = 2.0  # for each channel of each frame
USUAL_MISFIT, SURE_MISFIT = 0.8, 1.25


@dataclass(frozen=True, eq=False)
class Verdict:
    mend: Mend
    sure: bool = True
    strays: tuple[str, ...] = ()  # channels that are far out of range even so
    is_close: bool = False  # a mend was nearly believed


def judged(evidence: Evidence, before: Verdict, thorough: bool, rejected: float) -> Verdict:
    """`rejected` is the share of the latest takes that looked like no taught sign."""
    taught, weight = evidence.taught, evidence.weights.sum()
    unmended = evidence.fit(Mend.none(len(taught.channels)))
    # A sign or two that fit as they are could be made to fit in many other ways too.
    plausible = weight < AMPLE_WEIGHT and unmended.misfit < USUAL_MISFIT and len(evidence.pose_names) < 2
    best = unmended if plausible else best_fit(evidence, before.mend, unmended, thorough)
    untaught = 1 if taught.is_partial else np.interp(rejected, *UNTAUGHT_BY_REJECTED)
    by_chance = CHANCE_LEAD * untaught * weight * np.clip(best.misfit - EXACT_MISFIT, 0, MOST_CHANCE_MISFIT)
    if is_close := best.mend.changes_readings and best.score - unmended.score < TELLING_LEAD + by_chance:
        best = unmended
    if before.sure and before.mend.changes_anything:
        held = evidence.fit(before.mend)
        best = held if held.score + LOYALTY > best.score else best
    if taught.is_partial and evidence.has_takes and best.mend.changes_readings:
        return _only_if_plain(evidence, best, unmended, before)
    mend = before.mend if best.mend.is_like(before.mend, taught.scale) else best.mend
    strays = () if taught.is_partial and evidence.has_takes else taught.astray(mend.values(evidence.readings))
    return Verdict(mend, not strays and _is_sure(evidence, best, unmended, before), strays, is_close)


def _only_if_plain(evidence: Evidence, best: Fit, unmended: Fit, before: Verdict) -> Verdict:
    """To a model that knows little, a poor fit most likely means a new sign, and raises no doubt of the glove."""
    if best.mend.is_like(before.mend, evidence.taught.scale):
        return Verdict(before.mend, before.sure or best.misfit < SURE_MISFIT)
    mend, lead = best.mend, best.score - unmended.score
    gross = _is_unlike_a_sign(evidence, mend) and lead > GROSS_LEAD * evidence.weights.sum() * len(mend.sources)
    ample = gross or evidence.variety(mend) >= AMPLE_WEIGHT
    is_plain = ample and best.misfit < USUAL_MISFIT and lead > SURE_LEAD and not mend.fitted
    return Verdict(mend if is_plain else before.mend if before.sure else unmended.mend)


def _is_sure(evidence: Evidence, best: Fit, unmended: Fit, before: Verdict) -> bool:
    if not best.mend.changes_readings:
        return True
    gross = _is_unlike_a_sign(evidence, best.mend) and bool(evidence.taught.astray(evidence.readings))
    if not best.mend.is_like(before.mend, evidence.taught.scale):
        return gross and best.misfit < EXACT_MISFIT and not best.mend.fitted
    clear = before.sure or best.score - unmended.score > SURE_LEAD
    return clear and (gross or evidence.variety(best.mend) >= AMPLE_WEIGHT) and best.misfit < SURE_MISFIT


def _is_unlike_a_sign(evidence: Evidence, mend: Mend) -> bool:
    """Whether the mend changes too much for a new sign to explain it.

    One sign can pass for another with its fingers reordered or its turn rescaled, but hardly with more changed.
    """
    families = np.array([channel(name).family for name in evidence.taught.channels])
    crossed = (families != families[mend.sources]).any()
    return not len(mend.reversed) and bool(crossed or 2 * len(mend.rescaled) > len(families))
