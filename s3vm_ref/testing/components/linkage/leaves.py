"""The judges' own form of a dendrogram, which shares no code with the fast one."""

from dataclasses import dataclass

import numpy as np

from ....base.arrays import Floats, Ints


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


def merges(tree: Leaves) -> Floats:
    """SciPy's linkage matrix: the gaps close from the lowest, and each joins two runs of leaves."""
    m, Z = len(tree.order), []
    # At either end of a run, these hold the run's node and the place of its other end.
    node_at, other_end = tree.order.tolist(), list(range(m))
    for node, gap in enumerate(np.argsort(tree.gaps, kind="stable").tolist(), start=m):
        first, last = other_end[gap], other_end[gap + 1]
        children = sorted([node_at[gap], node_at[gap + 1]])
        Z.append([*children, tree.gaps[gap], last - first + 1])
        other_end[first], other_end[last] = last, first
        node_at[first] = node_at[last] = node
    return np.array(Z, dtype=np.float64)
