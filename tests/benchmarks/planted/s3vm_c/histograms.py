"""S3VM-c, by histograms."""

import numpy as np

TILE = 256
WARP = 32
CLUSTER_BUGS = [
    "votes summed in a signed byte",
    "bias read from the sign bit",
    "product of votes overflows 16 bits",
    "labeled rows left out of the histogram",
    "tile histograms overwrite each other",
    "cluster numbers packed in a byte",
    "padding votes in cluster zero",
]


def _histogram(clusters, votes, bug):
    totals = np.zeros(clusters.max() + 1, np.int64)
    for start in range(0, len(votes), 4 * TILE):
        tile = slice(start, start + 4 * TILE)
        if bug == "tile histograms overwrite each other":
            totals[clusters[tile]] = 0
        totals += np.bincount(clusters[tile], votes[tile], len(totals)).astype(np.int64)
    if bug == "padding votes in cluster zero":
        totals[0] -= -len(votes) % WARP  # A clear bit reads as a negative vote.
    return totals.astype(np.int8).astype(int) if bug == "votes summed in a signed byte" else totals


def by_clusters(y_svm, y_s3vm, y, clusters, bug=None):
    clusters = np.asarray(clusters, np.int64)
    if bug == "cluster numbers packed in a byte":
        clusters = clusters & 0xFF
    given = np.zeros(len(y)) if bug == "labeled rows left out of the histogram" else y
    svm, s3vm = (_histogram(clusters, np.r_[given, votes], bug) for votes in (y_svm, y_s3vm))
    # Positive just when the signs agree and the S3VM's vote is the larger.
    gain = svm * (s3vm - svm)
    if bug == "product of votes overflows 16 bits":
        gain = gain.astype(np.int16)
    trusted = gain > 0
    if bug == "bias read from the sign bit":
        trusted = ((svm ^ s3vm) >= 0) & (np.abs(s3vm) > np.abs(svm))
    return np.where(trusted[clusters[len(y) :]], y_s3vm, y_svm)


PROGRAMS = [("matrix", by_clusters, CLUSTER_BUGS)]
