"""The judge of `s3vm-us`."""

import math
from fractions import Fraction

import numpy as np

from ....base.arrays import Floats, Ints
from ...engine.invariants import Invariant
from ...engine.precision import Precision
from ..linkage.leaves import Leaves
from ..paths.judge import step_range
from ..verdicts import refuse_labels, verdicts


def t_range(y: Ints, D: Floats, precision: Precision) -> tuple[Ints, Ints]:
    """The least and the greatest t = n - p of each unlabeled row. Only near ties part them."""
    tree = Leaves.of_distances(D)
    p_low, p_high = step_range(tree, np.flatnonzero(y > 0), precision)
    n_low, n_high = step_range(tree, np.flatnonzero(y < 0), precision)
    return (n_low - p_high)[len(y) :], (n_high - p_low)[len(y) :]


def judge_s3vm_us(
    y_svm: Ints,
    y_s3vm: Ints,
    y: Ints,
    D: Floats,
    epsilon: float,
    labels: Floats,
    precision: Precision,
) -> bool:
    """The labels must be Algorithm 3's. The case is non-trivial if a disputed row is taken."""
    l, threshold = len(y), math.ceil(Fraction(str(epsilon)) * len(D))
    seen = verdicts(y_svm, y_s3vm, labels, l)
    low, high = t_range(y, D, precision)
    confident = np.maximum(0, np.maximum(low, -high)) >= threshold
    perhaps_confident = np.maximum(high, -low) >= threshold
    expected = f"the SVM's, as |t| < {threshold}"
    refuse_labels(Invariant.ONLY_B, seen.taken & ~perhaps_confident, labels, l, expected, t=high)

    # A row of B adds y_s3vm t to the S3VM's votes, and takes as much from the SVM's.
    # So the S3VM wins if those sum to 0 or more. Near ties leave a range for that sum.
    proposed = np.where(seen.perhaps_taken, labels, -labels)  # the S3VM's label, if disputed
    in_B = (seen.taken | seen.declined) & confident
    perhaps_in_B = (seen.perhaps_taken | seen.perhaps_declined) & perhaps_confident
    # A row of which neither machine's label is known could vote either way.
    either_way = seen.perhaps_taken & seen.perhaps_declined
    least, most = np.sort([proposed * low, proposed * high], axis=0)
    least = np.where(either_way, np.minimum(least, -most), least)
    uncertain = perhaps_in_B & ~in_B
    may_lose = least[in_B].sum() + np.minimum(0, least[uncertain]).sum() < 0
    may_win = most[in_B].sum() + np.maximum(0, most[uncertain]).sum() >= 0

    s3vm_won = may_win and (seen.taken.any() or not may_lose)
    wrong = in_B & seen.declined if s3vm_won else seen.taken
    expected = (
        f"the {'S3VM' if s3vm_won else 'SVM'}'s, as |t| >= {threshold} "
        f"and y_s3vm t sums to {most[in_B].sum():.0f} over B"
    )
    refuse_labels(Invariant.ONE_VOTE, wrong, labels, l, expected, t=high)
    return bool(seen.taken.any())
