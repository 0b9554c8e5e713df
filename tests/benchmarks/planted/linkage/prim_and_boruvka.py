"""Single linkage from a minimum spanning tree: Prim's, or Boruvka's on a k-d tree."""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

PRIM_BUGS = [
    "zero distance read as no edge",
    "finite stand-in for infinity",
    "half-precision sort keys",
    "improvement needs an absolute margin",
    "sizes in one byte",
]
PRIM_ROW_BUGS = [
    "dot-product distances",
    "single-precision rows",
    "last block of columns skipped",
]
BORUVKA_BUGS = [
    "neighbour lists trusted",
    "approximate neighbours",
    "pruning compares a square with a distance",
    "neighbours from leading components",
]
NEIGHBOURS = 16


class Forest:
    """Union-find with path halving."""

    def __init__(self, size):
        self.parent = list(range(size))

    def find(self, node):
        parent = self.parent
        while parent[node] != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node


def dendrogram(edges, bug=None):
    """Turn the tree's (row, row, length) edges into SciPy's linkage matrix."""
    m = len(edges) + 1
    keys = np.array([length for _, _, length in edges])
    if bug == "half-precision sort keys":
        keys = (keys / (keys.max(initial=0) or 1)).astype(np.float16)
    forest, sizes, Z = Forest(2 * m - 1), [1] * m, np.empty((m - 1, 4))
    for step, edge in enumerate(np.argsort(keys, kind="stable")):
        i, j, length = edges[edge]
        a, b = sorted((forest.find(i), forest.find(j)))
        forest.parent[a] = forest.parent[b] = m + step
        sizes.append(sizes[a] + sizes[b])
        Z[step] = a, b, length, sizes[-1] % 256 if bug == "sizes in one byte" else sizes[-1]
    return Z


def prim_edges(m, distances, bug):
    """Grow the tree, keeping the rows outside it packed at the front of the arrays."""
    outside, parent = np.arange(1, m), np.zeros(m - 1, int)
    best = np.full(m - 1, 1e6 if bug == "finite stand-in for infinity" else np.inf)
    margin = 1e-7 if bug == "improvement needs an absolute margin" else 0
    newest, edges = 0, []
    for last in range(m - 2, -1, -1):
        row = distances(newest, outside)
        closer = row < best - margin
        if bug == "zero distance read as no edge":
            closer &= row > 0
        best[closer], parent[closer] = row[closer], newest
        k = best.argmin()
        newest = int(outside[k])
        edges.append((int(parent[k]), newest, best[k]))
        outside[k], best[k], parent[k] = outside[last], best[last], parent[last]
        outside, best, parent = outside[:last], best[:last], parent[:last]
    return edges


def prim(D, bug=None):
    D = np.asarray(D, dtype=float)
    return dendrogram(prim_edges(len(D), lambda i, rows: D[i].take(rows), bug), bug)


def prim_rows(X, bug=None):
    X = np.asarray(X, dtype=np.float32 if bug == "single-precision rows" else float).astype(float)
    if bug == "last block of columns skipped" and X.shape[1] > 16:
        X = np.ascontiguousarray(X[:, : X.shape[1] // 16 * 16])
    centred = X if bug == "dot-product distances" else X - X.mean(axis=0)
    norms = np.einsum("ij,ij->i", centred, centred)

    def distances(i, rows):
        scale = norms[rows] + norms[i]
        squares = np.maximum(scale - 2 * (centred @ centred[i])[rows], 0)
        if bug != "dot-product distances":
            cancelled = np.flatnonzero(squares < 1e-3 * scale)
            squares[cancelled] = ((X[rows[cancelled]] - X[i]) ** 2).sum(axis=1)
        return np.sqrt(squares)

    return dendrogram(prim_edges(len(X), distances, bug))


def neighbour_lists(X, bug):
    searched = X
    if bug == "neighbours from leading components" and X.shape[1] > 10:
        centred = X - X.mean(axis=0)
        searched = centred @ np.linalg.svd(centred, full_matrices=False)[2][:10].T
    slack = 2 if bug == "approximate neighbours" else 0
    lengths, rows = KDTree(searched).query(searched, min(NEIGHBOURS, len(X)), eps=slack)
    if searched is not X:
        lengths = np.linalg.norm(X[:, None] - X[rows], axis=2)
    return lengths, rows


def shortest_exits(X, groups, lengths, neighbours, bug):
    """Return for each group the shortest edge that leaves it."""
    everyone = np.arange(len(X))
    exits = np.where(groups[neighbours] != groups[:, None], lengths, np.inf)
    column = exits.argmin(axis=1)
    length, target = exits[everyone, column], neighbours[everyone, column]
    best = np.full(len(X), np.inf)
    np.minimum.at(best, groups, length)
    # A row whose list ends short of its group's best exit may have a better one beyond the list.
    reach = lengths.max(axis=1)
    if bug == "pruning compares a square with a distance":
        reach = reach**2
    unsure = np.isinf(best[groups]) if bug == "neighbour lists trusted" else reach < best[groups]
    unsure = np.flatnonzero(unsure)
    for start in range(0, len(unsure), 256):
        rows = unsure[start : start + 256]
        block = cdist(X[rows], X)
        block[groups[rows, None] == groups] = np.inf
        length[rows], target[rows] = block.min(axis=1), block.argmin(axis=1)
    order = np.argsort(length, kind="stable")
    winners = order[np.sort(np.unique(groups[order], return_index=True)[1])]
    return [(int(i), int(target[i]), length[i]) for i in winners]


def boruvka(X, bug=None):
    X = np.asarray(X, dtype=float)
    lengths, neighbours = neighbour_lists(X, bug)
    forest, edges = Forest(len(X)), []
    while len(edges) < len(X) - 1:
        groups = np.array([forest.find(i) for i in range(len(X))])
        for i, j, length in shortest_exits(X, groups, lengths, neighbours, bug):
            a, b = forest.find(i), forest.find(j)
            if a != b:
                forest.parent[a] = b
                edges.append((i, j, length))
    return dendrogram(edges)


PROGRAMS = [
    ("matrix", prim, PRIM_BUGS),
    ("rows", prim_rows, PRIM_ROW_BUGS),
    ("rows", boruvka, BORUVKA_BUGS),
]
