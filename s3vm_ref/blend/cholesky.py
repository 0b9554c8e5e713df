"""The Cholesky factor of a positive definite A, by cvxopt's LAPACK."""

import numpy as np
from cvxopt import lapack, matrix

from ..base.arrays import Floats


class Cholesky:
    def __init__(self, A: Floats) -> None:
        self._factor = matrix(A.T)  # A is symmetric, and LAPACK stores a matrix by its columns.
        lapack.potrf(self._factor)
        self.log_det = float(2 * np.log(np.asarray(self._factor).diagonal()).sum())

    def solve(self, B: Floats) -> Floats:
        """A^-1 B."""
        X = matrix(B.astype(np.float64))
        lapack.potrs(self._factor, X)
        return np.asarray(X)

    def diagonal_of_inverse(self) -> Floats:
        """It overwrites the factor."""
        lapack.potri(self._factor)
        return np.asarray(self._factor).diagonal()
