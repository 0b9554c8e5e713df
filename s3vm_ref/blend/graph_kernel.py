"""The graph kernel: two rows are alike if a walk among neighbours often joins them.

It is K = H S A^-2 S H, with the A and S of laplacian.py, where H takes the mean from a vector. So
K = R' R for R = A^-1 S H, which we call its root. One solve gives R's columns for the labeled rows,
and so K among those. That is enough to tell how well K explains the labels. The other rows need a
second solve, which is made only if blend then keeps a model with this kernel. Such a model only
multiplies K by a few vectors, so a large graph is solved for those and not for all l columns.

A large graph has faults that a small one lacks, and gets three corrections:
1. A few rows are the neighbours of very many, and many edges are accidents. So an edge counts more
   if both ends choose it, and the more neighbours they share.
2. Steps are shorter. So a walk lasts longer, to cover as much ground.
3. Some small groups are nearly detached, and their variance would drown all else. So the kernel K
   becomes H T K T H, where the diagonal matrix T gives every row the same variance.
"""

import numpy as np

from ..base.arrays import Floats, Ints, Mask, blocks
from ..base.progress import Progress, unreported
from ..structure.neighbours import NEIGHBOURS, Edges, edge_weights, reaches
from .laplacian import Laplacian
from .space import SMALL, Space

# LEAK, ONE_WAY and WALKED_ROWS were tuned on the development sets of docs/blend.md.
LEAK = 0.002  # A walk on the graph lasts about 1 / LEAK steps.
# A solve holds six arrays of n rows. Each has at most this many columns, and this many entries.
COLUMNS_AT_ONCE, ENTRIES_AT_ONCE = 64, 7_000_000
# For a large graph.
ONE_WAY = 0.2  # times the weight of an edge that only one end chooses
WALKED_ROWS = 250  # A walk covers the ground that one with LEAK would in a graph of this many rows.
LEAST_LEAK = 1e-5  # A hundred times the rounding of single precision.
PROBES = 16  # They give each row's deviation to about a sixth. Twice as many move no accuracy.


