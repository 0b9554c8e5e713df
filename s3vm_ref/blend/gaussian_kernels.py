"""Powers of the centred Gaussian matrix. In a high one, the data's main directions drown the rest.

Centring takes a mean over all rows, and a product of two matrices takes a sum over them. Here both
run over the landmarks, which is exact in a small table and Nystrom's approximation in a large one.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..base.arrays import Floats, Ints, blocks
from ..kernels import default_width, gaussian

Distances: TypeAlias = Callable[[Ints, Ints], Floats]  # between two sets of rows, by their numbers


class GaussianKernel:
    """One power's columns for the l labeled rows, with a diagonal that is 1 on average there."""

    def __init__(self, distances: Distances, landmarks: Ints, l: int, power: int) -> None:
        self._distances, self._landmarks, self._labeled = distances, landmarks, np.arange(l)
        D = distances(landmarks, landmarks)
        self._delta = default_width(D)
        K, to_labeled = gaussian(D, self._delta, out=D), self._gaussian(landmarks, self._labeled)
        # The mean of each column over the landmarks, and the mean of all those entries.
        self._landmark_means, self._labeled_means = K.mean(axis=0), to_labeled.mean(axis=0)
        self._mean = K.mean()
        self._centre(K, self._landmark_means, self._landmark_means)
        self._centre(to_labeled, self._landmark_means, self._labeled_means)

        # A row of K^power is that row of K, times K^(power - 1). So keep the latter.
        self._lower_power: Floats | None = None
        if power > 1:
            self._lower_power = to_labeled
            for _ in range(power - 2):
                self._lower_power = K @ self._lower_power

        self._size = 1.0  # `columns` divides by it, and is needed to find its true value.
        parts = blocks(l, max(l, len(K)), entries=2**18)
        self.K_ll = np.vstack([self.columns(self._labeled[rows]) for rows in parts])
        self._size = float(self.K_ll.diagonal().mean()) or 1.0  # It is 0 if all rows are equal.
        self.K_ll /= self._size

    def columns(self, rows: Ints) -> Floats:
        """The kernel between these rows and the labeled ones."""
        to_landmarks = self._gaussian(rows, self._landmarks)
        row_means = to_landmarks.mean(axis=1)
        if self._lower_power is None:
            K = self._gaussian(rows, self._labeled)
            self._centre(K, row_means, self._labeled_means)
        else:
            self._centre(to_landmarks, row_means, self._landmark_means)
            K = to_landmarks @ self._lower_power
        return K / self._size

    def _gaussian(self, rows: Ints, columns: Ints) -> Floats:
        D = self._distances(rows, columns)
        return gaussian(D, self._delta, out=D)

    def _centre(self, K: Floats, row_means: Floats, column_means: Floats) -> None:
        K -= column_means
        K -= row_means[:, None] - self._mean
