"""How far apart two rows are, and how alike. An SVM sees its rows only through a kernel K."""

import numpy as np


def distances(X: np.ndarray, Z: np.ndarray) -> np.ndarray:
    """D_ij = |x_i - z_j|, the distance from row i of X to row j of Z. (Not the paper's D.)"""
    return np.array([np.linalg.norm(x - Z, axis=1) for x in X])


def mean_distance(D: np.ndarray) -> float:
    """The paper's delta: the mean of D_ij over all pairs i < j."""
    # triu_indices lists the places above the diagonal, so each pair counts once.
    return D[np.triu_indices(len(D), k=1)].mean()


def linear_kernel(X: np.ndarray) -> np.ndarray:
    """K_ij = x_i . x_j"""
    return X @ X.T


def gaussian_kernel(D: np.ndarray, width: float) -> np.ndarray:
    """K_ij = exp(-D_ij^2 / width^2): 1 for equal rows, and nearly 0 beyond twice the width."""
    return np.exp(-((D / width) ** 2))
