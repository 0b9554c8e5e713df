"""The judges' own form of a dendrogram, which shares no code with the fast one."""

from dataclasses import dataclass

import numpy as np

from ....base.arrays import Floats, Ints


@dataclass(frozen=True)
class Leaves:
    """A dendrogram as it is drawn: two rows join at the greatest height between their places."""

    order: Ints  # the rows, from left to right
    heights: Floats  # at which each joins the next

    @classmethod
    def of_distances(cls, D: Floats) -> "Leaves":
        """Single linkage: always visit the row that is nearest to those visited so far."""
        order, heights = [0], []
        hop, outside = np.full(len(D), np.inf), np.arange(len(D)) > 0
        while outside.any():
            hop = np.where(outside, np.minimum(hop, D[order[-1]]), np.inf)
            order.append(int(hop.argmin()))
            heights.append(hop[order[-1]])
            outside[order[-1]] = False
        return cls(np.array(order), np.array(heights))

    @classmethod
    def of_merges(cls, Z: Floats, merge_heights: Floats) -> "Leaves":
        """The tree of SciPy's linkage matrix Z, at these heights. It is laid out from the root."""
        m, children = len(Z) + 1, Z[:, :2].astype(np.int64).tolist()
        sizes = [1] * m + Z[:, 3].astype(np.int64).tolist()
        start = [0] * (2 * m - 1)  # the place of each node's first leaf
        heights = np.empty(m - 1)
        for merge in reversed(range(m - 1)):
            left, right = children[merge]
            start[left], start[right] = start[m + merge], start[m + merge] + sizes[left]
            heights[start[right] - 1] = merge_heights[merge]
        return cls(np.argsort(start[:m]), heights)

    def joins(self, row: int) -> Floats:
        """The height at which each row joins this one: their cophenetic distance."""
        place, joins = int(np.argmax(self.order == row)), np.zeros(len(self.order))
        joins[self.order[place + 1 :]] = np.maximum.accumulate(self.heights[place:])
        joins[self.order[:place][::-1]] = np.maximum.accumulate(self.heights[:place][::-1])
        return joins

    def meets(self, rows: Ints) -> Floats:
        """The height at which each row first joins one of `rows`; -infinity for those."""
        meets = np.where(np.isin(self.order, rows), -np.inf, np.inf).tolist()
        heights = self.heights.tolist()
        # One sweep looks for them to the left of each leaf, and the next to its right.
        for i, height in enumerate(heights):
            meets[i + 1] = min(meets[i + 1], max(meets[i], height))
        for i, height in reversed(list(enumerate(heights))):
            meets[i] = min(meets[i], max(meets[i + 1], height))
        return np.array(meets)[np.argsort(self.order)]


def merges(tree: Leaves) -> Floats:
    """SciPy's linkage matrix. From the lowest up, each merge joins two runs of leaves."""
    m, Z = len(tree.order), []
    # At either end of a run, these hold the run's node and the place of its other end.
    node_at, other_end = tree.order.tolist(), list(range(m))
    for node, place in enumerate(np.argsort(tree.heights, kind="stable").tolist(), start=m):
        first, last = other_end[place], other_end[place + 1]
        children = sorted([node_at[place], node_at[place + 1]])
        Z.append([*children, tree.heights[place], last - first + 1])
        other_end[first], other_end[last] = last, first
        node_at[first] = node_at[last] = node
    return np.array(Z, dtype=np.float64)
