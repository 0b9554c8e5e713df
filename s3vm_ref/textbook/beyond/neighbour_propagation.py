"""Label propagation without a width to choose: equation 1 on a graph of nearest neighbours.

Among many rows, equation 1 gives nearly the same scores to all, and one class takes every row.
The small differences still rank the rows, so step 3 stretches them.
"""

import numpy as np

from ..propagation import harmonic, reached_rows

NEIGHBOURS = 10  # the usual choice; twice as many gave no better labels


def propagate(D: np.ndarray, F_l: np.ndarray, F_svm: np.ndarray) -> np.ndarray:
    """The unlabeled rows' scores. F_l and F_svm have a 1 for each row's class, and else 0."""
    # Step 1: the graph.
    W, l = neighbour_graph(D), len(F_l)

    # Step 2: equation 1. It leaves a row at 0 if no label reaches it.
    F = harmonic(W, F_l)
    R = reached_rows(W, l) - l
    if len(R) > 0:
        F[R] = sharpen(F[R], shares=F_svm[R].mean(axis=0))
    return F


def neighbour_graph(D: np.ndarray) -> np.ndarray:
    """Join each row to its nearest, by a Gaussian of half the distance to the last of them."""
    W = np.zeros(D.shape)
    for i in range(len(D)):
        nearest = np.argsort(D[i])[1 : NEIGHBOURS + 1]  # The first is row i itself.
        width = D[i, nearest[-1]] / 2
        W[i, nearest] = np.exp(-((D[i, nearest] / width) ** 2))
    return W + W.T


def sharpen(F: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Step 3: the flatter the scores are, the more of a stretched copy replaces them."""
    mean, deviation = F.mean(axis=0), np.sqrt(F.var(axis=0).sum())
    if deviation < 1e-9:  # All rows score the same, but for rounding.
        return np.tile(shares, (len(F), 1))
    # The stretched scores have the mean and the deviation of true labels in those shares.
    stretched = shares + (F - mean) * deviation_of_labels(shares) / deviation
    # The sharpness is 1 if every score is 0 or 1, and near 0 if the scores are flat.
    sharpness = deviation / deviation_of_labels(mean)
    return sharpness * F + (1 - sharpness) * stretched


def deviation_of_labels(shares: np.ndarray) -> float:
    """A column of 0s and 1s with the mean p has the variance p (1 - p)."""
    return np.sqrt(np.sum(shares * (1 - shares)))
