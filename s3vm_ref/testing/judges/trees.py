"""The judges of `linkage` and `paths`, in O(m^2) and O(m log m)."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Ints
from ..invariants import Invariant, Violation
from .accuracy import Accuracy

TIE = 1e-9  # Heights this close, relatively, are tied.


@dataclass(frozen=True)
class Leaves:
    """A dendrogram as it is drawn: two rows join at the highest gap between their places."""

    order: Ints  # the rows, from left to right
    gaps: Floats  # the height at which each joins the next

    @classmethod
    def of_distances(cls, D: Floats) -> "Leaves":
        """Single linkage: always visit the row that is nearest to those visited so far."""
        order, gaps = [0], []
        hop, outside = np.full(len(D), np.inf), np.arange(len(D)) > 0
        while outside.any():
            hop = np.where(outside, np.minimum(hop, D[order[-1]]), np.inf)
            order.append(int(hop.argmin()))
            gaps.append(hop[order[-1]])
            outside[order[-1]] = False
        return cls(np.array(order), np.array(gaps))

    @classmethod
    def of_merges(cls, Z: Floats, heights: Floats) -> "Leaves":
        m, children = len(Z) + 1, Z[:, :2].astype(np.int64).tolist()
        sizes = [1] * m + Z[:, 3].astype(np.int64).tolist()
        start, gaps = [0] * (2 * m - 1), np.empty(m - 1)  # the place of each node's first leaf
        for merge in reversed(range(m - 1)):
            left, right = children[merge]
            start[left], start[right] = start[m + merge], start[m + merge] + sizes[left]
            gaps[start[right] - 1] = heights[merge]
        return cls(np.argsort(start[:m]), gaps)

    def joins(self, row: int) -> Floats:
        """The height at which each row joins this one: their cophenetic distance."""
        place, heights = int(np.argmax(self.order == row)), np.zeros(len(self.order))
        heights[self.order[place + 1 :]] = np.maximum.accumulate(self.gaps[place:])
        heights[self.order[:place][::-1]] = np.maximum.accumulate(self.gaps[:place][::-1])
        return heights

    def meets(self, rows: Ints) -> Floats:
        """The height at which each row first joins one of `rows`; -infinity for those."""
        heights = np.where(np.isin(self.order, rows), -np.inf, np.inf).tolist()
        gaps = self.gaps.tolist()
        for i, gap in enumerate(gaps):
            heights[i + 1] = min(heights[i + 1], max(heights[i], gap))
        for i, gap in reversed(list(enumerate(gaps))):
            heights[i] = min(heights[i], max(heights[i + 1], gap))
        return np.array(heights)[np.argsort(self.order)]


def judge_linkage(D: Floats, Z: Floats, accuracy: Accuracy) -> bool:
    m, heights, tolerance = len(D), Z[:, 2], accuracy.tolerance
    each_once = np.array_equal(np.sort(Z[:, :2], axis=None), np.arange(2 * m - 2))
    made_before = np.all(Z[:, :2].max(axis=1) < np.arange(m, 2 * m - 1))
    Invariant.TREE.require(each_once and made_before, "each node merged once, after it is made", Z)
    ascending = np.all(np.diff(heights) >= -tolerance * heights[1:])
    Invariant.TREE.require(ascending, "ascending heights", heights)
    sizes = np.append(np.ones(m), Z[:, 3])[Z[:, :2].astype(np.int64)].sum(axis=1)
    wrong = np.flatnonzero(sizes != Z[:, 3])
    Invariant.TREE.require(not len(wrong), {"merges": wrong, "sizes": sizes[wrong]}, Z[wrong, 3])

    true = Leaves.of_distances(D)
    _compare(true, Leaves.of_merges(Z, heights), tolerance, accuracy)
    # Merge steps depend on the order of the merges, so that must be right to many more digits.
    in_order = Leaves.of_merges(Z, np.sort(true.gaps))
    _compare(true, in_order, tolerance / 500, accuracy, ", going by the order of the merges")
    return len(np.unique(heights)) > 1


def _compare(
    true: Leaves, found: Leaves, tolerance: float, accuracy: Accuracy, how: str = ""
) -> None:
    for row in range(len(true.order)):
        expected, actual = true.joins(row), found.joins(row)
        allowed = tolerance * expected + 2 * accuracy.height_error(expected)
        for other in np.flatnonzero(~(abs(actual - expected) <= allowed))[:1]:
            at = f"they join at {expected[other]:.12g}", f"at {actual[other]:.12g}{how}"
            raise Violation(Invariant.COPHENETIC, *at, [row, int(other)])


def step_range(tree: Leaves, rows: Ints, accuracy: Accuracy) -> tuple[Ints, Ints]:
    """The least and the greatest merge step at which each row can be said to meet one of `rows`.

    The two are equal, unless rounding could decide whether heights are tied.
    """
    surely, perhaps = (0, 32 * accuracy.eps) if accuracy.single else (TIE / 2, 2 * TIE)
    heights = np.sort(tree.gaps)
    low, high = (heights + side * accuracy.height_error(heights) for side in (-1, 1))

    least = np.searchsorted(np.maximum.accumulate(high), low * (1 + surely), side="right")
    least += high > low * (1 + surely)  # A merge always counts itself.
    ends = np.flatnonzero(np.append(low[1:] - high[:-1] > perhaps * heights[1:], True))
    greatest = 1 + ends[np.searchsorted(ends, np.arange(len(heights)))]

    merge = np.searchsorted(heights, tree.meets(rows), side="right")  # 0 for `rows` themselves
    return np.append(0, least)[merge], np.append(0, greatest)[merge]


def judge_paths(Z: Floats, y: Ints, p: Floats, n: Floats, accuracy: Accuracy) -> bool:
    tree, found = Leaves.of_merges(Z, Z[:, 2]), np.column_stack([p, n])
    ranges = [step_range(tree, np.flatnonzero(y == label), accuracy) for label in (1, -1)]
    least, greatest = np.transpose(ranges, (1, 2, 0))
    right = (least <= found) & (found <= greatest) & (found == found.round())
    Invariant.PATH_LENGTH.require_each(right.all(axis=1), greatest, found)
    return bool(np.any((p != n)[len(y) :]))
