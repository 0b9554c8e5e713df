"""S3VM-c, by counts in bins."""

import numpy as np

from .. import blocks
from ..switching import switched


def sums_by_bincount(y_svm, y_s3vm, y, clusters):
    return blocks.rule_c(y_svm, y_s3vm, y, clusters)


def cluster_numbers_assumed_dense(y_svm, y_s3vm, y, clusters):
    visited = clusters[len(y) :] < len(np.unique(clusters))
    return np.where(visited, blocks.rule_c(y_svm, y_s3vm, y, clusters), y_svm)


PROGRAMS = [("matrix", *switched(sums_by_bincount, [cluster_numbers_assumed_dense]))]
