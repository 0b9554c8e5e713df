"""The graph of nearest neighbours. Equal rows are one node of it.

A very large table has more different rows than the graph has room for. The others are out of
sample: each takes its values from its nearest nodes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..base.arrays import Floats, Ints, Rows, blocks, is_sparse
from ..base.progress import Progress, unreported
from ..kernels import default_width, default_width_of_rows, euclidean
from ..structure.linkage import prim
from ..structure.neighbours import NEIGHBOURS, Edges, exact_neighbours
from . import sizes
from .search import NeighbourSearch, approximate_neighbours

MOST_TIES = 2 * NEIGHBOURS  # A grid in ten dimensions gives a row so many at the same distance.


@dataclass(frozen=True)
class Graph:
    """The different rows are numbered from 0, the labeled ones first. The first n are the nodes."""

    n: int
    numbers: Ints  # for each row of the table, the number of the different row that it equals
    delta: float  # the mean distance between two nodes
    neighbours: Edges  # from each node to its nearest
    bridges: Callable[[], Edges]  # more edges, which connect all the nodes
    nearest_nodes: Ints  # for each out-of-sample row, NEIGHBOURS of them
    to_nearest: Floats  # their distances


def different_rows(X: Rows, l: int, seed: int) -> tuple[Ints, Ints]:
    """One row of each kind, the labeled ones first, and each row's position among those."""
    # Equal rows have the same sum with random weights, and different rows next to never.
    weights = np.random.default_rng(0).uniform(1, 2, X.shape[1])
    if is_sparse(X):
        sums = X @ weights
    else:  # A matrix product could round two equal rows differently.
        sums = np.concatenate([(X[rows] * weights).sum(axis=1) for rows in blocks(*X.shape)])
    _, firsts, kinds = np.unique(sums, return_index=True, return_inverse=True)
    # The graph takes the first of them, so the unlabeled ones come in a random order.
    lots = np.random.default_rng(seed).random(X.shape[0])
    # A labeled row's key is negative, and so comes before every lot.
    order = np.argsort(np.where(firsts < l, firsts - l, lots[firsts]))
    return firsts[order], np.argsort(order)[kinds]  # argsort(order) is each kind's new place.


def graph_of_distances(D: Floats, numbers: Ints) -> Graph:
    """Exactly, from all the distances between the different rows."""
    n, edges = len(D), exact_neighbours(D, NEIGHBOURS, MOST_TIES)
    bridges = partial(_chain, D, nodes=np.arange(n))
    no_rows = (0, NEIGHBOURS)  # Every row is a node, so none is out of sample.
    nearest_nodes, to_nearest = np.empty(no_rows, dtype=np.int64), np.empty(no_rows)
    return Graph(n, numbers, default_width(D), edges, bridges, nearest_nodes, to_nearest)


def graph_of_rows(Z: Floats, numbers: Ints, l: int, progress: Progress = unreported) -> Graph:
    """From the different rows Z, exactly if they are few."""
    if len(Z) <= sizes.EXACT_ROWS:
        return graph_of_distances(euclidean(Z, Z), numbers)
    n = sizes.node_count(len(Z), l)
    ends, lengths = approximate_neighbours(Z, NEIGHBOURS, n, progress)
    landmarks = np.arange(sizes.landmark_count(n))  # After the labeled ones, the order is random.

    def bridges() -> Edges:
        """From each node to its nearest landmark, and from those to each other."""
        to_landmarks = Edges.of_rows(*NeighbourSearch(Z).nearest_others(np.arange(n), landmarks, 1))
        return Edges.of_all(
            [to_landmarks, _chain(euclidean(Z[landmarks], Z[landmarks]), landmarks)]
        )

    delta, edges = default_width_of_rows(Z[landmarks]), Edges.of_rows(ends[:n], lengths[:n])
    return Graph(n, numbers, delta, edges, bridges, ends[n:], lengths[n:])


def _chain(D: Floats, nodes: Ints) -> Edges:
    """A chain through these nodes, which has the same minimax distances as all their distances D.

    It follows the order of Prim's algorithm, and a link is as long as the edge that brought in its
    later node. The longest link between two nodes is then the height at which single linkage joins
    them; see structure/linkage.py.
    """
    visits, lengths = prim(D, unreported)
    return Edges(nodes[visits[:-1]], nodes[visits[1:]], lengths)
