"""The judge of `s3vm-c`."""

import numpy as np

from ....base.arrays import Array, Floats, Ints, renumbered
from ...engine.invariants import Invariant
from ...engine.precision import Precision
from ..verdicts import EITHER, refuse_labels, verdicts


def judge_s3vm_c(
    y_svm: Ints, y_s3vm: Ints, y: Ints, clusters: Ints, labels: Floats, precision: Precision
) -> bool:
    """The labels must be Algorithm 1's. The case is non-trivial if a disputed row is taken."""
    l, own = len(y), renumbered(clusters)
    seen = verdicts(y_svm, y_s3vm, labels, l)

    def in_its_cluster(of_labeled: Array, of_unlabeled: Array) -> Floats:
        """For each unlabeled row, the sum over its cluster."""
        return np.asarray(np.bincount(own, np.append(of_labeled, of_unlabeled))[own[l:]])

    svm, s3vm = in_its_cluster(y, y_svm), in_its_cluster(y, y_s3vm)
    louder = ((svm > 0) & (svm < s3vm)) | ((svm < 0) & (s3vm < svm))
    # A cluster with a label that could be either has no known sums, but goes to one machine whole.
    nothing = np.zeros(l)
    known = in_its_cluster(nothing, (y_svm == EITHER) | (y_s3vm == EITHER)) == 0
    trusted = np.where(known, louder, in_its_cluster(nothing, seen.taken) > 0)

    wrong = np.where(trusted, seen.declined, seen.taken)
    expected = "the S3VM's where its cluster's sum has the SVM's sign and is larger, else the SVM's"
    refuse_labels(Invariant.CLUSTER_RULE, wrong, labels, l, expected, svm_sum=svm, s3vm_sum=s3vm)
    return bool(seen.taken.any())