class GraphKernel:
    """Its columns for the l labeled rows, scaled so that its diagonal is 1 on average there."""

    def __init__(
        self, space: Space, l: int, rng: np.random.Generator, progress: Progress = unreported
    ) -> None:
        n, edges = space.n, space.neighbours
        self._space, self.is_exact = space, n <= SMALL
        reach = reaches(edges, n)
        weights = edge_weights(edges.length, reach[edges.start], space.width)
        self._T: Floats
        if self.is_exact:
            self._A, self._T = Laplacian(edges, weights, LEAK), np.ones((n, 1))
        else:
            weights[~_is_mutual(edges, n)] *= ONE_WAY
            weights *= shared_neighbours(edges, n)
            self._A = Laplacian(edges, weights, _leak(edges, reach))
            self._T = _inverse_deviations(self._A, rng)
        self._S = self._A.S.astype(self._T.dtype)

        # One n x l array holds the root's columns now, and the kernel's own later.
        self._columns, self._holds_root = np.empty((n, l), dtype=self._T.dtype), True
        self._basis: Floats | None = None  # If there is one, the array holds K times it instead.
        for run in self._runs():
            # The columns `run` of the n x n identity.
            units = np.eye(n, run.stop - run.start, -run.start, dtype=self._T.dtype)
            self._columns[:, run] = self._A.solve(self._S * self._equalised(units))
            progress(run.stop / l)
        self.K_ll = np.zeros((l, l))
        for rows in blocks(n, l, entries=2**21):
            root = self._columns[rows].astype(np.float64)
            self.K_ll += root.T @ root
        self._size = float(self.K_ll.diagonal().mean())
        self.K_ll /= self._size

    def finish(self, vectors: Floats | None = None, progress: Progress = unreported) -> None:
        """Make the second solve, unless it has been made.

        Given l x k `vectors`, a large graph's columns will be right only in products with those.
        """
        if not self._holds_root:
            return
        if vectors is not None and not self.is_exact:
            # If Q is an orthonormal basis of the vectors, K Q Q' acts on them as K does.
            self._basis = _basis(vectors).astype(self._columns.dtype)
            width = self._basis.shape[1]
            for rows in blocks(*self._columns.shape):  # in place, to save memory
                self._columns[rows, :width] = self._columns[rows] @ self._basis
            self._columns = self._columns[:, :width]
        for run in self._runs():
            solved = self._S * self._A.solve(self._columns[:, run])
            self._columns[:, run] = self._equalised(solved) / self._size
            progress(run.stop / self._columns.shape[1])
        self._holds_root = False

    def columns(self, rows: Ints) -> Floats:
        """The kernel between these rows and the labeled ones. A guest gets its hosts' mean."""
        self.finish()
        space, is_guest = self._space, rows >= self._space.n
        found = np.empty((len(rows), self._columns.shape[1]))
        found[~is_guest] = self._columns[rows[~is_guest]]
        guests = rows[is_guest] - space.n
        weights = edge_weights(space.to_hosts[guests], space.to_hosts[guests, -1:], space.width)
        weights /= weights.sum(axis=1, keepdims=True)
        at_hosts = self._columns[space.hosts[guests]]
        found[is_guest] = (weights[:, None].astype(at_hosts.dtype) @ at_hosts)[:, 0]
        return found if self._basis is None else found @ self._basis.T

    def _runs(self) -> list[slice]:
        """The columns, in even runs that are solved together."""
        n, width = self._columns.shape
        count = 1 if self.is_exact else int(np.ceil(width / columns_at_once(n)))
        return [slice(width * run // count, width * (run + 1) // count) for run in range(count)]

    def _equalised(self, V: Floats) -> Floats:
        """H T H V, written over V."""
        V -= V.mean(axis=0, dtype=np.float64).astype(V.dtype)
        V *= self._T
        V -= V.mean(axis=0, dtype=np.float64).astype(V.dtype)
        return V


def columns_at_once(n: int) -> int:
    """How many columns a graph of n rows is solved for together."""
    return max(1, min(COLUMNS_AT_ONCE, ENTRIES_AT_ONCE // n))


def _basis(vectors: Floats) -> Floats:
    """Orthonormal columns that span the vectors, but for what single precision would lose."""
    directions, sizes, _ = np.linalg.svd(vectors, full_matrices=False)
    return np.asarray(directions[:, sizes >= np.finfo(np.float32).eps * sizes[0]])


def _is_mutual(edges: Edges, n: int) -> Mask:
    """True for an edge whose reverse is an edge too."""
    return np.isin(edges.end * n + edges.start, edges.start * n + edges.end, assume_unique=True)


def shared_neighbours(edges: Edges, n: int) -> Ints:
    """For each edge, how many rows are in the circles of both its ends.

    A row's circle is itself and its neighbours. The edges are in the order of their starts.
    """
    first_edges = np.searchsorted(edges.start, np.arange(n))
    neighbours = edges.end[first_edges[:, None] + np.arange(NEIGHBOURS)]
    circles = np.column_stack([np.arange(n), neighbours])
    counts = np.empty(len(edges.start), dtype=np.int64)
    for part in blocks(len(counts), 2 * circles.shape[1]):
        both = np.sort(np.hstack([circles[edges.start[part]], circles[edges.end[part]]]))
        counts[part] = np.sum(both[:, 1:] == both[:, :-1], axis=1)  # A shared row comes twice.
    # Ties can give a row more neighbours than its circle holds. The end itself is still shared.
    return counts.clip(min=1)


def _leak(edges: Edges, reach: Floats) -> float:
    """The leak at which a walk covers as much ground as it would among WALKED_ROWS rows.

    Among n rows in d dimensions, t steps lead as far as sqrt(t) n^(-1/d). So the same ground takes
    (n / WALKED_ROWS)^(2/d) times the steps, and the leak is divided by that.

    The edges show d, which is taken to be at least 2: in d dimensions (length / reach)^d is
    uniform, so the mean of log(reach / length) is 1 / d.
    """
    inside = (edges.length > 0) & (edges.length < reach[edges.start])
    if not inside.any():  # Copies and ties show no dimension.
        return LEAK
    inverse_dimension = float(np.log(reach[edges.start[inside]] / edges.length[inside]).mean())
    factor = (WALKED_ROWS / len(reach)) ** (2 * min(inverse_dimension, 1 / 2))
    return float(max(LEAK * factor, LEAST_LEAK))


def _inverse_deviations(A: Laplacian, rng: np.random.Generator) -> Floats:
    """T's diagonal. For random signs z, the mean square of a row of R' z is that row's variance."""
    signs = np.where(rng.random((len(A.S), PROBES)) < 0.5, -1.0, 1.0)
    draws = A.S * A.solve(signs)
    variances = np.mean((draws - draws.mean(axis=0)) ** 2, axis=1, keepdims=True)
    return np.asarray(variances**-0.5, dtype=np.float32)
