"""A sparse matrix that can do one thing, on NumPy alone: multiply a block of columns."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, blocks

ENTRIES_AT_ONCE = 2048  # With 64 columns, the rows that they pick fit in the processor's cache.


@dataclass(frozen=True)
class Batch:
    """Rows with the same number of entries, which therefore fill a rectangular array."""

    rows: Ints
    columns: Ints  # rows x entries
    values: Floats  # rows x 1 x entries


class SparseMatrix:
    """It has values[e] at (rows[e], columns[e]), in single precision. Repeated places add up.

    `regions` has a number for each row. Rows of one region are multiplied together, which is
    quicker if they pick the same columns.
    """

    def __init__(self, rows: Ints, columns: Ints, values: Floats, regions: Ints) -> None:
        self.height, width = len(regions), int(columns.max()) + 1
        # Number the cells row by row, so that sorting them puts each row's entries side by side.
        places, values = _added_up(rows * width + columns, values.astype(np.float32, copy=False))
        rows, columns = np.divmod(places, width)

        counts = np.bincount(rows, minlength=self.height)
        first_entries = np.cumsum(counts) - counts
        # Rows are of one kind if they have the same region and the same count of entries.
        kinds = regions * (counts.max() + 1) + counts
        by_kind = np.argsort(kinds, kind="stable")
        self.batches = []
        # Cut the sorted rows wherever the kind changes.
        for alike in np.split(by_kind, 1 + np.flatnonzero(np.diff(kinds[by_kind]))):
            count = counts[alike[0]]
            for part in blocks(len(alike), count, ENTRIES_AT_ONCE):
                entries = first_entries[alike[part], None] + np.arange(count)
                self.batches.append(Batch(alike[part], columns[entries], values[entries][:, None]))

    def __matmul__(self, V: Floats) -> Floats:
        product = np.empty((self.height, V.shape[1]), dtype=np.float32)
        for batch in self.batches:
            product[batch.rows] = (batch.values @ V.take(batch.columns, axis=0))[:, 0]
        return product


def _added_up(places: Ints, values: Floats) -> tuple[Ints, Floats]:
    """Each place once, in ascending order, and the sum of its values."""
    order = np.argsort(places)
    places, values = places[order], values[order]
    del order  # to save memory
    is_new = np.append(True, places[1:] != places[:-1])
    return places[is_new], np.add.reduceat(values, np.flatnonzero(is_new))
