"""Powers of the centred Gaussian matrix. In a high one, the data's main directions drown the rest.

Centring takes a mean over all rows, and a product of two matrices takes a sum over them. Here both
run over the landmarks, which is exact in a small table and Nystrom's approximation in a large one.
"""

import numpy as np

from ..base.arrays import Floats, Ints, blocks
from ..kernels import gaussian
from .space import Space


class GaussianPowers:
    """Their columns for the l labeled rows, scaled so that each diagonal is 1 on average there."""

    def __init__(self, space: Space, l: int, powers: dict[str, int]) -> None:
        self._space, self._labeled, self._powers = space, np.arange(l), powers
        # The mean of each column over the landmarks, and the mean of all those entries.
        K = self._gaussian(space.landmarks, space.landmarks)
        to_labeled = self._gaussian(space.landmarks, self._labeled)
        self._landmark_means, self._labeled_means = K.mean(axis=0), to_labeled.mean(axis=0)
        self._mean = K.mean()
        row_means = K.mean(axis=1)
        self._centre(K, row_means, self._landmark_means)
        self._centre(to_labeled, row_means, self._labeled_means)

        # A row of K^p is that row of K, times K^(p - 1). So keep the latter for each power p > 1.
        self._lower: dict[str, Floats] = {}
        for name, power in powers.items():
            if power > 1:
                self._lower[name] = to_labeled
                for _ in range(power - 2):
                    self._lower[name] = K @ self._lower[name]

        self.widest = max(l, len(K))  # the most numbers that `columns` makes for a row at once
        self._sizes = dict.fromkeys(powers, 1.0)
        self.K_ll = {name: np.empty((l, l)) for name in powers}
        for rows in blocks(l, self.widest, entries=2**18):
            for name, block in self.columns(self._labeled[rows]).items():
                self.K_ll[name][rows] = block
        for name, K_ll in self.K_ll.items():
            self._sizes[name] = float(K_ll.diagonal().mean()) or 1.0  # 0 if all rows are equal
            K_ll /= self._sizes[name]

    def columns(self, rows: Ints) -> dict[str, Floats]:
        """Each power between these rows and the labeled ones."""
        to_landmarks = self._gaussian(rows, self._space.landmarks)
        row_means = to_landmarks.mean(axis=1)
        self._centre(to_landmarks, row_means, self._landmark_means)
        found: dict[str, Floats] = {}
        K: Floats
        for name, power in self._powers.items():
            if power > 1:
                K = to_landmarks @ self._lower[name]
            else:
                K = self._gaussian(rows, self._labeled)
                self._centre(K, row_means, self._labeled_means)
            found[name] = K / self._sizes[name]
        return found

    def _gaussian(self, rows: Ints, columns: Ints) -> Floats:
        D = self._space.distances(rows, columns)
        return gaussian(D, self._space.width, out=D)

    def _centre(self, K: Floats, row_means: Floats, column_means: Floats) -> None:
        K -= column_means
        K -= row_means[:, None] - self._mean
