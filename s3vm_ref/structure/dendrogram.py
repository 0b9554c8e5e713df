"""The dendrogram: the tree that is built by merging clusters, two at a time, until one is left."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints
from ..base.validation import as_floats, with_default_float_errors

TIE = 1e-9  # Heights this close, relatively, differ by rounding only.


@dataclass(frozen=True)
class Dendrogram:
    """Nodes 0 to m - 1 are the rows. Merge number k, counted from 0, makes node m + k."""

    children: Ints  # (m - 1) x 2: the nodes that each merge joins
    heights: Floats  # the distance between them, ascending

    @classmethod
    @with_default_float_errors
    def from_scipy(cls, Z: ArrayLike) -> "Dendrogram":
        """The tree of a linkage matrix, as SciPy and fastcluster return it."""
        Z = as_floats("the linkage matrix", Z, 2)
        m, children = len(Z) + 1, Z[:, :2]
        nodes_below_root, new_nodes = np.arange(2 * m - 2), np.arange(m, 2 * m - 1)
        each_merged_once = np.array_equal(np.sort(children, axis=None), nodes_below_root)
        made_before_merged = np.all(children < new_nodes[:, None])
        if not (Z.shape[1] == 4 and each_merged_once and made_before_merged):
            raise ValueError("the linkage matrix needs 4 columns, and must merge each node once")
        if not np.all(np.diff(Z[:, 2], prepend=0) >= -TIE * Z[:, 2]):
            raise ValueError("the heights of the linkage matrix must ascend from 0")
        return cls(children.astype(np.int64), Z[:, 2])

    @property
    def m(self) -> int:
        return len(self.heights) + 1

    @property
    @with_default_float_errors
    def steps(self) -> Ints:
        """Each merge's step, 1 to m - 1. Merges of one height all take the last one's step.

        The heights 1, 2, 2, 3 have the steps 1, 3, 3, 4. The order of tied merges depends on the
        order of the rows; this way nothing else does.
        """
        next_is_higher = np.diff(self.heights) > TIE * self.heights[1:]
        last_of_height = np.flatnonzero(np.append(next_is_higher, True))
        # Each merge looks up the first of those that is not before it.
        return last_of_height[np.searchsorted(last_of_height, np.arange(self.m - 1))] + 1

    def merged_rows(self) -> Iterator[tuple[list[int], list[int]]]:
        """For each merge, the rows of the two clusters that it joins."""
        members = {row: [row] for row in range(self.m)}
        for node, (a, b) in enumerate(self.children.tolist(), self.m):
            left, right = members.pop(a), members.pop(b)
            members[node] = left + right
            yield left, right

    def cophenetic(self) -> Floats:
        """The m x m heights at which rows first share a cluster. Ties do not affect them."""
        joined = np.zeros((self.m, self.m))
        for (left, right), height in zip(self.merged_rows(), self.heights):
            joined[np.ix_(left, right)] = joined[np.ix_(right, left)] = height
        return joined

    def to_scipy(self) -> Floats:
        """SciPy's linkage matrix: the two children, the height and the size of each merge."""
        sizes = [1] * self.m
        for a, b in self.children:
            sizes.append(sizes[a] + sizes[b])
        return np.column_stack([np.sort(self.children, axis=1), self.heights, sizes[self.m :]])


def as_dendrogram(tree: Dendrogram | ArrayLike) -> Dendrogram:
    """Convert SciPy's matrix. Any object with a dendrogram's fields is taken as it is."""
    if hasattr(tree, "children"):
        return cast(Dendrogram, tree)
    return Dendrogram.from_scipy(tree)
