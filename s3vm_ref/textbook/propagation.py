"""Label propagation, for S3VM-p: an unlabeled row scores the weighted mean of its neighbours.

W_ij is the weight of the edge between rows i and j. F has a column of scores for each class. In
its labeled part F_l, a row has 1 for its own class and 0 for the others.
"""

import numpy as np


def harmonic(W: np.ndarray, F_l: np.ndarray) -> np.ndarray:
    """Equation 1: F_u = Lambda_uu^-1 W_ul F_l. The Laplacian Lambda is diag(W's row sums) - W."""
    l = len(F_l)
    # W_ii is both added and subtracted in Lambda_ii, so it can go. If it stayed, a row's sum such
    # as 1 + 1e-20 would be rounded to 1, and the weak edge would be lost.
    W = W - np.diag(W.diagonal())
    Lambda = np.diag(W.sum(axis=1)) - W
    # Lambda_uu has no inverse if some rows are cut off from every label. So solve only for the
    # others, R, and leave those at 0. Lambda[np.ix_(R, R)] is the block with rows and columns R.
    R = reached_rows(W, l)
    F = np.zeros((len(W), F_l.shape[1]))
    F[R] = np.linalg.solve(Lambda[np.ix_(R, R)], W[R, :l] @ F_l)
    return F[l:]


def reached_rows(W: np.ndarray, l: int) -> np.ndarray:
    """The unlabeled rows to which some chain of edges leads from a labeled row."""
    reached = np.arange(len(W)) < l  # at first, just the labeled rows
    while True:
        # Add each new row that has an edge to a reached one, until there is none.
        next_to_reached = W[reached].any(axis=0) & ~reached
        if not next_to_reached.any():
            return np.flatnonzero(reached)[l:]  # The first l are the labeled rows.
        reached |= next_to_reached


def iterate(W: np.ndarray, F_l: np.ndarray, F_u: np.ndarray, steps: int) -> np.ndarray:
    """Average `steps` times from a first guess F_u. The reached rows tend to equation 1."""
    l = len(F_l)
    T = W / W.sum(axis=1, keepdims=True)  # each row's weights, as shares
    for _ in range(steps):
        F_u = T[l:] @ np.vstack([F_l, F_u])  # The labeled rows never change.
    return F_u
