"""S3VM-us, from a spanning tree."""

import math
from fractions import Fraction

import numpy as np

from ..linkage.prim_and_boruvka import prim
from ..paths.ancestors import paths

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


PROGRAMS = [("matrix", s3vm_us, US_BUGS)]
