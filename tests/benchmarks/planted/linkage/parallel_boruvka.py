"""Single linkage from a minimum spanning tree, which Boruvka's rounds grow in parallel."""

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

MATRIX_BUGS = [
    "zero distance read as no edge",
    "weight and column packed in 32 bits",
    "finite sentinel masks a component",
    "columns after the last full tile skipped",
    "edges left in the order of their rounds",
    "sizes read before the roots are found",
]
ROW_BUGS = [
    "neighbour lists trusted to hold the lightest edge",
    "approximate tree search",
    "components joined through one row",
    "far search by expanded distances",
    "near duplicates snapped to a grid",
    "tree built on the leading features",
]
TILE = 256
NEIGHBOURS = 12


def _find(parent, node):
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


def _spanning_tree(m, lightest):
    """`lightest(component)` gives a weight and a partner for each row; the best of each joins."""
    parent, component, edges = list(range(m)), np.arange(m), []
    while len(edges) < m - 1:
        weight, partner = lightest(component)
        order = np.lexsort((weight, component))
        leaders = order[np.diff(component[order], prepend=-1) != 0]
        before = len(edges)
        for i in leaders.tolist():
            j = int(partner[i])
            a, b = _find(parent, i), _find(parent, j)
            if a != b:
                parent[a] = b
                edges.append((weight[i], i, j))
        if len(edges) == before:  # Only a bug leaves a round empty.
            roots = np.unique(component).tolist()
            return edges + [(weight[root], roots[0], root) for root in roots[1:]]
        component = np.array(parent)
        while (component != component[component]).any():
            component = component[component]
    return edges


def _dendrogram(edges, bug):
    m = len(edges) + 1
    if bug != "edges left in the order of their rounds":
        edges = sorted(edges)
    parent, size, Z = list(range(2 * m - 1)), [1] * m, []
    for node, (height, i, j) in enumerate(edges, m):
        stale = size[parent[i]] + size[parent[j]]
        a, b = sorted((_find(parent, i), _find(parent, j)))
        parent[a] = parent[b] = parent[i] = parent[j] = node
        size.append(stale if bug == "sizes read before the roots are found" else size[a] + size[b])
        Z.append((a, b, height, size[node]))
    return np.array(Z, float).reshape(-1, 4)


def _search(rows, distances, component, weight, partner, bug):
    """Store for each of `rows` its nearest row in another component."""
    mask = 1e6 if bug == "finite sentinel masks a component" else np.inf
    for start in range(0, len(rows), TILE):
        tile = rows[start : start + TILE]
        block = distances(tile)
        block[component[tile, None] == component] = mask
        keys = block
        if bug == "weight and column packed in 32 bits":
            keys = block.astype(np.float32).view(np.uint32) >> 16
        partner[tile] = keys.argmin(axis=1)
        weight[tile] = block[np.arange(len(tile)), partner[tile]]


def from_matrix(D, bug=None):
    D = np.asarray(D, float)
    m = len(D)
    weight, partner = np.zeros(m), np.arange(m)

    def distances(rows):
        block = D[rows]
        if bug == "zero distance read as no edge":
            block[block == 0] = np.inf
        if bug == "columns after the last full tile skipped" and m > TILE:
            block[:, m // TILE * TILE :] = np.inf
        return block

    def lightest(component):
        swallowed = np.flatnonzero(component[partner] == component)
        _search(swallowed, distances, component, weight, partner, bug)
        return weight, partner

    return _dendrogram(_spanning_tree(m, lightest), bug)


def from_rows(X, bug=None):
    X = np.asarray(X, float)
    m, rows = len(X), np.arange(len(X))
    if bug == "near duplicates snapped to a grid":
        X = X.round(6)
    keys = X[:, :16] if bug == "tree built on the leading features" else X
    near, neighbours = cKDTree(keys).query(
        keys, range(1, min(m, NEIGHBOURS) + 1), eps=1.0 if bug == "approximate tree search" else 0
    )
    if keys is not X:
        near = np.linalg.norm(X[:, None] - X[neighbours], axis=2)
        neighbours = np.take_along_axis(neighbours, near.argsort(axis=1), axis=1)
        near.sort(axis=1)

    def distances(tile):
        if bug == "far search by expanded distances":
            norms = (X * X).sum(axis=1)
            return np.sqrt(np.maximum(norms[tile, None] + norms - 2 * X[tile] @ X.T, 0))
        return cdist(X[tile], X)

    def lightest(component):
        foreign = np.where(component[neighbours] != component[:, None], near, np.inf)
        weight, partner = foreign.min(axis=1), neighbours[rows, foreign.argmin(axis=1)]
        best = np.full(m, np.inf)
        np.minimum.at(best, component, weight)
        # A row whose whole list is nearer than its component's best may hide a lighter edge.
        unsure = np.isinf(weight) & (near[:, -1] < best[component])
        isolated = np.isinf(best[component])
        if bug == "neighbour lists trusted to hold the lightest edge":
            unsure &= isolated
        if bug == "components joined through one row":
            unsure &= ~isolated | (component == rows)
        _search(np.flatnonzero(unsure), distances, component, weight, partner, bug)
        return weight, partner

    return _dendrogram(_spanning_tree(m, lightest), bug)


PROGRAMS = [("matrix", from_matrix, MATRIX_BUGS), ("rows", from_rows, ROW_BUGS)]
