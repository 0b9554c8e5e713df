"""The judges of `dual` and `tsvm`. Their answers are not unique, so certificates judge them."""

import numpy as np

from ...base.arrays import Floats, Ints
from ..invariants import Invariant, Violation
from .accuracy import Accuracy

SWITCH_MARGIN = 1e-4  # SVMlight leaves a pair that is misranked by less.
MOST_ROUNDING = 0.05  # No conditioning excuses more in a score.


def certify(
    K: Floats, y: Ints, C: Floats, alpha: Floats, bias: Floats, accuracy: Accuracy
) -> tuple[Floats, Floats]:
    """Require an optimum of the dual. Returns the scores f, and the error allowed in each.

    The duality gap is a sum over the rows: (C_i - alpha_i) times the row's depth inside the margin,
    or alpha_i times its distance beyond it. Each row is held to its own share of the gap, so a pass
    means that alpha is the optimum for margins that are moved by the allowed error.
    """
    tolerance, mean = accuracy.tolerance, abs(alpha).mean()
    below = -tolerance * np.minimum(C, abs(alpha).max() + tolerance * C)
    inside = (below <= alpha) & (alpha <= (1 + tolerance) * C)
    Invariant.FEASIBLE.require_each(inside, np.clip(alpha, 0, C), alpha)
    balanced = abs(y @ alpha) <= tolerance * len(y) * mean
    Invariant.FEASIBLE.require(balanced, "y'alpha = 0", y @ alpha)

    f, allowed = K @ (y * alpha) + bias, _score_error(K, alpha, accuracy)
    depth, beyond = np.maximum(0, 1 - y * f - allowed), np.maximum(0, y * f - 1 - allowed)
    gaps = (C - alpha) * depth + alpha * beyond
    if len(rows := np.flatnonzero(~(gaps <= tolerance * mean))):
        expected = (
            f"y f >= 1 where alpha < C, and y f <= 1 where alpha > 0, within {allowed.max():.2g}"
        )
        found = {"y f": (y * f)[rows], "alpha / C": (alpha / C)[rows]}
        raise Violation(Invariant.NO_GAP, expected, found, rows.tolist())
    return f, allowed


def _score_error(K: Floats, alpha: Floats, accuracy: Accuracy) -> Floats:
    """The tolerance on either side of the bias, and what errors in K add up to in a score."""
    # At the default tolerance the first term allows for LIBSVM, which caches K in single precision.
    entry_error = accuracy.tolerance / 1e4 + 8 * accuracy.eps + accuracy.noise
    norms = np.sqrt(abs(K.diagonal()))  # |K_ij| is at most the product of two of these.
    rounding = entry_error * norms * (norms @ abs(alpha))
    return np.asarray(2 * accuracy.tolerance + np.minimum(rounding, MOST_ROUNDING))


def judge_dual(
    K: Floats, y: Ints, C: Floats, alpha: Floats, bias: Floats, accuracy: Accuracy
) -> bool:
    certify(K, y, C, alpha, bias, accuracy)
    return bool(np.any((alpha > 0.01 * alpha.max()) & (alpha < 0.99 * C)))


def final_costs(l: int, assigned: Ints, C: float, C_positive: float, C_negative: float) -> Floats:
    return np.append(np.full(l, C), np.where(assigned > 0, C_positive, C_negative))


def judge_tsvm(
    K: Floats,
    y: Ints,
    C: float,
    C_positive: float,
    C_negative: float,
    positives: int,
    assigned: Ints,
    alpha: Floats,
    bias: Floats,
    accuracy: Accuracy,
) -> bool:
    l, count = len(y), np.sum(assigned > 0)
    Invariant.WELL_FORMED.require(np.all(abs(assigned) == 1), "labels of -1 and +1", assigned)
    Invariant.CLASS_COUNT.require(count == positives, positives, count)
    costs = final_costs(l, assigned, C, C_positive, C_negative)
    f, allowed = certify(K, np.append(y, assigned), costs, alpha, bias, accuracy)
    if count in (0, len(assigned)):
        return False

    # If any pair meets Joachims' rule, then the two rows with the most slack do.
    slack = 1 - assigned * f[l:]
    pair = [int(np.where(assigned == label, slack, -np.inf).argmax()) for label in (1, -1)]
    margin = SWITCH_MARGIN + allowed[l:][pair].sum() / 2
    if slack[pair].min() > margin and slack[pair].sum() > 2 + margin:
        actual = "a positive with slack {:.6g} and a negative with {:.6g}".format(*slack[pair])
        raise Violation(Invariant.NO_SWITCH, "no pair to switch", actual, [l + i for i in pair])
    return True
