"""S3VM-us, by scans along Prim's order."""

import math
from fractions import Fraction

import numpy as np

from ..paths import doubling_leaps as paths

TILE = 256
HIERARCHY_BUGS = [
    "threshold in floating point",
    "threshold truncated to an integer",
    "vote overflows 16 bits",
    "vote taken before the threshold",
    "each tile votes alone",
    "tied vote goes to the SVM",
    "tree built on the rows that matter",
    "scan keys overflow 16 bits",
    "tied merges ranked by position",
    "distances in single precision",
]


def _exactly(number):
    return Fraction(float(number)).limit_denominator(10**9)


def _prim_order(D):
    """Return the rows as Prim visits them, and the gaps between. Each cluster is then a run."""
    m = len(D)
    order, gaps = np.zeros(m, int), np.zeros(m - 1)
    nearest, waiting = np.full(m, np.inf), np.ones(m, bool)
    for k in range(m - 1):
        row = order[k]
        waiting[row], nearest[row] = False, np.inf
        np.minimum(nearest, D[row], out=nearest, where=waiting)
        order[k + 1] = nearest.argmin()
        gaps[k] = nearest[order[k + 1]]
    return order, gaps


def _highest_since_mark(steps, marked, bug):
    """Scan for the greatest step between each position and the last mark before it."""
    m, segment = len(marked), np.cumsum(marked)
    keys = segment * m + np.where(marked, 0, np.r_[0, steps])
    if bug == "scan keys overflow 16 bits":
        keys = keys & 0xFFFF
    return np.where(segment > 0, np.maximum.accumulate(keys) % m, m)


def _path_differences(D, y, bug):
    order, gaps = _prim_order(D.astype(np.float32) if bug == "distances in single precision" else D)
    rank, steps = np.argsort(gaps, kind="stable"), np.empty(len(gaps), int)
    steps[rank] = paths.shared_steps(gaps[rank])
    if bug == "tied merges ranked by position":
        steps[rank] = np.arange(1, len(D))
    labels, t = np.r_[y, np.zeros(len(D) - len(y))][order], np.zeros(len(D), int)
    for sign in 1, -1:
        before = _highest_since_mark(steps, labels == sign, bug)
        after = _highest_since_mark(steps[::-1], labels[::-1] == sign, bug)[::-1]
        t[order] -= sign * np.minimum(before, after)
    return t[len(y) :]


def by_hierarchy(y_svm, y_s3vm, y, D, epsilon, bug=None):
    y_svm, y_s3vm, D = np.asarray(y_svm), np.asarray(y_s3vm), np.asarray(D, float)
    m, disputed = len(D), np.flatnonzero(y_svm != y_s3vm)
    if bug == "tree built on the rows that matter":
        kept = np.r_[: len(y), len(y) + disputed]
        t = _path_differences(D[np.ix_(kept, kept)], y, bug)
    else:
        t = _path_differences(D, y, bug)[disputed]
    threshold = (epsilon if bug == "threshold in floating point" else _exactly(epsilon)) * m
    rounding = math.floor if bug == "threshold truncated to an integer" else math.ceil
    confident = np.abs(t) >= rounding(threshold)
    # On disputed rows the SVM's sum is the negative of the S3VM's, so one sum decides.
    votes = (
        y_s3vm[disputed].astype(int) * t * (confident | (bug == "vote taken before the threshold"))
    )
    vote = votes.sum(dtype=np.int16 if bug == "vote overflows 16 bits" else np.int64)
    if bug == "each tile votes alone":
        vote = np.bincount(disputed // TILE, votes)[disputed // TILE]
    taken = disputed[confident & (vote > 0 if bug == "tied vote goes to the SVM" else vote >= 0)]
    labels = y_svm.copy()
    labels[taken] = y_s3vm[taken]
    return labels


PROGRAMS = [("matrix", by_hierarchy, HIERARCHY_BUGS)]
