"""Single linkage in O(m^2), beside the textbook's O(m^3).

Its merges are the edges of a minimum spanning tree: the shortest edges that together connect all
rows. Prim's algorithm finds them. It starts at one row, and visits next the row that is nearest to
any visited one.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from ..base.progress import Progress, unreported
from ..base.validation import as_distances, with_default_float_errors
from ..textbook import linkage as textbook
from .dendrogram import Dendrogram


@with_default_float_errors
def naive_single_linkage(D: ArrayLike) -> Dendrogram:
    """The dendrogram of an m x m distance matrix, by merging the two closest clusters in turn."""
    Z = np.reshape(textbook.single_linkage(as_distances("D", D)), (-1, 4))
    return Dendrogram(Z[:, :2].astype(np.int64), Z[:, 2])


@with_default_float_errors
def single_linkage(D: ArrayLike) -> Dendrogram:
    """The dendrogram of an m x m distance matrix."""
    return spanning_dendrogram(as_distances("D", D))


def spanning_dendrogram(D: Floats, progress: Progress = unreported) -> Dendrogram:
    """Read the merges off a minimum spanning tree.

    Prim's algorithm finishes a cluster before it leaves it, so every cluster is a run of
    consecutive visits. Edge k is the one by which visit k + 1 was reached. The merges follow the
    edges between the runs, the shortest first.
    """
    visits, lengths = prim(D, progress)
    m = len(visits)
    # For a position at either end of a run: that run's node, and the position of its other end.
    nodes, other_end = visits.copy(), list(range(m))
    order = np.argsort(lengths, kind="stable")
    children: list[int] = []
    for node, edge in enumerate(order.tolist(), m):
        # Join the run that ends at position `edge` to the one that begins at `edge + 1`.
        children.extend([nodes[edge], nodes[edge + 1]])
        first, last = other_end[edge], other_end[edge + 1]
        other_end[first], other_end[last] = last, first
        nodes[first] = nodes[last] = node
    return Dendrogram(np.array(children, dtype=np.int64).reshape(-1, 2), lengths[order])


def prim(D: Floats, progress: Progress) -> tuple[list[int], Floats]:
    """The order in which the rows join the tree, and the edge length of each after the first."""
    row, visits, lengths = 0, [0], []
    to_tree = np.full(len(D), np.inf)  # each row's distance to the nearest visited one
    hide_visited = np.zeros(len(D))  # Adding its infinities is quicker than assigning by a mask.
    for _ in range(len(D) - 1):
        hide_visited[row] = np.inf
        np.minimum(to_tree, D[row], out=to_tree)
        to_tree += hide_visited
        row = int(to_tree.argmin())
        visits.append(row)
        lengths.append(to_tree[row])
        progress(len(visits) / len(D))
    return visits, np.array(lengths)
