"""One vote over the disputed rows that the tree puts far nearer to one class."""

import math
from fractions import Fraction

import numpy as np

from ..linkage.union_find import linkage
from ..paths.first_ancestor import paths

OF_TREE = ("neighbour_graph", "single_precision_rows")
OF_PATHS = ("exact_ties_only", "eight_jumps")
BUGS = (*OF_TREE, *OF_PATHS, "short_vote")


def s3vm_us(y_svm, y_s3vm, y, X, epsilon, bug=None):
    known, m = len(y), len(X)
    if np.array_equal(y_svm, y_s3vm):
        return y_svm.copy()
    Z = linkage(X, bug if bug in OF_TREE else None)
    p, n = paths(Z, y, bug if bug in OF_PATHS else None)
    t = (n - p)[known:]
    least = math.ceil(Fraction(str(epsilon)) * m)
    voters = (y_svm != y_s3vm) & (np.abs(t) >= least)
    vote = (y_s3vm * t)[voters].astype(int).sum(dtype=np.int16 if bug == "short_vote" else int)
    return np.where(voters & (vote >= 0), y_s3vm, y_svm)


PROGRAMS = [("rows", s3vm_us, BUGS)]
