"""Models on disk: a NumPy zip of plain arrays and one JSON description. Nothing in it is a pickle."""

import json
from dataclasses import fields, is_dataclass
from math import isfinite
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np
from boltons.fileutils import atomic_save

from recognizer import RecognizerError, zip_files
from recognizer.arrays import Floats, Indices
from recognizer.drift import Levels
from recognizer.features import FeatureSpec
from recognizer.model import Model, Provenance
from recognizer.scoring.encoder import Encoder
from recognizer.scoring.gaussians import Gaussians
from recognizer.scoring.scorer import Scorer, Stream
from recognizer.topology import SHARED_STATES, Topology

VERSION = 1  # renaming or adding a field of any of these parts changes the format
PARTS = {
    part.__name__: part
    for part in (Model, Provenance, FeatureSpec, Topology, Levels, Scorer, Stream, Gaussians, Encoder)
}
MAX_BYTES = 1_000_000_000
MAX_DESCRIPTION_BYTES = 20_000_000
DAMAGE = (*zip_files.DAMAGE, LookupError, TypeError, AttributeError)


def save_model(model: Model, path: Path) -> None:
    """Replace the file in one step, so that a failure leaves the earlier model whole."""
    arrays: dict[str, Any] = {}
    description = json.dumps({"version": VERSION, "model": _described(model, "model", arrays)})
    with atomic_save(str(path), overwrite_part=True) as file:
        np.savez(file, description=np.frombuffer(description.encode(), np.uint8), **arrays)


def load_model(path: Path) -> Model:
    if not path.is_file():
        raise RecognizerError(f"there is no model at {path}: make one with `handsay setup` or `handsay train`")
    try:
        arrays = zip_files.read_arrays(path, MAX_BYTES)
        if arrays["description"].nbytes > MAX_DESCRIPTION_BYTES:
            raise ValueError(f"its description is over the limit of {MAX_DESCRIPTION_BYTES:,} bytes")
        description = json.loads(arrays["description"].tobytes())
        if description["version"] > VERSION:
            raise RecognizerError(f"the model {path} is from a newer handsay: upgrade to open it")
        with np.errstate(all="ignore"):
            return _checked(_built(description["model"], arrays))
    except DAMAGE as error:
        raise RecognizerError(f"{path} is damaged or is not a handsay model ({error})") from None


def _described(value: Any, name: str, arrays: dict[str, Any]) -> Any:
    if is_dataclass(value):
        parts = {
            each.name: _described(getattr(value, each.name), f"{name}.{each.name}", arrays) for each in fields(value)
        }
        return {"part": type(value).__name__, "fields": parts}
    if isinstance(value, np.ndarray):
        arrays[name] = value
        return {"array": name}
    if isinstance(value, tuple):
        return [_described(each, f"{name}.{number}", arrays) for number, each in enumerate(value)]
    return {"table": value} if isinstance(value, dict) else value


def _built(described: Any, arrays: dict[str, Any]) -> Any:
    match described:
        case {"part": part, "fields": parts}:
            return PARTS[part](**{name: _built(each, arrays) for name, each in parts.items()})
        case {"array": name}:
            return arrays.pop(name)  # so that a small file cannot describe a huge model
        case {"table": table}:
            return table
        case list():
            return tuple(_built(each, arrays) for each in described)
    return described


def _fits(value: Any, kind: Any) -> bool:
    """Whether it is what that annotation says, all the way down."""
    if kind in (Floats, Indices):
        return value.dtype.kind == ("f" if kind == Floats else "i") and bool((value < np.inf).all())  # nor NaN
    if not isinstance(value, int | float if kind is float else get_origin(kind) or kind):
        return False
    if is_dataclass(kind):
        return all(_fits(getattr(value, name), hint) for name, hint in get_type_hints(kind).items())
    if isinstance(value, tuple):
        return all(_fits(each, get_args(kind)[0]) for each in value)
    if isinstance(value, dict):
        return all(_fits(each, get_args(kind)[1]) for each in value.values())
    return value.encode(errors="replace").decode() == value if isinstance(value, str) else isfinite(value)


def _checked(model: Model) -> Model:
    """Scoring one frame tries the scorer's arrays against one another."""
    if not _fits(model, Model):
        raise ValueError("its parameters are not valid")
    features, topology, levels = model.features, model.topology, model.levels
    channels, states = len(features.channels), SHARED_STATES + sum(topology.lengths.tolist())
    scores = model.scorer.score(model.scorer.observe(np.zeros((1, 2 * channels))))
    shapes = [
        ((channels,), (features.centre, features.scale)),
        ((2, channels), (features.limits, levels.spreads)),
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
        not np.isfinite(scores).all()
        or topology.lengths.min() < 1
        or min(model.trained_on.sentences.values(), default=1) < 1
        or len(topology.chains) != len(topology.signs)
        or not 0 < features.rate_hz < 1e4
    ):
        raise ValueError("its parameters are not valid")
    return model
