"""Hamerly's k-means: Lloyd's result, skipping the rows whose bounds show that they stay.

A tie goes to the first centre, and an empty cluster keeps its centre.
"""

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist

BUGS = (
    "iteration cap",
    "absolute tolerance on the centres",
    "empty cluster divides by zero",
    "cluster numbers in one byte",
    "dot-product distances",
    "last block of rows skipped",
)
BLOCK = 1024


def squared_distances(X, centres, bug):
    if bug == "dot-product distances":
        norms = (X * X).sum(axis=1)[:, None] + (centres * centres).sum(axis=1)
        return np.maximum(norms - 2 * X @ centres.T, 0)
    return cdist(X, centres, "sqeuclidean")


def reassign(X, centres, rows, clusters, upper, lower, bug):
    """Give these rows their nearest centre, and tight bounds."""
    if bug == "last block of rows skipped" and len(X) > BLOCK:
        rows = rows[rows < len(X) // BLOCK * BLOCK]
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        squares = squared_distances(X[block], centres, bug)
        nearest = squares.argmin(axis=1)
        at = np.arange(len(block)), nearest
        clusters[block], upper[block] = nearest, np.sqrt(squares[at])
        squares[at] = np.inf
        lower[block] = np.sqrt(squares.min(axis=1))


def means(X, clusters, centres, bug):
    members = csr_matrix((np.ones(len(X)), clusters, np.arange(len(X) + 1)), (len(X), len(centres)))
    sums = members.T @ X
    counts = np.bincount(clusters, minlength=len(centres))[:, None]
    with np.errstate(invalid="ignore"):
        moved = sums / counts
    return moved if bug == "empty cluster divides by zero" else np.where(counts, moved, centres)


def hamerly(X, centres, bug=None):
    X, centres = np.asarray(X, dtype=float), np.asarray(centres, dtype=float)
    clusters = np.zeros(len(X), np.uint8 if bug == "cluster numbers in one byte" else int)
    upper, lower = np.zeros(len(X)), np.zeros(len(X))
    reassign(X, centres, np.arange(len(X)), clusters, upper, lower, bug)
    for _ in range(20 if bug == "iteration cap" else 3000):
        old, centres = centres, means(X, clusters, centres, bug)
        drift = np.linalg.norm(centres - old, axis=1)
        if bug == "absolute tolerance on the centres" and drift.max() < 1e-4:
            break
        upper += drift[clusters]
        lower -= drift.max()
        between = cdist(centres, centres)
        np.fill_diagonal(between, np.inf)
        safe = between.min(axis=1) / 2
        stays = upper * (1 + 1e-9) < np.maximum(lower, safe[clusters])
        before = clusters.copy()
        reassign(X, centres, np.flatnonzero(~stays), clusters, upper, lower, bug)
        if np.array_equal(clusters, before):
            break
    return clusters.astype(int)


PROGRAMS = [("matrix", hamerly, BUGS)]
