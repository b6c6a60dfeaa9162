"""A small Gaussian mixture of Lab colours, in OpenCV's 8-bit units."""

from dataclasses import dataclass

import numpy as np

from device.frames import Floats

LEAST_SPREAD = np.diag([6.0, 2.0, 2.0]) ** 2  # shading moves lightness far more than hue
ROUNDS = 12


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats  # (components,)
    means: Floats  # (components, 3)
    covariances: Floats  # (components, 3, 3)

    @classmethod
    def fit(cls, colours: Floats, components: int) -> "Mixture":
        """EM, from equal slices along the colours' widest direction, so that it needs no seed."""
        widest = np.linalg.eigh(np.cov(colours.T))[1][:, -1]
        ranks = (colours @ widest).argsort().argsort()
        shares = np.eye(components)[:, ranks * components // len(colours)]
        for _ in range(ROUNDS):
            totals = shares.sum(axis=1) + 1e-9
            means = shares @ colours / totals[:, None]
            offsets = colours - means[:, None]
            scatter = (offsets * shares[..., None]).transpose(0, 2, 1) @ offsets
            mixture = cls(totals / totals.sum(), means, scatter / totals[:, None, None] + LEAST_SPREAD)
            scores = mixture._scores(colours)
            shares = np.exp(scores - np.logaddexp.reduce(scores))
        return mixture

    @classmethod
    def from_json(cls, stored: dict[str, object]) -> "Mixture":
        """Raises KeyError, TypeError or ValueError if this is no mixture."""
        weights, means, covariances = (np.array(stored[key], float) for key in ("weights", "means", "covariances"))
        count = len(weights)
        if not count or (weights.shape, means.shape, covariances.shape) != ((count,), (count, 3), (count, 3, 3)):
            raise ValueError("its parts do not match in size")
        if not all(np.isfinite(part).all() for part in (weights, means, covariances)) or weights.min() <= 0:
            raise ValueError("it holds impossible numbers")
        np.linalg.cholesky(covariances)
        return cls(weights, means, covariances)

    def to_json(self) -> dict[str, object]:
        return {name: part.tolist() for name, part in vars(self).items()}

    def log_density(self, colours: Floats) -> Floats:
        return np.logaddexp.reduce(self._scores(colours))

    def _scores(self, colours: Floats) -> Floats:
        """(components, colours)"""
        roots = np.linalg.cholesky(self.covariances)
        whitened = (colours - self.means[:, None]) @ np.linalg.inv(roots).transpose(0, 2, 1)
        peaks = np.log(self.weights / roots.diagonal(axis1=1, axis2=2).prod(axis=1)) - 1.5 * np.log(2 * np.pi)
        return peaks[:, None] - np.einsum("kni,kni->kn", whitened, whitened) / 2
