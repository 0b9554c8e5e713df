"""Lloyd's k-means, for S3VM-c. Each step lowers the rows' squared distances to their centres."""

import numpy as np

from .kernels import distances


def random_centres(X: np.ndarray, k: int, seed: int) -> np.ndarray:
    """k different rows of X to start from, or all of them if there are fewer."""
    return np.random.default_rng(seed).permutation(np.unique(X, axis=0))[:k]


def kmeans(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The cluster of each row, numbered from 0. A centre that loses all its rows is dropped."""
    previous = np.full(len(X), -1)
    while True:
        # Give each row to its nearest centre,
        clusters = distances(X, centres).argmin(axis=1)
        if np.array_equal(clusters, previous):
            return clusters
        # and move each centre to the mean of its rows.
        centres = np.array([X[clusters == i].mean(axis=0) for i in np.unique(clusters)])
        previous = clusters
