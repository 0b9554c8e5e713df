"""How far from the exact answer a right program may be."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats

FLOAT32 = 1e-3  # the tolerance for a candidate that computes in single precision


def is_single(tolerance: float | None) -> bool:
    """Whoever asks for a tolerance this loose is also allowed single precision's rounding."""
    return tolerance is not None and tolerance >= FLOAT32


@dataclass(frozen=True)
class Precision:
    tolerance: float
    single: bool = False  # The candidate computes in single precision.
    # For a candidate that makes its own matrix: the error allowed in a squared distance, or the
    # relative error allowed in a kernel value or a weight.
    noise: float = 0.0
    claims: frozenset[str] = frozenset()  # what the candidate says of itself, among CLAIMS

    @property
    def eps(self) -> float:
        """The relative error of one rounding."""
        return float(np.finfo(np.float32 if self.single else np.float64).eps)

    def distance_noise(self, X: Floats) -> float:
        """The error of a squared distance that is computed as |x|^2 + |z|^2 - 2 x.z.

        It grows with |x|^2, so we expect rows far from the origin to be centred first.
        """
        centred = np.square(X - X.mean(axis=0)).sum(axis=1).max()
        uncentred = np.square(X).sum(axis=1).max()
        # Single precision loses the digits as it reads the rows, and sparse rows cannot be centred.
        cannot_centre = self.single or "sparse" in self.claims
        # Others may leave rows where they are up to 10 radii from the origin, 100 in the square.
        largest_square = uncentred if cannot_centre else min(uncentred, 100 * centred)
        # A few roundings in the formula, and those of sums over d columns, which grow as sqrt(d).
        roundings = 8 + 2 * np.sqrt(X.shape[1])
        return float(self.eps * roundings * max(centred, largest_square))

    def weight_noise(self, X: Floats, width: float) -> float:
        """The same in exp(-|x - z|^2 / width^2). LIBSVM does not centre, so neither need others."""
        return float(4 * self.eps * np.square(X / width).sum(axis=1).max())

    def height_error(self, heights: Floats) -> Floats:
        """The error in each distance that the noise in its square can cause."""
        if not self.noise:
            return np.zeros(heights.shape)
        return np.asarray(self.noise / np.maximum(heights, np.sqrt(self.noise)))
