"""The judges of `s3vm-c`, `s3vm-p` and `s3vm-us`."""

import math
from fractions import Fraction

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ..invariants import Invariant, Violation
from .accuracy import Accuracy
from .graphs import harmonic
from .trees import Leaves, step_range


def _taken(y_svm: Ints, y_s3vm: Ints, l: int, labels: Floats) -> Mask:
    """The disputed rows that have the S3VM's label. On the others a rule's choice cannot show."""
    either = (labels == y_svm) | (labels == y_s3vm)
    Invariant.AGREEMENT.require_each(either, y_svm, labels, first=l)
    return np.asarray(labels != y_svm)


def _refuse(invariant: Invariant, wrong: Mask, l: int, expected: str, **actual: Floats) -> None:
    if wrong.any():
        found = {name: values[wrong] for name, values in actual.items()}
        raise Violation(invariant, expected, found, (l + np.flatnonzero(wrong)).tolist())


def judge_s3vm_c(
    y_svm: Ints, y_s3vm: Ints, y: Ints, clusters: Ints, labels: Floats, accuracy: Accuracy
) -> bool:
    l, taken = len(y), _taken(y_svm, y_s3vm, len(y), labels)
    own = np.unique(clusters, return_inverse=True)[1]
    svm, s3vm = (np.bincount(own, np.append(y, machine))[own[l:]] for machine in (y_svm, y_s3vm))
    louder = ((svm > 0) & (svm < s3vm)) | ((svm < 0) & (s3vm < svm))
    expected = np.where(louder, y_s3vm, y_svm)
    Invariant.CLUSTER_RULE.require_each(labels == expected, expected, labels, first=l)
    return bool(taken.any())


def confidence(y_s3vm: Ints, y: Ints, W: Floats, accuracy: Accuracy) -> tuple[Floats, Floats]:
    """Algorithm 2's h, which is -infinity where no label reaches, and the error allowed in it."""
    true = harmonic(W, (y > 0).astype(np.int64))
    h = np.where(true.reached, y_s3vm * (true.F[:, 1] - true.F[:, 0]), -np.inf)
    return h, 2 * true.allowed(accuracy)


def judge_s3vm_p(
    y_svm: Ints, y_s3vm: Ints, y: Ints, W: Floats, eta: float, labels: Floats, accuracy: Accuracy
) -> bool:
    l, taken = len(y), _taken(y_svm, y_s3vm, len(y), labels)
    skipped, quota = (y_svm != y_s3vm) & ~taken, math.floor(Fraction(str(eta)) * len(labels))
    h, error = confidence(y_s3vm, y, W, accuracy)
    low, high = h - error, h + error
    _refuse(Invariant.SUPPORTED, taken & (high < 0), l, "the SVM's label", h=h)

    # Whatever the order of ties, every row clearly above a taken one must have been chosen too,
    above = low > high[taken].min(initial=np.inf)
    wrong = above & skipped
    if np.sum(above | taken) > quota:
        wrong = taken & ~above
    # and a supported row is skipped only if rows at least as confident fill the quota.
    best = low[skipped].max(initial=-np.inf)
    if best > 0 and np.sum(~skipped & (high >= best)) < quota:
        wrong = skipped & (low == best)
    ranked = np.sort(h[h >= 0])[::-1][:quota]
    expected = f"the top {quota} taken" + (f", down to h = {ranked[-1]:.8g}" if len(ranked) else "")
    _refuse(Invariant.MOST_CONFIDENT, wrong, l, expected, h=h, taken=taken * 1.0)
    return bool(taken.any())


def t_range(y: Ints, D: Floats, accuracy: Accuracy) -> tuple[Ints, Ints]:
    """The least and the greatest t = n - p of each unlabeled row."""
    tree = Leaves.of_distances(D)
    (p_low, p_high), (n_low, n_high) = (
        step_range(tree, np.flatnonzero(y == label), accuracy) for label in (1, -1)
    )
    return (n_low - p_high)[len(y) :], (n_high - p_low)[len(y) :]


def judge_s3vm_us(
    y_svm: Ints,
    y_s3vm: Ints,
    y: Ints,
    D: Floats,
    epsilon: float,
    labels: Floats,
    accuracy: Accuracy,
) -> bool:
    l, taken = len(y), _taken(y_svm, y_s3vm, len(y), labels)
    low, high = t_range(y, D, accuracy)
    threshold, S = math.ceil(Fraction(str(epsilon)) * len(D)), y_svm != y_s3vm
    in_B = S & (np.maximum(0, np.maximum(low, -high)) >= threshold)
    perhaps_in_B = S & (np.maximum(high, -low) >= threshold)
    expected = f"the SVM's label, as |t| < {threshold}"
    _refuse(Invariant.ONLY_B, taken & ~perhaps_in_B, l, expected, t=high * 1.0)

    # A disputed row adds y_s3vm t to the S3VM's side of the vote, and takes as much from the SVM's.
    least, most = np.sort([y_s3vm * low, y_s3vm * high], axis=0)
    doubtful = perhaps_in_B & ~in_B
    may_lose = least[in_B].sum() + np.minimum(0, least[doubtful]).sum() < 0
    may_win = most[in_B].sum() + np.maximum(0, most[doubtful]).sum() >= 0
    s3vm_won = may_win and (taken.any() or not may_lose)
    expected = (
        f"the {'S3VM' if s3vm_won else 'SVM'}'s label, as |t| >= {threshold} "
        f"and y_s3vm t sums to {most[in_B].sum()} over B"
    )
    _refuse(Invariant.ONE_VOTE, in_B & ~taken if s3vm_won else taken, l, expected, t=high * 1.0)
    return bool(taken.any())
