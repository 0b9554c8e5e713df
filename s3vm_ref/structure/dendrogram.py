"""The tree that hierarchical clustering builds."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints
from ..base.validation import any_error_state, as_floats

TIE = 1e-9  # Heights this close, relatively, differ by rounding only.


@dataclass(frozen=True)
class Dendrogram:
    """Nodes 0 to m - 1 are the rows. Merge number k, counted from 0, makes node m + k."""

    children: Ints  # (m - 1) x 2: the nodes that each merge joins
    heights: Floats  # the distance between them, ascending

    @classmethod
    @any_error_state
    def from_scipy(cls, Z: ArrayLike) -> "Dendrogram":
        """The tree of a linkage matrix, as SciPy and fastcluster return it."""
        Z = as_floats("the linkage matrix", Z, 2)
        m, children = len(Z) + 1, Z[:, :2]
        if not (
            Z.shape[1] == 4
            and np.array_equal(np.sort(children, axis=None), np.arange(2 * m - 2))
            and np.all(np.arange(m, 2 * m - 1) > children.T)
        ):
            raise ValueError("the linkage matrix needs 4 columns, and must merge each node once")
        if not np.all(np.diff(Z[:, 2], prepend=0) >= -TIE * Z[:, 2]):
            raise ValueError("the heights of the linkage matrix must ascend from 0")
        return cls(children.astype(np.int64), Z[:, 2])

    @property
    def m(self) -> int:
        return len(self.heights) + 1

    @property
    @any_error_state
    def steps(self) -> Ints:
        """Each merge's step, 1 to m - 1. Tied merges all take the step of the last of them.

        The order of tied merges depends on the order of the rows; this way nothing else does.
        """
        rises = np.diff(self.heights) > TIE * self.heights[1:]
        last_of_tie = np.flatnonzero(np.append(rises, True))
        return last_of_tie[np.searchsorted(last_of_tie, np.arange(self.m - 1))] + 1

    def cophenetic(self) -> Floats:
        """The m x m heights at which rows first share a cluster. Ties do not affect them."""
        joined = np.zeros((self.m, self.m))
        members = {row: [row] for row in range(self.m)}
        for node, ((a, b), height) in enumerate(zip(self.children, self.heights), self.m):
            left, right = members.pop(a), members.pop(b)
            joined[np.ix_(left, right)] = joined[np.ix_(right, left)] = height
            members[node] = left + right
        return joined

    def to_scipy(self) -> Floats:
        """SciPy's linkage matrix: the two children, the height and the size of each merge."""
        sizes = [1] * self.m
        for a, b in self.children:
            sizes.append(sizes[a] + sizes[b])
        return np.column_stack([np.sort(self.children, axis=1), self.heights, sizes[self.m :]])


def as_dendrogram(tree: Dendrogram | ArrayLike) -> Dendrogram:
    """A stand-in with a dendrogram's fields, such as other `steps`, is taken as it is."""
    if hasattr(tree, "children"):
        return cast(Dendrogram, tree)
    return Dendrogram.from_scipy(tree)
