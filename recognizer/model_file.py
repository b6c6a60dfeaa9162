"""Models on disk: a NumPy zip of plain arrays and one JSON description. Nothing in it is a pickle."""

import json
import zipfile
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from boltons.fileutils import atomic_save

from recognizer import RecognizerError
from recognizer.features import FeatureSpec
from recognizer.gaussians import Gaussians, GaussianScorer
from recognizer.model import Model, Provenance
from recognizer.topology import SHARED_STATES, Topology

VERSION = 1
MAX_BYTES = 1_000_000_000
SPEC_ARRAYS = ("centre", "scale", "limits")
GAUSSIAN_ARRAYS = ("columns", "projection", "means", "covariances")


def save_model(model: Model, path: Path) -> None:
    """Replace the file in one step, so that a failure leaves the earlier model whole."""
    spec = model.features
    description = {
        "version": VERSION,
        "channels": spec.channels,
        "rate_hz": spec.rate_hz,
        "sensor_hz": spec.sensor_hz,
        "signs": model.topology.signs,
        "sources": len(model.scorer.sources),
        "trained_on": asdict(model.trained_on),
        "poses": model.poses,
    }
    arrays: dict[str, Any] = {
        "description": np.frombuffer(json.dumps(description).encode(), np.uint8),
        "lengths": model.topology.lengths,
        "transitions": model.topology.transitions,
        **{name: getattr(spec, name) for name in SPEC_ARRAYS},
    }
    for number, source in enumerate(model.scorer.sources):
        arrays |= {f"{name}{number}": getattr(source, name) for name in GAUSSIAN_ARRAYS}
    with atomic_save(str(path), overwrite_part=True) as file:
        np.savez(file, **arrays)


def load_model(path: Path) -> Model:
    if not path.is_file():
        raise RecognizerError(f"there is no model at {path}: make one with `handsay train`")
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise RecognizerError(f"{path} is too large for a model: the limit is {MAX_BYTES:,} bytes")
        with np.load(path, allow_pickle=False) as arrays:
            description = json.loads(arrays["description"].tobytes())
            if description["version"] > VERSION:
                raise RecognizerError(f"the model {path} is from a newer handsay: upgrade to open it")
            return _checked(_assemble(description, arrays))
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError) as error:
        raise RecognizerError(f"{path} is damaged or is not a handsay model ({error})") from None


def _assemble(description: dict[str, Any], arrays: Any) -> Model:
    trained_on = description["trained_on"]
    return Model(
        FeatureSpec(
            tuple(description["channels"]),
            description["rate_hz"],
            description["sensor_hz"],
            *(arrays[name] for name in SPEC_ARRAYS),
        ),
        Topology(tuple(description["signs"]), arrays["lengths"], arrays["transitions"]),
        GaussianScorer(
            tuple(
                Gaussians(*(arrays[f"{name}{number}"] for name in GAUSSIAN_ARRAYS))
                for number in range(description["sources"])
            )
        ),
        Provenance(**trained_on | {"signers": tuple(trained_on["signers"])}),
        description["poses"],
    )


def _checked(model: Model) -> Model:
    """Scoring one frame tries nearly every array against the others."""
    topology = model.topology
    scores = model.scorer.score(np.zeros((1, 2 * len(model.features.channels))))
    if not scores.shape[1] == topology.state_count == SHARED_STATES + topology.lengths.sum():
        raise ValueError("its parts disagree on the number of states")
    if not np.isfinite(scores).all() or len(topology.chains) != len(topology.signs):
        raise ValueError("its parameters are not valid")
    return model
