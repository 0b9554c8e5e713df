"""Shrink a graph by joining each node to its nearest, which is a round of Boruvka's algorithm."""

import numpy as np

from ..base.arrays import Floats, Ints
from ..structure.neighbours import Edges


def shortest_edges(edges: Edges, n: int) -> tuple[Floats, Ints]:
    """The length of each node's shortest edge and its other end, the lowest-numbered in a tie.

    A node without an edge is its own nearest, at the length infinity.
    """
    shortest, nearest = np.full(n, np.inf), np.full(n, n)
    directions = (edges.start, edges.end), (edges.end, edges.start)
    for here, _ in directions:
        np.minimum.at(shortest, here, edges.length)
    for here, there in directions:
        is_shortest = edges.length == shortest[here]
        np.minimum.at(nearest, here[is_shortest], there[is_shortest])
    return shortest, np.where(nearest < n, nearest, np.arange(n))


def joined(nearest: Ints) -> Ints:
    """Each node's group, numbered from 0, if every node is joined to its nearest."""
    # Going from nearest to nearest ends at two nodes that choose each other. The lower is the root.
    nodes = np.arange(len(nearest))
    root = np.where(nearest[nearest] == nodes, np.minimum(nodes, nearest), nearest)
    while np.any(root != root[root]):  # Each pass doubles how far along that way a node points.
        root = root[root]
    return np.unique(root, return_inverse=True)[1]
