"""Recognise a row that a model has seen: its duplicate among the model's rows."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..base.arrays import Ints, Rows, dense, is_sparse

NO_DUPLICATE = -1


class Duplicates:
    def __init__(self, seen: Rows, precedence: Ints) -> None:
        """Of several equal rows, the one that comes first in `precedence` is the duplicate."""
        self._seen = seen
        keys = list(self._keys(seen))
        self._rows: dict[bytes, int] = {}
        for row in precedence.tolist():
            self._rows.setdefault(keys[row], row)

    def of(self, X: Rows) -> Ints:
        """For each row of X, the number of an equal row that was seen, or NO_DUPLICATE."""
        return np.array([self._rows.get(key, NO_DUPLICATE) for key in self._keys(X)])

    def _keys(self, X: Rows) -> Iterator[bytes]:
        """Bytes that are the same if and only if the rows are equal."""
        if not is_sparse(self._seen):
            return (row.tobytes() for row in dense(X) + 0.0)  # Adding 0.0 turns -0.0 into 0.0.
        # A sparse row can be stored in several ways. Sort and merge its entries, and drop zeros.
        X = type(self._seen)(X, copy=True)
        X.sum_duplicates()
        X.eliminate_zeros()
        entries = np.column_stack([X.indices, X.data])
        return (entries[first:last].tobytes() for first, last in pairwise(X.indptr))
