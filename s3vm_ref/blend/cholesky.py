"""The Cholesky factor of a positive definite A: the lower triangular T with A = T T'.

NumPy's own copies A twice, and NumPy cannot solve with a triangular matrix. So this works in place,
a block of rows at a time, and leaves only small blocks to NumPy.
"""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats

BLOCK = 128  # rows: enough for fast matrix products, and few enough to invert cheaply


@dataclass(frozen=True)
class Cholesky:
    T: Floats  # The blocks above the diagonal are never read.

    @property
    def log_det(self) -> float:
        """The logarithm of A's determinant."""
        return float(2 * np.log(self.T.diagonal()).sum())

    def forward(self, B: Floats) -> Floats:
        """T^-1 B."""
        T, Z = self.T, np.empty(B.shape)
        for first in range(0, len(T), BLOCK):
            done, now = slice(first), slice(first, first + BLOCK)
            Z[now] = np.linalg.solve(T[now, now], B[now] - T[now, done] @ Z[done])
        return Z

    def solve(self, B: Floats) -> Floats:
        """A^-1 B."""
        T, Z = self.T, self.forward(B)
        for first in reversed(range(0, len(T), BLOCK)):
            now, done = slice(first, first + BLOCK), slice(first + BLOCK, None)
            Z[now] = np.linalg.solve(T[now, now].T, Z[now] - T[done, now].T @ Z[done])
        return Z


def factor(A: Floats) -> Cholesky:
    """Overwrites A, a block of columns at a time."""
    for first in range(0, len(A), BLOCK):
        done, now, later = slice(first), slice(first, first + BLOCK), slice(first + BLOCK, None)
        A[first:, now] -= A[first:, done] @ A[now, done].T
        A[now, now] = np.linalg.cholesky(A[now, now])
        A[later, now] = A[later, now] @ np.linalg.inv(A[now, now]).T
    return Cholesky(A)
