"""The graph kernel: two rows are alike if a walk among neighbours often joins them.

Among the nodes it is K = S A^-2 S, with the A and S of laplacian.py, and it is then centred. So
K = R' R for R = A^-1 S, which we call its root. One solve gives R's columns for the labeled rows,
and so K among those. That is enough to tell how well K explains the labels. The other rows need a
second solve, which is made only if blend then keeps a model with this kernel. Such a model only
multiplies K by a few vectors, so a large graph is solved for those and not for all l columns.
"""

import numpy as np

from ..base.arrays import Floats, Ints, blocks
from ..base.progress import Meter, Progress, unreported
from ..structure.neighbours import SAME, Edges, edge_weights, reaches
from ..textbook.beyond.blend import ONE_WAY, leak, variance_factors
from .graph import Graph
from .laplacian import Laplacian

# A solve holds six arrays of n rows. Each has at most this many columns, and this many entries.
COLUMNS_AT_ONCE, ENTRIES_AT_ONCE = 64, 7_000_000
LEAST_LEAK = 1e-5  # A hundred times the rounding of single precision.


class GraphKernel:
    """Its columns for the l labeled rows, with a diagonal that is 1 on average there."""

    def __init__(self, graph: Graph, l: int, progress: Progress = unreported) -> None:
        preparing, solving = Meter(progress).phases(2)
        self._graph, self._A = graph, _laplacian(graph)
        preparing(1)
        precision = np.float64 if self._A.is_exact else np.float32
        self._S: Floats = self._A.S.astype(precision)
        # Each node's share of the rows, by which the kernel is centred.
        counts = np.bincount(graph.numbers)[: graph.n]
        self._shares: Floats = (counts / counts.sum()).astype(precision)

        # One n x l array holds the root's columns now, and the kernel's own later.
        self._columns, self._holds_root = np.empty((graph.n, l), dtype=precision), True
        self._basis: Floats | None = None  # If there is one, the array holds K times it instead.
        for run in self._runs():
            # A column for each of these labeled rows: 1 at its node, less every node's share.
            nodes = graph.numbers[:l][run]
            centred_units = np.tile(-self._shares[:, None], len(nodes))
            centred_units[nodes, np.arange(len(nodes))] += 1
            self._columns[:, run] = self._A.solve(self._S * centred_units)
            solving(run.stop / l)
        self.K_ll = np.zeros((l, l))
        for rows in blocks(graph.n, l, entries=2**21):
            root = self._columns[rows].astype(np.float64)
            self.K_ll += root.T @ root
        # Shrink any labeled row whose variance would drown the others.
        factors = variance_factors(self.K_ll.diagonal())
        self.K_ll *= np.outer(factors, factors)
        self._columns *= factors.astype(precision)
        self._size = float(self.K_ll.diagonal().mean())
        self.K_ll /= self._size

    def finish(self, vectors: Floats | None = None, progress: Progress = unreported) -> None:
        """Make the second solve, unless it has been made.

        Given l x k `vectors`, a large graph's columns will be right only in products with those.
        """
        if not self._holds_root:
            return
        if vectors is not None and not self._A.is_exact:
            # If Q is an orthonormal basis of the vectors, K Q Q' acts on them as K does.
            self._basis = _basis(vectors).astype(self._columns.dtype)
            width = self._basis.shape[1]
            for rows in blocks(*self._columns.shape):  # in place, to save memory
                self._columns[rows, :width] = self._columns[rows] @ self._basis
            self._columns = self._columns[:, :width]
        for run in self._runs():
            solved = self._S * self._A.solve(self._columns[:, run])  # R' R, which is then centred
            self._columns[:, run] = (solved - self._shares @ solved) / self._size
            progress(run.stop / self._columns.shape[1])
        self._holds_root = False

    def columns(self, rows: Ints) -> Floats:
        """The kernel between these unlabeled rows and the labeled ones."""
        self.finish()
        graph, numbers = self._graph, self._graph.numbers[rows]
        is_node = numbers < graph.n
        found = np.empty((len(rows), self._columns.shape[1]))
        found[is_node] = self._columns[numbers[is_node]]
        # An out-of-sample row gets the weighted mean of its nearest nodes.
        others = numbers[~is_node] - graph.n
        weights = edge_weights(graph.to_nearest[others], graph.to_nearest[others, -1:], graph.delta)
        weights /= weights.sum(axis=1, keepdims=True)
        at_nearest = self._columns[graph.nearest_nodes[others]]
        found[~is_node] = (weights[:, None].astype(at_nearest.dtype) @ at_nearest)[:, 0]
        return found if self._basis is None else found @ self._basis.T

    def _runs(self) -> list[slice]:
        """The columns, in even runs that are solved together."""
        n, width = self._columns.shape
        count = int(np.ceil(width / columns_at_once(n)))
        return [slice(width * run // count, width * (run + 1) // count) for run in range(count)]


def columns_at_once(n: int) -> int:
    """How many columns a graph of n nodes is solved for together."""
    return max(1, min(COLUMNS_AT_ONCE, ENTRIES_AT_ONCE // n))


def _laplacian(graph: Graph) -> Laplacian:
    """An edge counts more if it is short, if both ends choose it, and if they share neighbours."""
    edges, n = graph.neighbours, graph.n
    reach, least = reaches(edges, n)[edges.start], SAME * graph.delta
    weights = edge_weights(edges.length, reach, graph.delta)
    # start * n + end numbers an edge. An edge is mutual if its reverse is among those numbers.
    is_mutual = np.isin(
        edges.end * n + edges.start, edges.start * n + edges.end, assume_unique=True
    )
    weights[~is_mutual] *= ONE_WAY
    weights *= shared_neighbours(edges, n)
    ratios = edges.length.clip(min=least) / reach.clip(min=least)
    return Laplacian(edges, weights, max(leak(n, ratios), LEAST_LEAK))


def shared_neighbours(edges: Edges, n: int) -> Ints:
    """For each edge, how many nodes are in the neighbourhoods of both its ends.

    A node's neighbourhood is itself and its neighbours. The edges are in the order of their starts.
    """
    # Row i lists node i's neighbourhood. Ties make some longer, so the others end in -1.
    first_edges = np.searchsorted(edges.start, np.arange(n))
    places = 1 + np.arange(len(edges.start)) - first_edges[edges.start]
    members = np.full((n, 1 + places.max()), -1)
    members[:, 0], members[edges.start, places] = np.arange(n), edges.end
    counts = np.empty(len(edges.start), dtype=np.int64)
    for part in blocks(len(counts), 2 * members.shape[1]):
        both = np.sort(np.hstack([members[edges.start[part]], members[edges.end[part]]]))
        comes_twice = (both[:, 1:] == both[:, :-1]) & (both[:, 1:] >= 0)
        counts[part] = comes_twice.sum(axis=1)
    return counts


def _basis(vectors: Floats) -> Floats:
    """Orthonormal columns that span the vectors, but for what single precision would lose."""
    directions, sizes, _ = np.linalg.svd(vectors, full_matrices=False)
    return np.asarray(directions[:, sizes >= np.finfo(np.float32).eps * sizes[0]])
