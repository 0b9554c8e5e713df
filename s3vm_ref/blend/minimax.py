"""How wide a gap lies between a row and the labels of a class.

Every path from the row to one of those labels has a longest hop. The gap is the least of these
hops. In single linkage, it is the height at which the row first shares a cluster with the class.
"""

import numpy as np

from ..base.arrays import Floats, Ints
from ..structure.neighbours import Edges
from .joining import joined, shortest_edges
from .space import Space


def gaps(space: Space, y: Ints) -> Floats:
    """m x c: the gap between each row and each class. The labeled rows come first."""
    at_once = np.full((space.n, y.max() + 1), np.inf)
    at_once[np.arange(len(y)), y] = 0
    found = _least_longest_hops(Edges.of_all([space.neighbours, space.bridges()]), at_once)
    # A guest's path starts with a hop to one of its hosts.
    of_guests = np.full((len(space.hosts), found.shape[1]), np.inf)
    for host, hop in zip(space.hosts.T, space.to_hosts.T):
        np.minimum(of_guests, np.maximum(hop[:, None], found[host]), out=of_guests)
    return np.vstack([found, of_guests])


def _least_longest_hops(edges: Edges, inside: Floats) -> Floats:
    """The gaps of a graph's nodes, by Boruvka's algorithm: each round at least halves the nodes.

    A node may be a group from an earlier round. inside[v, k] is node v's gap to class k by a path
    that never leaves it, or infinity if it holds no label of that class.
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
    # the larger of the node's shortest edge and the group's gap.
    of_group = _least_longest_hops(smaller, inside_group)[group]
    return np.minimum(inside, np.maximum(shortest[:, None], of_group))
