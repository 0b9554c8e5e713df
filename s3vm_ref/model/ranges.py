"""Which cells of new rows lie far outside all that a model learned from.

A kernel machine answers for any row, but out there the answer rests on no example.
"""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, Rows, dense, is_sparse

# Of 30 draws from a normal distribution, a further one lies this many of their ranges beyond them
# less than once in a million times. A wrong unit or a code such as 9999 lies farther still.
RANGES = 3


@dataclass(frozen=True)
class Bounds:
    """For each feature, the values past which it is far outside."""

    low: Floats
    high: Floats

    @classmethod
    def of(cls, X: Rows) -> "Bounds":
        least, most = dense(X.min(axis=0)).ravel(), dense(X.max(axis=0)).ravel()
        ranges = most - least
        if not ranges.any():
            return cls(least, most)
        # A feature that hardly varied, such as a rare word, gets at least the usual range.
        usual = np.quantile(ranges[ranges > 0], 0.5, method="lower")
        slack = RANGES * np.maximum(ranges, usual)
        return cls(least - slack, most + slack)

    def inside(self, floor: Floats, ceiling: Floats) -> "Bounds":
        """Bounds by which a cell that was moved to a floor or a ceiling is still far outside."""
        above_floor, below_ceiling = np.nextafter(floor, np.inf), np.nextafter(ceiling, -np.inf)
        return Bounds(np.maximum(self.low, above_floor), np.minimum(self.high, below_ceiling))

    def far_cells(self, X: Rows) -> tuple[Ints, Ints]:
        """The row and the feature of each cell that is far outside."""
        if is_sparse(X) and np.all((self.low <= 0) & (self.high >= 0)):  # No zero is far, then.
            cells = X.tocoo()
            far = (cells.data < self.low[cells.col]) | (cells.data > self.high[cells.col])
            return cells.row[far], cells.col[far]
        values = dense(X)
        rows, features = np.nonzero((values < self.low) | (values > self.high))
        return rows, features
