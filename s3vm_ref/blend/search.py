"""Each row's nearest rows in a large table, or nearly so.

The table is cut into cells by two steps of k-means. The rows of a cell are then compared only with
those of the cells around it, so the time grows about as the number of rows does.
"""

import numpy as np

from ..base.arrays import Floats, Ints, Rows, blocks
from ..base.progress import Progress, unreported
from ..kernels import centred, euclidean, products, squared_norms
from .components import few_columns

CANDIDATES = 2000  # that a row is compared with. On images, 9 in 10 true neighbours are among them.
ROWS_FOR_A_CENTRE = 20  # The first step of k-means only places the centres, and needs no more.
PILE_SIZE = 8  # in `least_columns`. From 8 to 16 it is about equally quick.


def approximate_neighbours(
    X: Rows, k: int, n: int, rng: np.random.Generator, progress: Progress = unreported
) -> tuple[Ints, Floats]:
    """m x k: each row's nearest others among the first n rows, and their distances, ascending."""
    m, search = X.shape[0], NeighbourSearch(X)
    cell, centres = _cells(few_columns(search.X, rng), n, rng)
    residents = np.split(np.argsort(cell, kind="stable"), np.cumsum(np.bincount(cell))[:-1])
    offered = [rows[rows < n][:CANDIDATES] for rows in residents]  # Copies can crowd a cell.
    sizes, among_centres = np.array([len(rows) for rows in offered]), euclidean(centres, centres)

    ends, lengths, done = np.empty((m, k), dtype=np.int64), np.empty((m, k)), 0
    for rows, to_centres in zip(residents, among_centres):
        around = np.argsort(to_centres)
        enough = np.searchsorted(np.cumsum(sizes[around]), CANDIDATES) + 1
        candidates = np.concatenate([offered[other] for other in around[:enough]])
        ends[rows], lengths[rows] = search.nearest_others(rows, candidates, k)
        done += len(rows)
        progress(done / m)
    return ends, lengths


class NeighbourSearch:
    """Finds nearest rows by |z|^2 / 2 - x . z, which ranks the rows z as |x - z| does."""

    def __init__(self, X: Rows) -> None:
        self.X = centred(X, X)[0]
        self._half_squares = squared_norms(self.X) / 2

    def nearest_others(self, rows: Ints, candidates: Ints, k: int) -> tuple[Ints, Floats]:
        """For each of the rows: the k nearest candidates but itself, and their distances."""
        ends, lengths = np.empty((len(rows), k), dtype=np.int64), np.empty((len(rows), k))
        Z, half_squares = self.X[candidates], self._half_squares[candidates]
        for part in blocks(len(rows), len(candidates), entries=2**18):
            own = rows[part]
            ranks = products(self.X[own], Z)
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


def _cells(X: Floats, n: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """The cell of each row, and each cell's centre, after two steps of Lloyd's algorithm."""
    # With some sqrt(n) cells, finding a row's cell and searching there are about equal work.
    count = int(3 * np.sqrt(n))
    sample = X[rng.permutation(n)[: ROWS_FOR_A_CENTRE * count]]
    _, centres = _lloyd_step(sample, sample[:count])
    return _lloyd_step(X, centres)


def _lloyd_step(X: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """Each row's nearest centre, and the mean of each centre's rows, if it has any."""
    half_squares, nearest = squared_norms(centres) / 2, np.empty(len(X), dtype=np.int64)
    for rows in blocks(len(X), len(centres)):
        nearest[rows] = (half_squares - X[rows] @ centres.T).argmin(axis=1)
    cell = np.unique(nearest, return_inverse=True)[1]
    sums = np.column_stack([np.bincount(cell, weights=column) for column in X.T])
    return cell, sums / np.bincount(cell)[:, None]
