"""Squared distances, by differences or by one matrix product."""

import numpy as np
from scipy.spatial.distance import cdist


def squared(A, B, expanded=False):
    if not expanded:
        return cdist(A, B, "sqeuclidean")
    return np.maximum((A * A).sum(1)[:, None] + (B * B).sum(1) - 2 * A @ B.T, 0)
