"""Models on disk: a NumPy zip of plain arrays and one JSON description. Nothing in it is a pickle."""

import json
import zipfile
import zlib
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
from boltons.fileutils import atomic_save

from recognizer import RecognizerError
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
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, AttributeError, RuntimeError)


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
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise RecognizerError(f"{path} is too large for a model: the limit is {MAX_BYTES:,} bytes")
        with np.load(path, allow_pickle=False) as arrays:
            description = json.loads(arrays["description"].tobytes())
            if description["version"] > VERSION:
                raise RecognizerError(f"the model {path} is from a newer handsay: upgrade to open it")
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


def _built(described: Any, arrays: Any) -> Any:
    match described:
        case {"part": part, "fields": parts}:
            return PARTS[part](**{name: _built(each, arrays) for name, each in parts.items()})
        case {"array": name}:
            return arrays[name]
        case {"table": table}:
            return table
        case list():
            return tuple(_built(each, arrays) for each in described)
    return described


def _checked(model: Model) -> Model:
    """Scoring one frame tries nearly every array against the others."""
    topology, channels = model.topology, len(model.features.channels)
    scores = model.scorer.score(model.scorer.observe(np.zeros((1, 2 * channels))))
    states = {scores.shape[1], topology.state_count, len(model.levels.means), SHARED_STATES + topology.lengths.sum()}
    if len(states) > 1 or {model.features.limits.shape[1], model.levels.means.shape[1]} != {channels}:
        raise ValueError("its parts disagree in size")
    if (
        not np.isfinite(scores).all()
        or len(topology.chains) != len(topology.signs)
        or not 0 < model.features.rate_hz < 1e4
    ):
        raise ValueError("its parameters are not valid")
    return model
