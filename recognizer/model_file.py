"""Models on disk: a NumPy zip of plain arrays, and one JSON description that names them. Nothing in it is a pickle."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from device.data import zip_files
from device.data.errors import DamagedFile, HandsayError
from recognizer.array_file import save_described
from recognizer.arrays import Floats
from recognizer.base.model import BaseModel, load_base_model
from recognizer.base.own import OwnSigns
from recognizer.base.points import CHANNELS
from recognizer.base.stream import Steps
from recognizer.first_model_format import from_first_version
from recognizer.model import Model, Provenance
from recognizer.models import AnyModel
from recognizer.scoring.encoder import Encoder, Perceptron
from recognizer.topology import SHARED_STATES

VERSION = 3  # the description's keys are the fields of a Model and its parts, so changing one changes the format
ENCODERS = {Perceptron.kind: Perceptron}
MAX_BYTES = 1_000_000_000
MAX_DESCRIPTION_BYTES = 20_000_000
DAMAGE = (*zip_files.DAMAGE, LookupError, TypeError, AttributeError)

Arrays = dict[str, Any]


@dataclass(frozen=True)
class Overlay:
    """All of a base model but its weights, which are those of whichever release opens it."""

    own: OwnSigns
    trained_on: Provenance
    only_own: bool


def save_model(model: AnyModel, path: Path) -> None:
    if isinstance(model, BaseModel):
        overlay = Overlay(model.own, model.trained_on, model.only_own)
        save_described({"version": VERSION, "overlay": overlay}, path)
    else:
        save_described({"version": VERSION, "model": model}, path)


def load_model(path: Path) -> AnyModel:
    if not path.is_file():
        raise HandsayError(f"there is no model at {path}: make one with `handsay setup` or `handsay train`")
    try:
        arrays = zip_files.read_arrays(path, MAX_BYTES)
        if arrays["description"].nbytes > MAX_DESCRIPTION_BYTES:
            raise ValueError(f"its description is over the limit of {MAX_DESCRIPTION_BYTES:,} bytes")
        description = msgspec.json.decode(arrays["description"].tobytes())
        if description["version"] > VERSION:
            raise HandsayError(f"the model {path} is from a newer handsay: upgrade to open it")
        if "overlay" in description:
            return _over_base(_built(arrays, Overlay, description["overlay"]))
        described = (
            from_first_version(description["model"], arrays) if description["version"] < 2 else description["model"]
        )
        with np.errstate(all="ignore"):
            return _checked(_built(arrays, Model, described))
    except DAMAGE as error:
        raise DamagedFile(f"{path} is damaged or is not a handsay model ({error})") from None


def _built(arrays: Arrays, kind: Any, described: Any) -> Any:
    return msgspec.convert(described, kind, dec_hook=partial(_part, arrays))


def _part(arrays: Arrays, kind: Any, described: Any) -> Any:
    """An encoder of whichever kind, or an array."""
    if kind is Encoder:
        return _built(arrays, ENCODERS[described["kind"]], described)
    array = arrays.pop(described)  # so that a small file cannot describe a huge model
    if array.dtype.kind != ("f" if kind == Floats else "i") or not (array < np.inf).all():  # nor NaN
        raise ValueError("its parameters are not valid")
    return array


def _over_base(overlay: Overlay) -> BaseModel:
    """Deriving its states, and scoring one step, tries the arrays against one another."""
    own = overlay.own
    model = replace(load_base_model(), own=own, trained_on=overlay.trained_on, only_own=overlay.only_own)
    rows = own.frame_counts.sum()
    if (
        (own.frame_counts.shape, own.times.shape, own.readings.shape)
        != ((len(own.labels),), (rows,), (rows, len(CHANNELS)))
        or own.frame_counts.min(initial=1) < 1
        or own.states.lengths.shape != (len(own.states.signs),)
        or own.states.lengths.min(initial=1) < 1
        or (own.states.signs and own.states.biases.shape != (1 + sum(own.states.lengths.tolist()),))
    ):
        raise ValueError("its parts disagree in size")
    if not np.isfinite(model.states.scores(Steps.of_rest(1, model.weights))).all():
        raise ValueError("its parameters are not valid")
    return model


def _checked(model: Model) -> Model:
    """Scoring one frame tries the scorer's arrays against one another."""
    features, topology, levels = model.features, model.topology, model.levels
    channels, states = len(features.channels), SHARED_STATES + sum(topology.lengths.tolist())
    scores = model.scorer.score(model.scorer.observe(np.zeros((1, 2 * channels))))
    shapes = [
        ((channels,), (features.centre, features.scale)),
        ((2, channels), (features.limits, levels.spreads)),
        ((2, channels), [] if levels.still is None else [levels.still]),
        ((2, channels), [] if levels.wearings is None else [levels.wearings.sum(axis=0)]),
        ((states, channels), (levels.means, levels.variances)),
        ((states, 3), (topology.transitions,)),
        ((1, states), (scores,)),
        ((states,), [each.gaussians.subunits for each in model.scorer.streams]),
    ]
    if any(array.shape != shape for shape, arrays in shapes for array in arrays) or any(
        each.learned and len(each.gaussians.means) != states for each in model.scorer.streams
    ):
        raise ValueError("its parts disagree in size")
    if (
        (model.borrowed and not (model.borrowed.is_sound and model.borrowed.features.channels == features.channels))
        or not np.isfinite(scores).all()
        or topology.lengths.min() < 1
        or min(model.trained_on.sentences.values(), default=1) < 1
        or len(topology.chains) != len(topology.signs)
        or not 0 < features.rate_hz < 1e4
        or not 1 <= topology.duration_weight < 100
    ):
        raise ValueError("its parameters are not valid")
    return model
