"""The three selection rules, by counting, partial sorting and a spanning tree."""

import math
from fractions import Fraction

import numpy as np

from .linkage import prim
from .paths import paths
from .propagation import cholesky, harmonic, reached_rows

C_BUGS = [
    "sums in one byte",
    "16-bit product as the sign test",
    "sign bit makes zero positive",
    "labeled rows left out",
    "cluster numbers in one byte",
    "last word of votes dropped",
]
P_BUGS = [
    "quota in floating point",
    "only disagreements ranked",
    "all ties at the cut taken",
    "empty quota takes every row",
    "unreached rows taken",
    "small weights dropped",
    "ridge on the Laplacian",
]
US_BUGS = [
    "threshold in floating point",
    "threshold rounded down",
    "16-bit vote",
    "unsigned difference",
    "vote before the threshold",
    "single-precision distances",
    "only equal heights tie",
    "fixed number of jumps",
    "tree of the same buffer kept between calls",
]

_last_tree = {}


def exact(number):
    return Fraction(float(number)).limit_denominator(10**9)


def cluster_sums(y, predicted, clusters, bug):
    votes = np.r_[y, predicted].astype(float)
    if bug == "labeled rows left out":
        votes[: len(y)] = 0
    if bug == "last word of votes dropped" and len(votes) > 64:
        votes[len(votes) // 64 * 64 :] = 0
    sums = np.bincount(clusters, weights=votes).astype(np.int64)
    return sums.astype(np.int8).astype(np.int64) if bug == "sums in one byte" else sums


def s3vm_c(y_svm, y_s3vm, y, clusters, bug=None):
    if bug == "cluster numbers in one byte":
        clusters = np.asarray(clusters).astype(np.uint8)
    clusters = np.unique(clusters, return_inverse=True)[1]
    svm, s3vm = (cluster_sums(y, labels, clusters, bug) for labels in (y_svm, y_s3vm))
    same_bias = svm * s3vm > 0
    if bug == "16-bit product as the sign test":
        same_bias = svm.astype(np.int16) * s3vm.astype(np.int16) > 0
    if bug == "sign bit makes zero positive":
        same_bias = (svm ^ s3vm) >= 0
    trusted = same_bias & (np.abs(s3vm) > np.abs(svm))
    return np.where(trusted[clusters[len(y) :]], y_s3vm, y_svm)


def largest(values, count, bug):
    """Return the places of the `count` largest values, a tie going to the earlier place."""
    if count == 0:
        return np.arange(len(values) if bug == "empty quota takes every row" else 0)
    cut = np.partition(values, -count)[-count]
    places = np.r_[np.flatnonzero(values > cut), np.flatnonzero(values == cut)]
    return places if bug == "all ties at the cut taken" else places[:count]


def s3vm_p(y_svm, y_s3vm, y, W, eta, bug=None):
    labels, y_s3vm, W = np.array(y_svm), np.asarray(y_s3vm), np.asarray(W)
    F = harmonic(W, (np.asarray(y) > 0).astype(int), 2, cholesky, bug)
    # Rounding keeps the solver's noise from splitting ties, or from making a zero negative.
    confidence = np.round(y_s3vm * (F[:, 1] - F[:, 0]), 13)
    eligible = confidence >= 0
    if bug != "unreached rows taken":
        eligible &= reached_rows(W, len(y))
    if bug == "only disagreements ranked":
        eligible &= labels != y_s3vm
    rows = np.flatnonzero(eligible)
    quota = math.floor((eta if bug == "quota in floating point" else exact(eta)) * len(labels))
    taken = rows[largest(confidence[rows], min(quota, len(rows)), bug)]
    labels[taken] = y_s3vm[taken]
    return labels


def tree(D, bug):
    if bug == "single-precision distances":
        return prim(D.astype(np.float32))
    if bug != "tree of the same buffer kept between calls":
        return prim(D)
    key = (D.ctypes.data, D.shape)
    if key not in _last_tree:
        _last_tree.clear()
        _last_tree[key] = prim(D)
    return _last_tree[key]


def s3vm_us(y_svm, y_s3vm, y, D, epsilon, bug=None):
    y_svm, y_s3vm, D = np.asarray(y_svm), np.asarray(y_s3vm), np.asarray(D)
    p, n = paths(tree(D, bug), y, bug)
    t = (n - p)[len(y) :]
    size = t.astype(np.uint32) if bug == "unsigned difference" else np.abs(t)
    threshold = (epsilon if bug == "threshold in floating point" else exact(epsilon)) * len(D)
    threshold = math.floor(threshold) if bug == "threshold rounded down" else math.ceil(threshold)
    disputed = y_svm != y_s3vm
    confident = disputed & (size >= threshold)
    voters = disputed if bug == "vote before the threshold" else confident
    votes = np.where(y_s3vm > 0, t, -t)[voters]
    vote = votes.sum(dtype=np.int16 if bug == "16-bit vote" else np.int64)
    return np.where(confident & (vote >= 0), y_s3vm, y_svm)
