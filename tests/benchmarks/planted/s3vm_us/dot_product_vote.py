"""S3VM-us, with its vote as a dot product."""

import numpy as np

from .. import blocks
from ..switching import switched


def leaning(y, D):
    p, n = blocks.paths(blocks.single_linkage(D), y)
    return (n - p)[len(y) :]


def spanning_tree_vote(y_svm, y_s3vm, y, D, epsilon):
    t = leaning(y, D)
    return blocks.vote(y_svm, y_s3vm, t, blocks.confident(t, epsilon, len(D)))


def vote_summed_in_two_bytes(y_svm, y_s3vm, y, D, epsilon):
    t = leaning(y, D)
    B = blocks.confident(t, epsilon, len(D)) & (y_svm != y_s3vm)
    return blocks.take(y_svm, y_s3vm, B & (y_s3vm[B].astype(np.int16) @ t[B].astype(np.int16) >= 0))


PROGRAMS = [("matrix", *switched(spanning_tree_vote, [vote_summed_in_two_bytes]))]
