"""Solve A X = B for A = (1 + leak) I - S W S, where W holds a graph's weights and S = degree^-1/2.

I - S W S is the graph's normalised Laplacian. The small number `leak` makes it invertible, as if a
walk on the graph stopped with about that chance at each step. graph_kernel.py needs the solves.

A small graph's A is factored. A large one's is solved by conjugate gradients. Alone they take up to
thousands of steps, since a step spreads a value only from a row to its neighbours. So each step
also solves the problem exactly on a small graph of groups of rows, and 10 to 50 steps are enough.
"""

import numpy as np

from ..base.arrays import Floats, Ints
from ..structure.neighbours import Edges
from . import sizes
from .cholesky import Cholesky
from .joining import joined, shortest_edges
from .sparse import SparseMatrix

GROUP_SIZE = 70  # rows, on average. Keeping it fixed keeps the number of steps fixed.
MOST_GROUPS = 2000  # Their matrix takes memory as the square of their number.
REGION_SIZE = 4000  # rows, which fit in the processor's cache with their neighbours
MOST_STEPS = 100  # It bounds the time. A solve that is cut short still gives a kernel, if rougher.


class Laplacian:
    """A graph's A, ready for solves. An edge gives half of its weight to W_ij, and half to W_ji."""

    def __init__(self, edges: Edges, weights: Floats, leak: float) -> None:
        i, j, n = edges.start, edges.end, int(edges.start.max()) + 1
        degrees = (_sums(i, weights, n) + _sums(j, weights, n)) / 2
        self.S = degrees[:, None] ** -0.5
        self.is_exact = n <= sizes.EXACT_ROWS
        if self.is_exact:
            self._factor = Cholesky(_dense_A(i, j, weights, degrees, leak))
        else:
            self._prepare_conjugate_gradients(edges, weights, degrees, leak)

    def _prepare_conjugate_gradients(
        self, edges: Edges, weights: Floats, degrees: Floats, leak: float
    ) -> None:
        """Make the sparse A that each step multiplies by, and the parts of `_guess`."""
        i, j, n = edges.start, edges.end, len(degrees)
        rows, group = np.arange(n), _groups(edges, weights, degrees)
        volumes = _sums(group, degrees)  # A group's volume is its degree in the graph of groups.
        count = len(volumes)

        # P has a column for each group: the root of the degree at its rows, scaled to length 1.
        # Such vectors are the ones that A shrinks most, and P' A P is the A of the graph of groups.
        # P has one entry in a row, and only those are stored.
        P = np.sqrt(degrees / volumes[group])
        self._group, self._P = group, P[:, None].astype(np.float32)
        self._P_transposed = SparseMatrix(group, rows, P, regions=np.zeros(count, dtype=np.int64))
        inverse = np.linalg.inv(_dense_A(group[i], group[j], weights, volumes, leak))
        self._correction = (inverse - np.eye(count)).astype(np.float32)
        del inverse

        # A has an entry at (i, j) and at (j, i) for each edge, and its diagonal.
        entry = -weights / (2 * np.sqrt(degrees[i] * degrees[j]))
        values = np.concatenate([entry, entry, np.full(n, 1 + leak)], dtype=np.float32)
        # For speed alone: a region is a run of whole groups, whose rows are multiplied together.
        region_count = 1 + n // REGION_SIZE
        regions = group * region_count // count
        self._A = SparseMatrix(np.r_[i, j, rows], np.r_[j, i, rows], values, regions)

    def solve(self, B: Floats) -> Floats:
        if self.is_exact:
            return self._factor.solve(B)
        return self._conjugate_gradients(B)

    def _conjugate_gradients(self, B: Floats) -> Floats:
        """Improve X step by step, from 0, in every column at once (Hestenes and Stiefel, 1952).

        The residual B - A X is what is left to solve for. Each step moves X in the direction of a
        rough solution for it, from `_guess`, which the literature calls the preconditioner.
        """
        residual = B.astype(np.float32)
        X, direction = np.zeros_like(residual), self._guess(residual)
        # With e = solution - X, this estimates e' A e, which the steps bring down to 0.
        error = first_error = _dots(residual, direction)
        for _ in range(MOST_STEPS):
            if np.all(error <= sizes.SOLVE_TOLERANCE**2 * first_error):
                break
            change = self._A @ direction
            step = _ratio(error, _dots(direction, change))  # how far to go for the least e' A e
            X += step * direction
            residual -= step * change
            guess = self._guess(residual)
            last_error, error = error, _dots(residual, guess)
            # This much of the old direction keeps the next step from undoing the earlier ones.
            direction *= _ratio(error, last_error)
            direction += guess
        return X

    def _guess(self, R: Floats) -> Floats:
        """Roughly A^-1 R: exact among the groups, and as if A were I within each.

        That is P (P' A P)^-1 P' R + (I - P P') R.
        """
        guess = (self._correction @ (self._P_transposed @ R)).take(self._group, axis=0)
        guess *= self._P
        guess += R
        return np.asarray(guess)


def _dense_A(i: Ints, j: Ints, weights: Floats, degrees: Floats, leak: float) -> Floats:
    """A as a full matrix, for the graph with edges from the nodes i to the nodes j."""
    n = len(degrees)
    one_way = _sums(i * n + j, weights, n * n).reshape(n, n)  # i * n + j numbers the cell (i, j).
    A = one_way + one_way.T  # This is 2 W. It becomes A in place, to save memory.
    A /= -2 * np.sqrt(degrees)
    A /= np.sqrt(degrees)[:, None]
    A[np.diag_indices(n)] += 1 + leak
    return A


def _groups(edges: Edges, weights: Floats, degrees: Floats) -> Ints:
    """Each row's group. Round by round, small groups with heavy edges between them are joined."""
    i, j, volumes = edges.start, edges.end, degrees
    group, wanted = np.arange(len(degrees)), min(1 + len(degrees) // GROUP_SIZE, MOST_GROUPS)
    while True:
        looseness = volumes[i] * volumes[j] / weights
        least, nearest = shortest_edges(Edges(i, j, looseness), len(volumes))
        has_edge = np.isfinite(least)
        excess = has_edge.sum() - wanted
        if excess <= 0:
            # There may be thousands of groups without an edge, so they count as one. Like any
            # choice of groups, that changes only how many steps a solve takes.
            return np.unique(np.where(has_edge[group], group, -1), return_inverse=True)[1]
        # Only the groups with the least loose edges join in this round, and the others wait. Two
        # that choose each other remove just one group, so it takes twice the excess.
        waiting = np.argsort(least)[2 * excess :]
        nearest[waiting] = waiting
        larger = joined(nearest)
        group, volumes, i, j = larger[group], _sums(larger, volumes), larger[i], larger[j]
        # The edges between two groups become one. The pair i < j gets the number i * groups + j.
        apart = i != j
        pairs = (np.minimum(i, j) * len(volumes) + np.maximum(i, j))[apart]
        pairs, pair_of_edge = np.unique(pairs, return_inverse=True)
        (i, j), weights = np.divmod(pairs, len(volumes)), _sums(pair_of_edge, weights[apart])


def _sums(bins: Ints, values: Floats, count: int = 0) -> Floats:
    """The sum of the values in each bin."""
    return np.asarray(np.bincount(bins, values, count), dtype=np.float64)


def _dots(U: Floats, V: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", U, V))


def _ratio(a: Floats, b: Floats) -> Floats:
    """a / b, or 0 for a column that is solved exactly."""
    return np.asarray(np.divide(a, b, out=np.zeros_like(a), where=b > 0))
