"""One take teaches a new sign, or the wearer's own way of making a known one. The encoder is never retrained."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from device.data.errors import HandsayError
from device.data.takes import Take
from recognizer.base.fitting import fitted_to
from recognizer.base.model import BaseModel
from recognizer.base.own import OwnSigns, OwnSteps, newest
from recognizer.base.points import CHANNELS, hands_and_body
from recognizer.base.stream import steps_of
from recognizer.training.progress import Progress


def taught(model: BaseModel, takes: Sequence[Take], progress: Progress = iter) -> BaseModel:
    """Takes may be whole sentences. Those without a label or without a hand in view, and poses, are passed over."""
    usable = [take for take in takes if take.labelled and _shows_a_hand(take)]
    if not usable:
        raise HandsayError("none of the takes has both a label and a hand's landmarks")
    weights, earlier = model.weights, model.own.takes()
    encoded = dict(zip(earlier, model.own.steps.by_take(weights), strict=False))
    own = OwnSigns.of(kept := newest([*earlier, *usable]))
    stored = own.takes()
    by_take = [encoded.get(kept[n]) or steps_of(weights, stored[n].frames) for n in progress(range(len(kept)))]
    steps = OwnSteps.of(weights, by_take)
    states = fitted_to(weights, list(zip(own.labels, steps.by_take(weights), strict=True)))
    own = replace(own, steps=steps, states=states)
    return replace(model, own=own, trained_on=model.trained_on.extended(usable))


def _shows_a_hand(take: Take) -> bool:
    return bool(len(take.frames)) and not np.isnan(hands_and_body(take.frames.select(CHANNELS))[0]).all()
