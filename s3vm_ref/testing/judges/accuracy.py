"""How far from the exact answer a right program may be."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats

FLOAT32 = 1e-3  # the tolerance for a candidate that computes in single precision


def is_single(tolerance: float | None) -> bool:
    """Whoever asks for a tolerance this loose is also allowed single precision's rounding."""
    return tolerance is not None and tolerance >= FLOAT32


@dataclass(frozen=True)
class Accuracy:
    tolerance: float
    single: bool = False
    # For a candidate that makes its own matrix: the error allowed in a squared distance, or the
    # relative error allowed in a kernel value or a weight.
    noise: float = 0.0

    @property
    def eps(self) -> float:
        return float(np.finfo(np.float32 if self.single else np.float64).eps)

    def distance_noise(self, X: Floats) -> float:
        """The error of |x|^2 + |z|^2 - 2 x.z, on rows that are centred if they are far from 0."""
        centred = np.square(X - X.mean(axis=0)).sum(axis=1).max()
        uncentred = np.square(X).sum(axis=1).max()
        # Single precision loses those digits as it reads the rows, before it can centre them.
        reach = uncentred if self.single else min(uncentred, 100 * centred)
        return float(self.eps * (8 + 2 * np.sqrt(X.shape[1])) * max(centred, reach))

    def weight_noise(self, X: Floats, width: float) -> float:
        """The same in exp(-|x - z|^2 / width^2). LIBSVM does not centre, so neither need others."""
        return float(4 * self.eps * np.square(X / width).sum(axis=1).max())

    def height_error(self, heights: Floats) -> Floats:
        """The error in each distance that the noise in its square can cause."""
        if not self.noise:
            return np.zeros(heights.shape)
        return np.asarray(self.noise / np.maximum(heights, np.sqrt(self.noise)))
