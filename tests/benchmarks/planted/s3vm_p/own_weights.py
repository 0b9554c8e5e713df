"""S3VM-p, with weights that it makes from the rows."""

import numpy as np

from .. import blocks
from ..switching import switched


def agreement(y_s3vm, y, W):
    return blocks.agreement(blocks.harmonic(W, blocks.two_columns(y)), y_s3vm)


def quota(eta, u):
    return int(blocks.exact(eta) * u)


def stable_sort(y_svm, y_s3vm, y, W, eta):
    return blocks.take_top(y_svm, y_s3vm, agreement(y_s3vm, y, W), quota(eta, len(y_svm)))


def partial_selection(y_svm, y_s3vm, y, X, eta, width):
    h = agreement(y_s3vm, y, blocks.gram(X, "gaussian", width))
    count = min(quota(eta, len(h)), np.sum(h >= 0))
    return blocks.take(y_svm, y_s3vm, np.argpartition(-h, max(count - 1, 0))[:count])


def weights_in_single_precision(y_svm, y_s3vm, y, X, eta, width):
    W = blocks.gram(X, "gaussian", width).astype(np.float32)
    return stable_sort(y_svm, y_s3vm, y, W.astype(float), eta)


PROGRAMS = [("rows", *switched(partial_selection, [weights_in_single_precision]))]
