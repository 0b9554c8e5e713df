"""The judge of `s3vm-us`.

p and n are the merge steps at which a row's cluster first holds a labeled positive and a labeled
negative, and t = n - p. B holds the disputed rows with |t| >= epsilon m.
"""

import math
from fractions import Fraction

import numpy as np

from ....base.arrays import Floats, Ints
from ...engine.invariants import Invariant
from ...engine.precision import Precision
from ..linkage.leaves import Leaves
from ..paths.judge import step_range
from ..verdicts import Verdicts, refuse_labels, verdicts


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
    confident = np.maximum(0, np.maximum(low, -high)) >= threshold  # the least possible |t|
    perhaps_confident = np.maximum(high, -low) >= threshold  # the greatest
    expected = f"the SVM's, as |t| < {threshold}"
    refuse_labels(Invariant.ONLY_B, seen.taken & ~perhaps_confident, labels, l, expected, t=high)

    in_B = (seen.taken | seen.declined) & confident
    perhaps_in_B = (seen.perhaps_taken | seen.perhaps_declined) & perhaps_confident
    # The S3VM wins if the votes of B sum to 0 or more. A row that is only perhaps in B counts when
    # that helps the outcome in question.
    least, most = _vote_range(seen, labels, low, high)
    uncertain = perhaps_in_B & ~in_B
    may_lose = least[in_B].sum() + np.minimum(0, least[uncertain]).sum() < 0
    may_win = most[in_B].sum() + np.maximum(0, most[uncertain]).sum() >= 0

    # If the vote could go either way, the candidate's labels say who won.
    s3vm_won = may_win and (seen.taken.any() or not may_lose)
    wrong = in_B & seen.declined if s3vm_won else seen.taken
    expected = (
        f"the {'S3VM' if s3vm_won else 'SVM'}'s, as |t| >= {threshold} "
        f"and y_s3vm t sums to {most[in_B].sum():.0f} over B"
    )
    refuse_labels(Invariant.ONE_VOTE, wrong, labels, l, expected, t=high)
    return bool(seen.taken.any())


def _vote_range(seen: Verdicts, labels: Floats, low: Ints, high: Ints) -> tuple[Floats, Floats]:
    """The least and the most that each row can add to the S3VM's votes, which is y_s3vm t.

    t lies between `low` and `high`. For example, 3 to 4 and a label of -1 give -4 to -3.
    """
    proposed = np.where(seen.perhaps_taken, labels, -labels)  # the S3VM's label, if disputed
    least, most = np.sort([proposed * low, proposed * high], axis=0)
    # If neither machine's label is known, the S3VM may also have proposed the other label, and
    # been declined. That happens only when it loses, so only the least needs to allow for it.
    either_way = seen.perhaps_taken & seen.perhaps_declined
    return np.where(either_way, np.minimum(least, -most), least), most
