"""S3VM-p, by partial selection."""

import math
from fractions import Fraction

import numpy as np

from ..propagation import blocks_and_gradients as propagation

TILE = 256
WARP = 32
PROPAGATION_BUGS = [
    "quota in floating point",
    "all rows tied at the cut taken",
    "only disagreeing rows ranked",
    "empty quota takes everything",
    "one column solved, the other inferred",
    "unreached rows compete",
    "each tile offers a fixed number of rows",
    "confidence packed in half precision",
]


def _exactly(number):
    return Fraction(float(number)).limit_denominator(10**9)


def _top(rows, confidence, quota, bug):
    """Return the `quota` most confident of `rows`, a tie going to the earlier row."""
    if quota >= len(rows) or (quota == 0 and bug == "empty quota takes everything"):
        return rows
    if quota == 0:
        return rows[:0]
    values = confidence[rows]
    cut = np.partition(values, -quota)[-quota]
    if bug == "all rows tied at the cut taken":
        return rows[values >= cut]
    above = rows[values > cut]
    return np.r_[above, rows[values == cut][: quota - len(above)]]


def by_propagation(y_svm, y_s3vm, y, W, eta, bug=None):
    y_svm, y_s3vm, y = np.asarray(y_svm), np.asarray(y_s3vm), np.asarray(y)
    F = propagation.eliminated(W, y > 0)
    negative, positive = F[:, 0], F[:, 1:].sum(axis=1)
    if bug == "one column solved, the other inferred":
        negative = 1 - positive
    confidence = y_s3vm * (positive - negative)
    if bug == "confidence packed in half precision":
        confidence = confidence.astype(np.float16)
    eligible = confidence >= 0
    if bug != "unreached rows compete":
        eligible &= positive + negative > 0
    if bug == "only disagreeing rows ranked":
        eligible &= y_svm != y_s3vm
    rows = np.flatnonzero(eligible)
    if bug == "each tile offers a fixed number of rows":
        tiles = np.split(rows, np.searchsorted(rows, range(TILE, len(F), TILE)))
        rows = np.concatenate([_top(tile, confidence, 2 * WARP, None) for tile in tiles])
    quota = math.floor((eta if bug == "quota in floating point" else _exactly(eta)) * len(F))
    taken = _top(rows, confidence, quota, bug)
    labels = y_svm.copy()
    labels[taken] = y_s3vm[taken]
    return labels


PROGRAMS = [("matrix", by_propagation, PROPAGATION_BUGS)]
