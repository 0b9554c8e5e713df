"""Votes of each cluster, as sums over segments of the sorted rows."""

import numpy as np

BUGS = ("byte_sums", "byte_cluster_numbers", "short_product", "assumes_no_skipped_number")


def s3vm_c(y_svm, y_s3vm, y, clusters, bug=None):
    if bug == "byte_cluster_numbers":
        clusters = clusters.astype(np.uint8)
    order = np.argsort(clusters, kind="stable")
    _, starts, rank = np.unique(clusters[order], return_index=True, return_inverse=True)
    kind = {"byte_sums": np.int8, "short_product": np.int16}.get(bug, np.int64)
    votes = np.array([np.r_[y, y_svm], np.r_[y, y_s3vm]], kind)
    a, b = np.add.reduceat(votes[:, order], starts, axis=1, dtype=kind)
    agree = a * b > 0 if bug == "short_product" else np.sign(a) == np.sign(b)
    segment = np.empty(len(clusters), int)
    segment[order] = rank
    if bug == "assumes_no_skipped_number":
        segment = clusters
    trusted = (agree & (np.abs(b) > np.abs(a))).take(segment[len(y) :], mode="clip")
    return np.where(trusted, y_s3vm, y_svm)


PROGRAMS = [("matrix", s3vm_c, BUGS)]
