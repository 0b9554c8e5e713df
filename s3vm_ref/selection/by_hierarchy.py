"""Algorithm 3, S3VM-us: trust the S3VM where the dendrogram is confident, if it sides with it.

A row is disputed if the two machines label it differently. The dendrogram is confident about a row
if the row is much nearer, in that tree, to a labeled row of one class than to any of the other.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Ints, Mask, exact
from ..base.validation import check_range
from ..structure.dendrogram import Dendrogram
from ..structure.paths import as_labeled_tree, measure_paths
from .choice import Choice, as_predictions


@dataclass(frozen=True)
class HierarchyChoice(Choice):
    """Every array has one entry for each unlabeled row."""

    S: Mask  # the two machines disagree
    p: Ints  # the length of the path to a labeled positive
    n: Ints  # and to a labeled negative
    t: Ints  # n - p
    B: Mask  # they disagree, and the dendrogram is confident
    s3vm_vote: int  # the sum over B of the S3VM's label times t
    svm_vote: int


def s3vm_us(
    y_svm: ArrayLike,
    y_s3vm: ArrayLike,
    y: ArrayLike,
    tree: Dendrogram | ArrayLike,
    epsilon: float = 0.1,
    *,
    measure: str = "steps",
) -> HierarchyChoice:
    """Algorithm 3: where the machines disagree and the tree is confident, the tree picks one.

    `tree` is step 2's result: the dendrogram of all m rows, the len(y) labeled ones first, or
    SciPy's linkage matrix. It is confident about a row whose paths to the two classes differ in
    length by at least `epsilon` m. `measure` is as for `path_lengths`.
    """
    check_range("epsilon", epsilon, 0)
    tree, y = as_labeled_tree(tree, y, measure)
    y_svm, y_s3vm = as_predictions(y_svm, y_s3vm, tree.m - len(y))
    return by_hierarchy(y_svm, y_s3vm, y, tree, epsilon, measure)


def by_hierarchy(
    y_svm: Ints, y_s3vm: Ints, y: Ints, tree: Dendrogram, epsilon: float, measure: str = "steps"
) -> HierarchyChoice:
    l, m = len(y), tree.m
    # Step 1: the disputed rows.
    S = y_svm != y_s3vm
    # Step 3: t is positive where a labeled positive is nearer in the tree than a labeled negative.
    paths = measure_paths(tree, y, measure)
    p, n = paths.p[l:], paths.n[l:]
    t = n - p
    # Step 4: keep those with |t| >= epsilon (l + u), compared in whole numbers.
    B = S & (abs(t) >= math.ceil(exact(epsilon) * m))
    # Step 5: one vote decides for all of B.
    s3vm_vote, svm_vote = int(y_s3vm[B] @ t[B]), int(y_svm[B] @ t[B])
    selected = B & (s3vm_vote >= svm_vote)
    # Step 6: the SVM labels the rest.
    labels = np.where(selected, y_s3vm, y_svm)
    return HierarchyChoice(labels, selected, S, p, n, t, B, s3vm_vote, svm_vote)
