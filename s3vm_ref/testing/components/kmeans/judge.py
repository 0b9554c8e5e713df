"""The judge of `kmeans`."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from ....base.arrays import Array, Floats, Ints
from ...engine.invariants import Invariant
from ...engine.matrices import squared_distances
from ...engine.precision import Precision


@dataclass(frozen=True)
class LloydRun:
    """Lloyd's steps, to their end."""

    clusters: Ints
    steps: int
    forced: bool  # No row was ever tied between two centres, and no cluster emptied.


def judge_kmeans(X: Floats, centres: Floats, clusters: Floats, precision: Precision) -> bool:
    """The clusters must be those that Lloyd's steps reach from these centres."""
    require_numbered(clusters, len(centres))
    objective = require_fixed_point(X, clusters.astype(np.int64), precision)
    rounding, mean_square = _rounding(X, precision), objective / len(X)
    X, centres = X - X[0], centres - X[0]  # The judge's own means must keep their digits.

    # A single cluster is always a fixed point, but Lloyd's steps never lead uphill to it.
    to_centres = squared_distances(X, centres)
    start = to_centres.min(axis=1).sum()
    allowed = len(X) * (precision.tolerance * mean_square + rounding)
    Invariant.DESCENT.require(objective <= start + allowed, f"at most {start:.6g}", objective)

    run = run_lloyd(X, centres, tie=precision.tolerance**2 * mean_square + rounding)
    if run.forced:
        # The numbers are free, so each cluster is named by its first row.
        alike = _first_rows(clusters) == _first_rows(run.clusters)
        if not alike.all() and np.any(run.clusters == clusters):
            # It fails anyway. If it seems to use our numbers, those show better which rows moved.
            alike = run.clusters == clusters
        Invariant.LLOYD.require_each(alike, run.clusters, clusters)
    return bool(np.any(clusters != to_centres.argmin(axis=1)))


def require_numbered(clusters: Floats, k: int) -> None:
    numbered = np.isin(clusters, range(k))
    Invariant.AT_MOST_K.require_each(numbered, np.full(len(clusters), f"0 to {k - 1}"), clusters)


def require_fixed_point(X: Floats, clusters: Ints, precision: Precision) -> float:
    """No row may be nearer to another cluster's mean. Returns the sum of squares to its own."""
    used, own = np.unique(clusters, return_inverse=True)
    to_means = squared_distances(X - X[0], _means(X - X[0], own))
    to_own = to_means[np.arange(len(X)), own]
    allowed = precision.tolerance * to_own.mean() + _rounding(X, precision)
    settled = to_own <= to_means.min(axis=1) + allowed
    Invariant.FIXED_POINT.require_each(settled, used[to_means.argmin(axis=1)], clusters)
    return float(to_own.sum())


def run_lloyd(X: Floats, centres: Floats, tie: float = 0.0) -> LloydRun:
    """Squared distances within `tie` of each other could be ordered either way."""
    clusters, forced, objective = np.full(len(X), -1), True, np.inf
    for steps in count(1):
        squares = squared_distances(X, centres)
        nearest, least = squares.argmin(axis=1), squares.min(axis=1)
        equally_near = np.sum(squares <= least[:, None] + tie, axis=1)
        tied = np.any(equally_near > 1)
        emptied = len(np.unique(nearest)) < len(centres)
        if tied or emptied:
            forced = False
        if np.array_equal(nearest, clusters):
            break
        if not least.sum() < objective:  # Rounding must not move a tied row to and fro for ever.
            return LloydRun(nearest, steps, forced=False)
        clusters, centres, objective = nearest, _means(X, nearest), least.sum()
    return LloydRun(clusters, steps, forced)


def _means(X: Floats, clusters: Ints) -> Floats:
    return np.array([X[clusters == cluster].mean(axis=0) for cluster in np.unique(clusters)])


def _rounding(X: Floats, precision: Precision) -> float:
    """The error in a squared distance to a mean: that of the formula, and that of a long sum."""
    mean_error = precision.eps * np.sqrt(len(X)) * np.linalg.norm(X, axis=1).max() / 4
    radius = np.linalg.norm(X - X.mean(axis=0), axis=1).max()
    # An error e in a distance d changes its square by about 2 d e, and d is at most 2 radii.
    return float(precision.distance_noise(X) + 4 * radius * mean_error)


def _first_rows(clusters: Array) -> Ints:
    """For each row, the first row of its cluster."""
    _, first, own = np.unique(clusters, return_index=True, return_inverse=True)
    return np.asarray(first[own])
