"""Lloyd's iteration by matrix products, and with Hamerly's bounds.

A tie goes to the earlier centre, and an empty cluster keeps its centre.
"""

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

TILED_BUGS = [
    "single-precision products trusted",
    "padding centres compete",
    "stops on a small absolute shift",
    "stops when few rows move",
    "iterations capped",
    "empty cluster divides by zero",
    "centres trained on a sample",
    "clusters stored in a byte",
]
BOUNDED_BUGS = [
    "lower bound follows the own centre",
    "bounds updated as squares",
    "gaps between centres not refreshed",
    "scattered updates collide",
]
LANES = 8
TILE = 1024
MAX_ITERATIONS = 2000


def _sums(X, clusters, k):
    m = len(X)
    members = sparse.csc_matrix((np.ones(m), clusters, np.arange(m + 1)), shape=(k, m))
    return members @ X, np.bincount(clusters, minlength=k)


def _means(sums, counts, centres):
    return np.divide(sums, counts[:, None], out=centres.copy(), where=counts[:, None] > 0)


def _nearest(X, centres, bug):
    """Screen in single precision, and settle the close calls by subtraction."""
    k = len(centres)
    if bug == "padding centres compete":
        centres = np.pad(centres, ((0, -k % LANES), (0, 0)))
    trusted = bug == "single-precision products trusted"
    origin = 0 if trusted else X.mean(axis=0)
    A, B = X - origin, centres - origin
    scale = max(np.abs(A).max(), np.abs(B).max()) or 1
    A, B = (A / scale).astype(np.float32), (B / scale).astype(np.float32)
    norms = (B * B).sum(axis=1)
    partial = norms - 2 * A @ B.T
    nearest = partial.argmin(axis=1)
    if not trusted:
        error = 5e-7 * (X.shape[1] + 4) * ((A * A).sum(axis=1) + norms.max())
        close = (partial <= (partial.min(axis=1) + error)[:, None]).sum(axis=1) > 1
        nearest[close] = cdist(X[close], centres, "sqeuclidean").argmin(axis=1)
    if bug == "clusters stored in a byte":
        nearest &= 0xFF
    return np.minimum(nearest, k - 1)


def _assign(X, centres, bug):
    return np.concatenate([_nearest(X[i : i + TILE], centres, bug) for i in range(0, len(X), TILE)])


def tiled(X, centres, bug=None):
    X, centres = np.asarray(X, float), np.asarray(centres, float)
    k = len(centres)
    training = X[:: 1 + len(X) // (256 * k)] if bug == "centres trained on a sample" else X
    clusters = np.full(len(training), -1)
    for _ in range(25 if bug == "iterations capped" else MAX_ITERATIONS):
        before, clusters = clusters, _assign(training, centres, bug)
        if (before != clusters).mean() <= (0.002 if bug == "stops when few rows move" else 0):
            break
        sums, counts = _sums(training, clusters, k)
        old, centres = centres, _means(sums, counts, centres)
        if bug == "empty cluster divides by zero":
            centres[counts == 0] = np.nan
            if not counts.all():
                break
        if bug == "stops on a small absolute shift" and ((centres - old) ** 2).sum() < 1e-4:
            break
    return _assign(X, centres, bug)


def _two_nearest(X, centres):
    distances = cdist(X, centres, "sqeuclidean")
    rows, nearest = np.arange(len(X)), distances.argmin(axis=1)
    first = distances[rows, nearest]
    distances[rows, nearest] = np.inf
    return nearest, np.sqrt(first), np.sqrt(distances.min(axis=1))


def bounded(X, centres, bug=None):
    X, centres = np.asarray(X, float), np.asarray(centres, float)
    k = len(centres)
    clusters, upper, lower = _two_nearest(X, centres)
    sums, counts = _sums(X, clusters, k)
    for iteration in range(MAX_ITERATIONS):
        old, centres = centres, _means(sums, counts, centres)
        shift = np.linalg.norm(centres - old, axis=1)
        others = shift[clusters] if bug == "lower bound follows the own centre" else shift.max()
        if bug == "bounds updated as squares":
            upper = np.hypot(upper, shift[clusters])
            lower = np.sqrt(np.maximum(lower**2 - others**2, 0))
        else:
            upper, lower = upper + shift[clusters], lower - others
        if iteration == 0 or bug != "gaps between centres not refreshed":
            half_gap = _two_nearest(centres, centres)[2] / 2
        doubtful = np.flatnonzero(upper * (1 + 1e-9) >= np.maximum(lower, half_gap[clusters]))
        before = clusters.copy()
        clusters[doubtful], upper[doubtful], lower[doubtful] = _two_nearest(X[doubtful], centres)
        moved = np.flatnonzero(before != clusters)
        if not len(moved):
            break
        if bug == "scattered updates collide":
            for sign, owner in (-1, before[moved]), (1, clusters[moved]):
                sums[owner] += sign * X[moved]
                counts[owner] += sign
        else:
            sums, counts = _sums(X, clusters, k)
    return clusters


PROGRAMS = [("matrix", tiled, TILED_BUGS), ("matrix", bounded, BOUNDED_BUGS)]
