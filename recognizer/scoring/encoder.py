"""A small neural network that describes each frame by its surroundings."""

from dataclasses import dataclass

import numpy as np

from recognizer.arrays import Floats, Indices

CONTEXT = np.array([-9, -6, -4, -2, 0, 2, 4, 6, 9])  # frames
REACH = int(CONTEXT[-1])


@dataclass(frozen=True, eq=False)
class Encoder:
    """It was trained to tell states apart. Its last layer is left off, so that new signs need no new outputs."""

    columns: Indices  # of the feature rows: one source's levels, and then their changes
    scale: Floats  # (columns,)
    layers: tuple[Floats, ...]  # (inputs + 1, outputs) each, the last row being the bias

    @property
    def size(self) -> int:
        return self.layers[-1].shape[1]

    def inputs(self, features: Floats) -> Floats:
        """A sensor that has dropped out reads as its mean, as it sometimes did in training."""
        rows = (features[..., self.columns] * self.scale).astype(np.float32)
        rows[np.isnan(rows)] = 0
        return rows

    def run(self, windows: Floats) -> Floats:
        for number, layer in enumerate(self.layers):
            windows = (np.maximum(windows, 0) if number else windows) @ layer[:-1] + layer[-1]
        return windows

    def encode(self, windows: Floats) -> Floats:
        """From (frames, context, features). NaN where the whole source is missing."""
        encoded = self.run(self.inputs(windows).reshape(len(windows), len(CONTEXT) * len(self.columns)))
        encoded[np.isnan(windows[:, len(CONTEXT) // 2, self.columns]).all(axis=1)] = np.nan
        return encoded
