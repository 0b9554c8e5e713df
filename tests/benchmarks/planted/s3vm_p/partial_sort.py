"""S3VM-p, by a partial sort."""

import math
from fractions import Fraction

import numpy as np

from ..propagation.cholesky_and_gradients import cholesky, harmonic, reached_rows

P_BUGS = [
    "quota in floating point",
    "only disagreements ranked",
    "all ties at the cut taken",
    "empty quota takes every row",
    "unreached rows taken",
    "small weights dropped",
    "ridge on the Laplacian",
]


def exact(number):
    return Fraction(float(number)).limit_denominator(10**9)


def largest(values, count, bug):
    """Return the places of the `count` largest values, a tie going to the earlier place."""
    if count == 0:
        return np.arange(len(values) if bug == "empty quota takes every row" else 0)
    cut = np.partition(values, -count)[-count]
    places = np.r_[np.flatnonzero(values > cut), np.flatnonzero(values == cut)]
    return places if bug == "all ties at the cut taken" else places[:count]


def s3vm_p(y_svm, y_s3vm, y, W, eta, bug=None):
    labels, y_s3vm, W = np.array(y_svm), np.asarray(y_s3vm), np.asarray(W)
    F = harmonic(W, (np.asarray(y) > 0).astype(int), 2, cholesky, bug)
    # Rounding keeps the solver's noise from splitting ties, or from making a zero negative.
    confidence = np.round(y_s3vm * (F[:, 1] - F[:, 0]), 13)
    eligible = confidence >= 0
    if bug != "unreached rows taken":
        eligible &= reached_rows(W, len(y))
    if bug == "only disagreements ranked":
        eligible &= labels != y_s3vm
    rows = np.flatnonzero(eligible)
    quota = math.floor((eta if bug == "quota in floating point" else exact(eta)) * len(labels))
    taken = rows[largest(confidence[rows], min(quota, len(rows)), bug)]
    labels[taken] = y_s3vm[taken]
    return labels


PROGRAMS = [("matrix", s3vm_p, P_BUGS)]
