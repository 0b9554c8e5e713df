"""The judge of `paths`, in O(m log m)."""

import numpy as np

from ....base.arrays import Floats, Ints
from ...engine.invariants import Invariant
from ...engine.precision import Precision
from ..linkage.leaves import Leaves

TIE = 1e-9  # Heights this close, relatively, are tied.


def judge_paths(Z: Floats, y: Ints, p: Floats, n: Floats, precision: Precision) -> bool:
    """p and n must be the merge steps at which each row meets a labeled positive and negative.

    Z is the tree as SciPy's linkage matrix, whose third column holds the heights. The case is
    non-trivial if some unlabeled row meets the two classes at different steps.
    """
    tree = Leaves.of_merges(Z, Z[:, 2])
    p_least, p_greatest = step_range(tree, np.flatnonzero(y > 0), precision)
    n_least, n_greatest = step_range(tree, np.flatnonzero(y < 0), precision)
    least, found, greatest = np.c_[p_least, n_least], np.c_[p, n], np.c_[p_greatest, n_greatest]
    right = (least <= found) & (found <= greatest) & (found == found.round())
    Invariant.PATH_LENGTH.require_each(right.all(axis=1), greatest, found)
    return bool(np.any((p != n)[len(y) :]))


def step_range(tree: Leaves, rows: Ints, precision: Precision) -> tuple[Ints, Ints]:
    """The least and the greatest merge step at which each row can be said to meet one of `rows`.

    Tied merges share the step of the last of them. So the two are equal, unless rounding could
    decide whether heights are tied.
    """
    # Heights are tied for any right program within the first share, and for none beyond the second.
    # In single precision, a few dozen roundings can part two heights that are equal.
    surely, perhaps = (0, 32 * precision.eps) if precision.single else (TIE / 2, 2 * TIE)
    heights = np.sort(tree.heights)
    low, high = heights - precision.height_error(heights), heights + precision.height_error(heights)

    # A merge's step is at least the number of merges that are surely no higher, itself included.
    least = np.searchsorted(np.maximum.accumulate(high), low * (1 + surely), side="right")
    uncounted = high > low * (1 + surely)  # A height with an error has not counted itself.
    least[uncounted] += 1
    # It is at most that of the last merge in its run of heights that are perhaps tied.
    ends_a_run = np.append(low[1:] - high[:-1] > perhaps * heights[1:], True)
    ends = np.flatnonzero(ends_a_run)
    greatest = 1 + ends[np.searchsorted(ends, np.arange(len(heights)))]

    merge = np.searchsorted(heights, tree.meets(rows), side="right")  # 0 for `rows` themselves
    return np.append(0, least)[merge], np.append(0, greatest)[merge]
