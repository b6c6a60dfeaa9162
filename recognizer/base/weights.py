"""The base model's files: NumPy zips of half-precision arrays, each with a JSON description that names them."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from device.data import zip_files
from device.data.errors import DamagedFile, HandsayError
from recognizer.array_file import save_described
from recognizer.arrays import Floats
from recognizer.base.encoder import Encoder
from recognizer.base.gauge import Gauge
from recognizer.base.layers import Layer
from recognizer.base.letters.network import LetterWeights

VERSION = 1  # of the features and the network's form too
MAX_BYTES = 100_000_000

Part = TypeVar("Part", "Weights", LetterWeights)


@dataclass(frozen=True, eq=False)
class Weights:
    gauge: Gauge
    encoder: Encoder
    signs: tuple[str, ...]  # each gloss, directly followed by its other variants, as in RENT~2
    prototypes: Floats  # (signs, embedding) of unit length
    drawing: tuple[Layer, ...]  # a perceptron from a prototype to a movement

    @cached_property
    def fingerprint(self) -> str:
        return f"{VERSION}-{zlib.crc32(self.prototypes.tobytes() + self.encoder.out[0].tobytes()):08x}"


def letters_file(weights: Path) -> Path:
    return weights.with_stem(f"{weights.stem}-letters")


def save_weights(weights: Weights | LetterWeights, path: Path) -> None:
    save_described({"version": VERSION, "weights": weights}, path, stored_as=np.float16)


def load_weights(path: Path, kind: type[Part]) -> Part:
    if not path.is_file():
        raise HandsayError(f"there is no base model at {path}: install handsay again")
    try:
        arrays = zip_files.read_arrays(path, MAX_BYTES)
        description = msgspec.json.decode(arrays["description"].tobytes())
        if description["version"] != VERSION:
            raise HandsayError(f"the base model {path} is for another version of handsay")
        return msgspec.convert(description["weights"], kind, dec_hook=lambda _, name: arrays[name].astype(np.float32))
    except (*zip_files.DAMAGE, LookupError, TypeError) as error:
        raise DamagedFile(f"{path} is damaged or is not a base model ({error})") from None
