"""The judge of `linkage`, in O(m^2). Under ties trees differ in shape, so it compares heights."""

import numpy as np

from ....base.arrays import Floats
from ...engine.invariants import Invariant, Violation
from ...engine.precision import Precision
from .leaves import Leaves

# Merge steps depend on the order of the merges, so that must be right to many more digits than the
# heights. At the default tolerance this gives 2e-9, just above the 1e-9 at which heights are tied.
ORDER_STRICTNESS = 500


def judge_linkage(D: Floats, Z: Floats, precision: Precision) -> bool:
    """Z, a linkage matrix as SciPy's, must be a tree of single linkage for the distances D."""
    heights, tolerance = Z[:, 2], precision.tolerance
    _require_tree(Z, tolerance)
    true = Leaves.of_distances(D)
    _compare(true, Leaves.of_merges(Z, heights), tolerance, precision)
    # The candidate's merges again, but at the true heights in their order.
    in_order = Leaves.of_merges(Z, np.sort(true.heights))
    how = ", going by the order of the merges"
    _compare(true, in_order, tolerance / ORDER_STRICTNESS, precision, how)
    return len(np.unique(heights)) > 1


def _require_tree(Z: Floats, tolerance: float) -> None:
    m, children, heights = len(Z) + 1, Z[:, :2], Z[:, 2]
    each_once = np.array_equal(np.sort(children, axis=None), np.arange(2 * m - 2))
    made_before = np.all(children.max(axis=1) < np.arange(m, 2 * m - 1))
    Invariant.TREE.require(each_once and made_before, "each node merged once, after it is made", Z)
    ascending = np.all(np.diff(heights) >= -tolerance * heights[1:])
    Invariant.TREE.require(ascending, "ascending heights", heights)
    node_sizes = np.append(np.ones(m), Z[:, 3])
    sizes = node_sizes[children.astype(np.int64)].sum(axis=1)
    wrong = np.flatnonzero(sizes != Z[:, 3])
    Invariant.TREE.require(not len(wrong), {"merges": wrong, "sizes": sizes[wrong]}, Z[wrong, 3])


def _compare(
    true: Leaves, found: Leaves, tolerance: float, precision: Precision, how: str = ""
) -> None:
    """Require that every two rows join at the same height in both trees."""
    for row in range(len(true.order)):
        expected, actual = true.joins(row), found.joins(row)
        allowed = tolerance * expected + 2 * precision.height_error(expected)
        close = abs(actual - expected) <= allowed
        if not close.all():
            other = int(np.flatnonzero(~close)[0])
            at = f"they join at {expected[other]:.12g}", f"at {actual[other]:.12g}{how}"
            raise Violation(Invariant.COPHENETIC, *at, [row, other])
