"""One take teaches a new sign, or the wearer's own way of making a known one. The encoder is never retrained."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from device.data.errors import HandsayError
from device.data.takes import Take
from recognizer.base.fitting import fitted
from recognizer.base.model import BaseModel
from recognizer.base.own import OwnSigns, newest
from recognizer.base.points import CHANNELS, hands_and_body
from recognizer.training.progress import Progress


def taught(model: BaseModel, takes: Sequence[Take], progress: Progress = iter) -> BaseModel:
    """Takes may be whole sentences. Those without a label or without a hand in view, and poses, are passed over."""
    usable = [take for take in takes if take.labelled and _shows_a_hand(take)]
    if not usable:
        raise HandsayError("none of the takes has both a label and a hand's landmarks")
    weights, earlier = model.weights, model.own.takes()
    encoded = dict(zip(earlier, model.own.steps.by_take(weights), strict=False))
    own = OwnSigns.of(kept := newest([*earlier, *usable]))
    known = {number: encoded[take] for number, take in enumerate(kept) if take in encoded}
    own = fitted(weights, own, known, progress)
    return replace(model, own=own, trained_on=model.trained_on.extended(usable))


def _shows_a_hand(take: Take) -> bool:
    return bool(len(take.frames)) and not np.isnan(hands_and_body(take.frames.select(CHANNELS))[0]).all()
