"""k-means (chapter 4).

Repeat Lloyd's two steps until no row changes its cluster:

1. Give each row to its nearest centre, by Euclidean distance.
2. Move each centre to the mean of its rows.

A centre that has no rows has no mean. Drop it, or leave it where it is.
"""

import numpy as np

from s3vm_ref.textbook.kernels import distances  # noqa: F401


def kmeans(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The cluster of each row of X, from 0 to k - 1. The k rows of `centres` are the start.

    distances(X, centres)[i, j] is the distance from row i to centre j.
    """
    raise NotImplementedError("write kmeans")
