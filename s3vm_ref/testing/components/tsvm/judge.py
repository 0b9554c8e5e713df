"""The judge of `tsvm`. Any local optimum is right: an optimal SVM, with no pair left to switch."""

import math
from fractions import Fraction

import numpy as np

from ....base.arrays import Floats, Ints
from ...engine.invariants import Invariant, Violation
from ...engine.precision import Precision
from ..dual.judge import certify

SWITCH_MARGIN = 1e-4  # SVMlight leaves a pair that is misranked by less.


def count_positives(u: int, r: Fraction) -> int:
    """Step 2: the share r of u rows, with a half rounded up."""
    return math.floor(r * u + Fraction(1, 2))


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
    precision: Precision,
) -> bool:
    """The answer must be a local optimum. The case is non-trivial if both labels are assigned."""
    l, count = len(y), np.sum(assigned > 0)
    Invariant.WELL_FORMED.require(np.all(abs(assigned) == 1), "labels of -1 and +1", assigned)
    Invariant.CLASS_COUNT.require(count == positives, positives, count)
    costs = final_costs(l, assigned, C, C_positive, C_negative)
    f, allowed = certify(K, np.append(y, assigned), costs, alpha, bias, precision)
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
