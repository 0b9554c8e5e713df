"""How wide a gap lies between a row and the labels of a class.

Every path from the row to one of those labels has a longest hop. The gap is the least of these
hops. In single linkage, it is the height at which the row first shares a cluster with the class.
"""

import numpy as np

from ..base.arrays import Floats, Ints
from .neighbours import Edges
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
    """The gaps of a graph's nodes. `inside` holds those that a node has without taking any edge.

    This is Boruvka's algorithm, which at least halves the number of nodes in each round.
    """
    if len(edges.start) == 0:
        return inside
    # Step 1: no path leaves or enters a node by less than that node's shortest edge.
    shortest, nearest = _shortest_edges(edges, len(inside))
    # Step 2: join each node to its nearest. The groups are the nodes of a smaller graph.
    group = _groups(nearest)
    inside_group = np.full((group.max() + 1, inside.shape[1]), np.inf)
    np.minimum.at(inside_group, group, np.maximum(inside, shortest[:, None]))
    start, end = group[edges.start], group[edges.end]
    between = start != end
    smaller = Edges(start[between], end[between], edges.length[between])
    # Step 3: a node either holds its best path, or leaves by its shortest edge for its group's.
    of_group = _least_longest_hops(smaller, inside_group)[group]
    return np.minimum(inside, np.maximum(shortest[:, None], of_group))


def _shortest_edges(edges: Edges, n: int) -> tuple[Floats, Ints]:
    """The length of each node's shortest edge and its other end, the lowest-numbered in a tie."""
    shortest, nearest = np.full(n, np.inf), np.full(n, n)
    directions = (edges.start, edges.end), (edges.end, edges.start)
    for here, _ in directions:
        np.minimum.at(shortest, here, edges.length)
    for here, there in directions:
        is_shortest = edges.length == shortest[here]
        np.minimum.at(nearest, here[is_shortest], there[is_shortest])
    return shortest, np.where(nearest < n, nearest, np.arange(n))


def _groups(nearest: Ints) -> Ints:
    """Each node's group, numbered from 0, if every node is joined to its nearest."""
    # Going from nearest to nearest ends at two nodes that choose each other. The lower is the root.
    nodes = np.arange(len(nearest))
    root = np.where(nearest[nearest] == nodes, np.minimum(nodes, nearest), nearest)
    while np.any(root != root[root]):
        root = root[root]
    return np.unique(root, return_inverse=True)[1]
