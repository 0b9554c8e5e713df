"""The judge of `kmeans`."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from ...base.arrays import Floats, Ints
from ..invariants import Invariant
from .accuracy import Accuracy
from .geometry import squared_distances


@dataclass(frozen=True)
class Run:
    """Lloyd's steps, to their end."""

    clusters: Ints
    steps: int
    forced: bool  # No row was ever tied between two centres, and no cluster emptied.


def _means(X: Floats, clusters: Ints) -> Floats:
    return np.array([X[clusters == cluster].mean(axis=0) for cluster in np.unique(clusters)])


def run_lloyd(X: Floats, centres: Floats, tie: float = 0.0) -> Run:
    """Squared distances within `tie` of each other could be ordered either way."""
    clusters, forced, objective = np.full(len(X), -1), True, np.inf
    for steps in count(1):
        squares = squared_distances(X, centres)
        nearest, least = squares.argmin(axis=1), squares.min(axis=1)
        untied = np.sum(squares <= least[:, None] + tie) == len(X)
        forced = bool(forced and untied and len(np.unique(nearest)) == len(centres))
        if np.array_equal(nearest, clusters):
            break
        if not least.sum() < objective:  # Rounding must not move a tied row to and fro for ever.
            return Run(nearest, steps, False)
        clusters, centres, objective = nearest, _means(X, nearest), least.sum()
    return Run(clusters, steps, forced)


def _rounding(X: Floats, accuracy: Accuracy) -> float:
    """The error in a squared distance to a mean: that of the formula, and that of a long sum."""
    mean_error = accuracy.eps * np.sqrt(len(X)) * np.linalg.norm(X, axis=1).max() / 4
    radius = np.linalg.norm(X - X.mean(axis=0), axis=1).max()
    return float(accuracy.distance_noise(X) + 4 * radius * mean_error)


def judge_kmeans(X: Floats, centres: Floats, clusters: Floats, accuracy: Accuracy) -> bool:
    k, rounding = len(centres), _rounding(X, accuracy)
    numbered = np.isin(clusters, range(k))
    Invariant.AT_MOST_K.require_each(numbered, np.full(len(X), f"0 to {k - 1}"), clusters)
    X, centres = X - X[0], centres - X[0]  # The judge's own means must keep their digits.

    used, own = np.unique(clusters.astype(np.int64), return_inverse=True)
    to_means, to_centres = squared_distances(X, _means(X, own)), squared_distances(X, centres)
    to_own = to_means[np.arange(len(X)), own]
    slack = accuracy.tolerance * to_own.mean() + rounding
    settled = to_own <= to_means.min(axis=1) + slack
    Invariant.FIXED_POINT.require_each(settled, used[to_means.argmin(axis=1)], used[own])

    # A single cluster is always a fixed point, but Lloyd's steps never lead uphill to it.
    start, end = to_centres.min(axis=1).sum(), to_own.sum()
    Invariant.DESCENT.require(end <= start + len(X) * slack, f"at most {start:.6g}", end)

    run = run_lloyd(X, centres, tie=accuracy.tolerance**2 * to_own.mean() + rounding)
    if run.forced:
        # The numbers are free, so each cluster is named by its first row.
        alike = _first_rows(own) == _first_rows(run.clusters)
        if not alike.all() and np.any(run.clusters == clusters):
            alike = run.clusters == clusters  # This points at the rows that moved.
        Invariant.LLOYD.require_each(alike, run.clusters, used[own])
    return bool(np.any(clusters != to_centres.argmin(axis=1)))


def _first_rows(clusters: Ints) -> Ints:
    _, first, own = np.unique(clusters, return_index=True, return_inverse=True)
    return np.asarray(first[own])
