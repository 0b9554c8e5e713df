"""Lloyd's steps with Hamerly's bounds. A cluster that empties is dropped."""

import numpy as np

from ..squares import squared

BUGS = (
    "lower_bound_own_drift",
    "byte_labels",
    "expanded_distances",
    "absolute_drift_tolerance",
    "stops_on_few_moves",
    "iteration_cap",
    "neighbouring_centres_only",
)


def kmeans(X, centres, bug=None):
    m = len(X)
    labels = np.zeros(m, np.uint8 if bug == "byte_labels" else int)
    upper, lower = np.full(m, np.inf), np.zeros(m)
    slack, near = 1e-9 * np.ptp(X, axis=0).sum(), None
    if bug == "neighbouring_centres_only" and len(centres) > 16:
        near = squared(centres, centres).argsort(1).argsort(1) < 16
    for turn in range(50 if bug == "iteration_cap" else 10_000):
        rows = np.flatnonzero(upper + slack >= lower)
        D = np.sqrt(squared(X[rows], centres, bug == "expanded_distances"))
        if turn and near is not None:
            D[~near[labels[rows]]] = np.inf
        best, each = D.argmin(1), np.arange(len(rows))
        moved = np.count_nonzero(best.astype(labels.dtype) != labels[rows])
        labels[rows], upper[rows] = best, D[each, best]
        D[each, best] = np.inf
        lower[rows] = D.min(1)
        alive = np.bincount(labels, minlength=len(centres)) > 0
        labels[:], centres = (np.cumsum(alive) - 1)[labels], centres[alive]
        near = near if near is None else near[alive][:, alive]
        if turn and moved <= (m // 1000 if bug == "stops_on_few_moves" else 0):
            break
        sums = np.zeros(centres.shape)
        np.add.at(sums, labels, X)
        means = sums / np.bincount(labels)[:, None]
        drift, centres = np.linalg.norm(means - centres, axis=1), means
        if bug == "absolute_drift_tolerance" and drift.max() < 1e-4:
            break
        upper += drift[labels]
        lower -= drift[labels] if bug == "lower_bound_own_drift" else drift.max()
    return labels.astype(int)


PROGRAMS = [("matrix", kmeans, BUGS)]
