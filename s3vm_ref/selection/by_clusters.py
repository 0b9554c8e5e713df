"""Algorithm 1, S3VM-c: trust the S3VM in the clusters where it says what the SVM says, louder."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Ints
from ..base.validation import as_classes, as_signs
from .choice import Choice, as_predictions


@dataclass(frozen=True)
class ClusterChoice(Choice):
    clusters: Ints  # for each unlabeled row, its cluster's position in the four arrays below
    lb_svm: Ints  # the label bias: the sign of the sum of a machine's labels in the cluster
    lb_s3vm: Ints
    cf_svm: Ints  # the confidence: the size of that sum
    cf_s3vm: Ints


def s3vm_c(y_svm: ArrayLike, y_s3vm: ArrayLike, y: ArrayLike, clusters: ArrayLike) -> ClusterChoice:
    """Algorithm 1: take the S3VM's labels in a cluster where it has the SVM's majority, larger.

    `clusters` is step 1's result: the cluster of each of the m rows, the labeled ones first.
    """
    y = as_signs("y", y)
    _, clusters = as_classes("clusters", clusters)  # numbered from 0
    y_svm, y_s3vm = as_predictions(y_svm, y_s3vm, len(clusters) - len(y))
    return by_clusters(y_svm, y_s3vm, y, clusters)


def by_clusters(y_svm: Ints, y_s3vm: Ints, y: Ints, clusters: Ints) -> ClusterChoice:
    l = len(y)
    # Step 2: each cluster's label bias and confidence. Labeled rows count with their own label.
    sum_svm = np.bincount(clusters, weights=np.append(y, y_svm)).astype(np.int64)
    sum_s3vm = np.bincount(clusters, weights=np.append(y, y_s3vm)).astype(np.int64)
    lb_svm, lb_s3vm = np.sign(sum_svm), np.sign(sum_s3vm)
    cf_svm, cf_s3vm = abs(sum_svm), abs(sum_s3vm)

    # Step 3: the same bias with more confidence.
    trusted = (lb_svm == lb_s3vm) & (cf_s3vm > cf_svm)
    selected = trusted[clusters[l:]]
    labels = np.where(selected, y_s3vm, y_svm)
    return ClusterChoice(labels, selected, clusters[l:], lb_svm, lb_s3vm, cf_svm, cf_s3vm)
