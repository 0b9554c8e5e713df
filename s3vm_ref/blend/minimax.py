"""The minimax distance from a row to a class.

Every path from the row to a label of that class has a longest hop. The minimax distance is the
least of these: the height at which single linkage first puts the row in a cluster with the class.
"""

import numpy as np

from ..base.arrays import Floats, Ints
from ..structure.neighbours import Edges
from .graph import Graph
from .joining import joined, shortest_edges


def minimax_distances(graph: Graph, y: Ints) -> Floats:
    """m x c: from each row to each class. The labeled rows come first."""
    at_once = np.full((graph.n, y.max() + 1), np.inf)  # the distances without any hop
    at_once[graph.numbers[: len(y)], y] = 0
    found = _least_longest_hops(Edges.of_all([graph.neighbours, graph.bridges()]), at_once)
    # The path of an out-of-sample row starts with a hop to one of its nearest nodes.
    others = np.full((len(graph.nearest_nodes), found.shape[1]), np.inf)
    for node, hop in zip(graph.nearest_nodes.T, graph.to_nearest.T):
        np.minimum(others, np.maximum(hop[:, None], found[node]), out=others)
    return np.vstack([found, others])[graph.numbers]


def _least_longest_hops(edges: Edges, inside: Floats) -> Floats:
    """Each node's minimax distance to each class, by Boruvka's algorithm.

    A node may be a group from an earlier round. inside[v, k] is node v's distance to class k by a
    path that never leaves it, or infinity if it holds no label of that class. Each call is one
    round, and at least halves the nodes.
    """
    if len(edges.start) == 0:
        return inside
    # Step 1: no path leaves or enters a node by less than that node's shortest edge.
    shortest, nearest = shortest_edges(edges, len(inside))
    # Step 2: join each node to its nearest. The groups are the nodes of a smaller graph.
    group = joined(nearest)
    inside_group = np.full((group.max() + 1, inside.shape[1]), np.inf)
    np.minimum.at(inside_group, group, np.maximum(inside, shortest[:, None]))
    start, end = group[edges.start], group[edges.end]
    between = start != end
    smaller = Edges(start[between], end[between], edges.length[between])
    del start, end  # The later rounds would hold them all.
    # Step 3: the best path stays inside the node, or leaves it. If it leaves, its longest hop is
    # the larger of the node's shortest edge and the group's distance.
    of_group = _least_longest_hops(smaller, inside_group)[group]
    return np.minimum(inside, np.maximum(shortest[:, None], of_group))
