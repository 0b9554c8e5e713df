"""S3VM-c, by counting votes."""

import numpy as np

C_BUGS = [
    "sums in one byte",
    "16-bit product as the sign test",
    "sign bit makes zero positive",
    "labeled rows left out",
    "cluster numbers in one byte",
    "last word of votes dropped",
]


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


PROGRAMS = [("matrix", s3vm_c, C_BUGS)]
