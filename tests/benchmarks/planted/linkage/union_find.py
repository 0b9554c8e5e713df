"""Single linkage from Prim's tree, a row of distances at a time, and union-find."""

import numpy as np
from scipy.spatial import KDTree

from ..squares import squared

BUGS = (
    "neighbour_graph",
    "single_precision_rows",
    "expanded_distances",
    "finite_infinity",
    "feature_tail_dropped",
    "quantised_sort_key",
)


def spanning_tree(X, bug):
    m, d = X.shape
    if bug == "single_precision_rows":
        X = X.astype(np.float32).astype(float)
    if bug == "feature_tail_dropped" and d > 64:
        X = X[:, : d - d % 64].copy()
    if bug == "neighbour_graph":
        radius = KDTree(X).query(X, [min(m, 21)])[0][:, 0] ** 2 * (1 + 1e-9)
    best = np.full(m, 1e10 if bug == "finite_infinity" else np.inf)
    source, outside, edges, last = np.zeros(m, int), np.ones(m, bool), [], 0
    for _ in range(m - 1):
        outside[last] = False
        row = squared(X[[last]], X, bug == "expanded_distances")[0]
        closer = outside & (row < best)
        if bug == "neighbour_graph" and last:  # Row 0 links to all, so the graph is connected.
            closer &= row <= np.maximum(radius, radius[last])
        best[closer], source[closer] = row[closer], last
        rest = np.flatnonzero(outside)
        last = rest[best[rest].argmin()]
        edges.append((source[last], last, np.sqrt(best[last])))
    return edges


def linkage(X, bug=None):
    m, edges = len(X), spanning_tree(X, bug)
    keys = np.array([edge[2] for edge in edges])
    if bug == "quantised_sort_key" and keys.any():
        keys = (keys / keys.max() * 65535).astype(np.uint16)
    parent, size, Z = list(range(2 * m - 1)), [1] * m, np.empty((m - 1, 4))

    def find(a):
        while parent[a] != a:
            parent[a] = parent[parent[a]]
            a = parent[a]
        return a

    for step, e in enumerate(np.argsort(keys, kind="stable")):
        a, b = sorted(map(find, edges[e][:2]))
        parent[a] = parent[b] = m + step
        size.append(size[a] + size[b])
        Z[step] = a, b, edges[e][2], size[-1]
    return Z


PROGRAMS = [("rows", linkage, BUGS)]
