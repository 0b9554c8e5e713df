"""Lloyd's k-means, for S3VM-c. Each step lowers the rows' squared distances to their centres."""

import numpy as np

from .kernels import distances


def random_centres(X: np.ndarray, k: int, seed: int) -> np.ndarray:
    """k different rows of X to start from, or all of them if there are fewer."""
    different_rows = np.unique(X, axis=0)  # Of two equal centres, one would get no row.
    return np.random.default_rng(seed).permutation(different_rows)[:k]


def kmeans(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The cluster of each row, numbered from 0. A centre that loses all its rows is dropped."""
    previous = np.full(len(X), -1)  # No row has a cluster yet.
    while True:
        # Step 1: give each row to its nearest centre. Stop if no row has moved.
        clusters = distances(X, centres).argmin(axis=1)
        if np.array_equal(clusters, previous):
            return clusters
        # Step 2: move each centre to the mean of its rows. np.unique lists the clusters in use.
        centres = np.array([X[clusters == i].mean(axis=0) for i in np.unique(clusters)])
        previous = clusters
