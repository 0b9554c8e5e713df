"""Distances and kernels as they are defined, for inputs too large for the textbook's forms."""

import numpy as np

from ...base.arrays import Floats


def squared_distances(X: Floats, Z: Floats) -> Floats:
    """|x_i - z_j|^2 by subtraction, one z at a time."""
    squares = np.empty((len(Z), len(X)))
    for j, z in enumerate(Z):
        differences = X - z
        squares[j] = np.einsum("ij,ij->i", differences, differences)
    return squares.T


def distance_matrix(X: Floats) -> Floats:
    return np.sqrt(squared_distances(X, X).T)  # It is symmetric: .T only gives it C order.


def kernel_matrix(X: Floats, width: float, kernel: str = "gaussian") -> Floats:
    if kernel == "linear":
        return X @ X.T
    with np.errstate(under="ignore"):
        return np.asarray(np.exp(-squared_distances(X, X).T / width**2))


def near_origin(X: Floats) -> Floats:
    """The rows within 2 of the origin. They are scaled by a power of two, so ties stay ties."""
    diameter = distance_matrix(X).max() or 1
    return np.asarray((X - X[0]) / 2.0 ** np.floor(np.log2(diameter)))
