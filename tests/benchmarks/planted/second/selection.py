"""The three selection rules, by histograms, partial selection and scans."""

import math
from fractions import Fraction

import numpy as np

from . import paths, propagation

CLUSTER_BUGS = [
    "votes summed in a signed byte",
    "bias read from the sign bit",
    "product of votes overflows 16 bits",
    "labeled rows left out of the histogram",
    "tile histograms overwrite each other",
    "cluster numbers packed in a byte",
    "padding votes in cluster zero",
]
PROPAGATION_BUGS = [
    "quota in floating point",
    "all rows tied at the cut taken",
    "only disagreeing rows ranked",
    "empty quota takes everything",
    "one column solved, the other inferred",
    "unreached rows compete",
    "each tile offers a fixed number of rows",
    "confidence packed in half precision",
]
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
TILE = 256
WARP = 32


def _exactly(number):
    return Fraction(float(number)).limit_denominator(10**9)


def _histogram(clusters, votes, bug):
    totals = np.zeros(clusters.max() + 1, np.int64)
    for start in range(0, len(votes), 4 * TILE):
        tile = slice(start, start + 4 * TILE)
        if bug == "tile histograms overwrite each other":
            totals[clusters[tile]] = 0
        totals += np.bincount(clusters[tile], votes[tile], len(totals)).astype(np.int64)
    if bug == "padding votes in cluster zero":
        totals[0] -= -len(votes) % WARP  # A clear bit reads as a negative vote.
    return totals.astype(np.int8).astype(int) if bug == "votes summed in a signed byte" else totals


def by_clusters(y_svm, y_s3vm, y, clusters, bug=None):
    clusters = np.asarray(clusters, np.int64)
    if bug == "cluster numbers packed in a byte":
        clusters = clusters & 0xFF
    given = np.zeros(len(y)) if bug == "labeled rows left out of the histogram" else y
    svm, s3vm = (_histogram(clusters, np.r_[given, votes], bug) for votes in (y_svm, y_s3vm))
    # Positive just when the signs agree and the S3VM's vote is the larger.
    gain = svm * (s3vm - svm)
    if bug == "product of votes overflows 16 bits":
        gain = gain.astype(np.int16)
    trusted = gain > 0
    if bug == "bias read from the sign bit":
        trusted = ((svm ^ s3vm) >= 0) & (np.abs(s3vm) > np.abs(svm))
    return np.where(trusted[clusters[len(y) :]], y_s3vm, y_svm)


def _top(rows, confidence, quota, bug):
    """Return the `quota` most confident of `rows`, a tie going to the earlier row."""
    if quota >= len(rows) or (quota == 0 and bug == "empty quota takes everything"):
        return rows
    if quota == 0:
        return rows[:0]
    values = confidence[rows]
    cut = np.partition(values, -quota)[-quota]
    if bug == "all rows tied at the cut taken":
        return rows[values >= cut]
    above = rows[values > cut]
    return np.r_[above, rows[values == cut][: quota - len(above)]]


def by_propagation(y_svm, y_s3vm, y, W, eta, bug=None):
    y_svm, y_s3vm, y = np.asarray(y_svm), np.asarray(y_s3vm), np.asarray(y)
    F = propagation.eliminated(W, y > 0)
    negative, positive = F[:, 0], F[:, 1:].sum(axis=1)
    if bug == "one column solved, the other inferred":
        negative = 1 - positive
    confidence = y_s3vm * (positive - negative)
    if bug == "confidence packed in half precision":
        confidence = confidence.astype(np.float16)
    eligible = confidence >= 0
    if bug != "unreached rows compete":
        eligible &= positive + negative > 0
    if bug == "only disagreeing rows ranked":
        eligible &= y_svm != y_s3vm
    rows = np.flatnonzero(eligible)
    if bug == "each tile offers a fixed number of rows":
        tiles = np.split(rows, np.searchsorted(rows, range(TILE, len(F), TILE)))
        rows = np.concatenate([_top(tile, confidence, 2 * WARP, None) for tile in tiles])
    quota = math.floor((eta if bug == "quota in floating point" else _exactly(eta)) * len(F))
    taken = _top(rows, confidence, quota, bug)
    labels = y_svm.copy()
    labels[taken] = y_s3vm[taken]
    return labels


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
