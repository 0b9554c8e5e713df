"""The judge of `s3vm-p`."""

import math
from fractions import Fraction

import numpy as np

from ....base.arrays import Floats, Ints
from ...engine.invariants import Invariant
from ...engine.precision import Precision
from ..propagation.judge import harmonic_scores
from ..verdicts import EITHER, refuse_labels, verdicts


def support(y_s3vm: Ints, y: Ints, W: Floats, precision: Precision) -> tuple[Floats, Floats]:
    """Algorithm 2's h, which is -infinity where no label reaches, and the error allowed in it."""
    true = harmonic_scores(W, (y > 0).astype(np.int64))
    lean = true.F[:, 1] - true.F[:, 0]
    h = np.where(true.reached, y_s3vm * lean, -np.inf)
    # Where the S3VM's label could be either, h is 0 here, and truly the lean or its negative.
    return h, 2 * true.allowed(precision) + np.where(y_s3vm == EITHER, abs(lean), 0)


def judge_s3vm_p(
    y_svm: Ints, y_s3vm: Ints, y: Ints, W: Floats, eta: float, labels: Floats, precision: Precision
) -> bool:
    """The labels must be Algorithm 2's. The case is non-trivial if a disputed row is taken."""
    # eta is read as a decimal, since 0.58 * 50 is 29, but less in floating point.
    l, quota = len(y), math.floor(Fraction(str(eta)) * len(labels))
    seen = verdicts(y_svm, y_s3vm, labels, l)
    taken, declined = seen.taken, seen.declined
    # A taken row shows the S3VM's label, even where y_s3vm holds EITHER.
    h, error = support(np.where(taken, labels, y_s3vm), y, W, precision)
    low, high = h - error, h + error
    refuse_labels(Invariant.SUPPORTED, taken & (high < 0), labels, l, "the SVM's, as h < 0", h=h)

    # Whatever the order of ties, every row clearly above a taken one must have been chosen too,
    above = low > high[taken].min(initial=np.inf)
    wrong = above & declined
    if np.sum(above | taken) > quota:
        wrong = taken & ~above
    # and a supported row is declined only if rows at least as confident fill the quota.
    best_declined = low[declined].max(initial=-np.inf)
    if best_declined > 0 and np.sum(~declined & (high >= best_declined)) < quota:
        wrong = declined & (low == best_declined)

    expected = f"the S3VM's for the top {quota}"
    top = np.sort(h[h >= 0])[::-1][:quota]
    if len(top):
        expected += f", down to h = {top[-1]:.8g}"
    refuse_labels(Invariant.MOST_CONFIDENT, wrong, labels, l, f"{expected}, else the SVM's", h=h)
    return bool(taken.any())
