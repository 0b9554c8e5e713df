"""Each row's nearest rows in a large table, or nearly so.

The table is cut into cells by a step of k-means. The rows of a cell are then compared only with
those of the cells around it, so the time grows about as the number of rows does.
"""

import numpy as np

from ..base.arrays import Floats, Ints, blocks
from ..base.progress import Progress, unreported
from ..kernels import centred, euclidean, squared_norms
from ..structure.lloyd import lloyd_step
from . import sizes

ROWS_FOR_A_CENTRE = 20  # That step only places the centres, and needs no more.
PILE_SIZE = 8  # in `least_columns`. From 8 to 16 it is about equally quick.


def approximate_neighbours(
    X: Floats, k: int, n: int, progress: Progress = unreported
) -> tuple[Ints, Floats]:
    """m x k: each row's nearest others among the first n rows, and their distances, ascending.

    The rows must be in a random order.
    """
    m, search = X.shape[0], NeighbourSearch(X)
    cell, centres = _cells(search.X, n)
    # members[c] has the rows of cell c, and offered[c] those of them that may be neighbours.
    members = np.split(np.argsort(cell, kind="stable"), np.cumsum(np.bincount(cell))[:-1])
    offered = [rows[rows < n][: sizes.CANDIDATES] for rows in members]
    counts, among_centres = np.array([len(rows) for rows in offered]), euclidean(centres, centres)

    ends, lengths, done = np.empty((m, k), dtype=np.int64), np.empty((m, k)), 0
    for rows, to_centres in zip(members, among_centres):
        # Take the nearest cells, until together they offer enough candidates.
        around = np.argsort(to_centres)
        enough = np.searchsorted(np.cumsum(counts[around]), sizes.CANDIDATES) + 1
        candidates = np.concatenate([offered[other] for other in around[:enough]])
        ends[rows], lengths[rows] = search.nearest_others(rows, candidates, k)
        done += len(rows)
        progress(done / m)
    return ends, lengths


class NeighbourSearch:
    """Finds nearest rows by |z|^2 / 2 - x . z, which ranks the rows z as |x - z| does."""

    def __init__(self, X: Floats) -> None:
        self.X = centred(X, X)[0]
        self._half_squares = squared_norms(self.X) / 2

    def nearest_others(self, rows: Ints, candidates: Ints, k: int) -> tuple[Ints, Floats]:
        """For each of the rows: the k nearest candidates but itself, and their distances."""
        ends, lengths = np.empty((len(rows), k), dtype=np.int64), np.empty((len(rows), k))
        Z, half_squares = self.X[candidates], self._half_squares[candidates]
        for part in blocks(len(rows), len(candidates), entries=2**18):
            own = rows[part]
            ranks = self.X[own] @ Z.T
            np.subtract(half_squares, ranks, out=ranks)
            best = least_columns(ranks, k + 1)  # One of them may be the row.
            # The ranking loses digits for close rows, so subtract the rows that it chose.
            differences = Z[best.ravel()]
            differences -= self.X[np.repeat(own, k + 1)]
            nearest, D = candidates[best], np.sqrt(squared_norms(differences)).reshape(best.shape)
            D[nearest == own[:, None]] = np.inf
            kept = np.arange(len(own))[:, None], np.argsort(D, axis=1)[:, :k]
            ends[part], lengths[part] = nearest[kept], D[kept]
        return ends, lengths


def least_columns(values: Floats, count: int) -> Ints:
    """The columns of each row's `count` least values, in no order.

    It deals a row into piles. The least values are all in the `count` piles with the least minima,
    and a minimum is much quicker to find than a partition, so only those piles are partitioned.
    """
    height, width = values.shape
    piles = width // PILE_SIZE
    if piles <= count:
        return np.argpartition(values, count - 1)[:, :count]
    dealt = np.arange(piles * PILE_SIZE).reshape(PILE_SIZE, piles)  # Pile p is column p of this.
    minima = values[:, : dealt.size].reshape(height, *dealt.shape).min(axis=1)
    best_piles = np.argpartition(minima, count - 1)[:, :count]
    left_over = np.tile(np.arange(dealt.size, width), (height, 1))
    columns = np.hstack([dealt.T[best_piles].reshape(height, -1), left_over])
    rows = np.arange(height)[:, None]
    return np.asarray(columns[rows, np.argpartition(values[rows, columns], count - 1)[:, :count]])


def _cells(X: Floats, n: int) -> tuple[Ints, Floats]:
    """The cell of each row, and each cell's centre."""
    # With some sqrt(n) cells, finding a row's cell and searching there are about equal work.
    count = int(3 * np.sqrt(n))
    # The rows are in a random order, so the first ones are a sample.
    _, centres, _ = lloyd_step(X[: min(n, ROWS_FOR_A_CENTRE * count)], X[:count])
    half_squares, nearest = squared_norms(centres) / 2, np.empty(len(X), dtype=np.int64)
    for rows in blocks(len(X), len(centres)):
        nearest[rows] = (half_squares - X[rows] @ centres.T).argmin(axis=1)
    used, cell = np.unique(nearest, return_inverse=True)
    return cell, centres[used]
