"""One vote over the disputed rows that the tree puts far nearer to one class."""

import math
from fractions import Fraction

import numpy as np

from ..linkage.union_find import linkage
from ..paths.first_ancestor import paths

OF_TREE = ("neighbour_graph", "single_precision_rows")
OF_PATHS = ("exact_ties_only", "eight_jumps")
BUGS = (*OF_TREE, *OF_PATHS, "float_threshold", "short_vote", "duplicates_collapsed")


def s3vm_us(y_svm, y_s3vm, y, X, epsilon, bug=None):
    known, m = len(y), len(X)
    if np.array_equal(y_svm, y_s3vm):
        return y_svm.copy()
    back = np.arange(m - known)
    if bug == "duplicates_collapsed":
        distinct, back = np.unique(X[known:], axis=0, return_inverse=True)
        X, m = np.r_[X[:known], distinct], known + len(distinct)
    Z = linkage(X, bug if bug in OF_TREE else None)
    p, n = paths(Z, y, bug if bug in OF_PATHS else None)
    t = (n - p)[known:][back.ravel()]
    least = math.ceil(epsilon * m if bug == "float_threshold" else Fraction(str(epsilon)) * m)
    voters = (y_svm != y_s3vm) & (np.abs(t) >= least)
    vote = (y_s3vm * t)[voters].astype(int).sum(dtype=np.int16 if bug == "short_vote" else int)
    return np.where(voters & (vote >= 0), y_s3vm, y_svm)


PROGRAMS = [("rows", s3vm_us, BUGS)]
