"""Notice rows at the end of a table that only sum up the others."""

import re
from collections.abc import Sequence

import numpy as np

from ..base.arrays import Floats
from .cells import fold
from .table import LAST_ROWS, Table

_SUMMARY = re.compile(
    r"((grand|sub) ?)?(totals?|sum|mean|average|avg|median|summe|gesamt|mittelwert|somme|moyenne)"
    r" ?[:.]?"
)


def summary_rows(table: Table, numbers: Sequence[Floats]) -> list[int]:
    """The last rows that are called a total, or whose numbers are the sums or means above them."""
    rows = len(table.lines)
    found: list[int] = []
    for row in range(max(2, rows - LAST_ROWS), rows):
        above = found[0] if found else row
        cells = table.last_rows[row - rows]
        called = any(_is_called_so(table, j, cell) for j, cell in enumerate(cells))
        # Among a few small numbers, an earlier row is too often the sum by chance.
        if called or ((row == rows - 1 or len(numbers) > 2) and _adds_up(numbers, row, above)):
            found.append(row)
    return found


def _is_called_so(table: Table, j: int, cell: str) -> bool:
    """A category that is called "average" occurs more than once."""
    return bool(_SUMMARY.fullmatch(fold(cell))) and table.cells(j).count(cell) == 1


def _adds_up(numbers: Sequence[Floats], row: int, above: int) -> bool:
    """The tolerances allow for rounding. One or two numbers may be near their means by chance."""
    sums = means = 0
    for column in numbers:
        value, others = column[row], column[:above][~np.isnan(column[:above])]
        if np.isnan(value) or np.count_nonzero(others) < 2:
            continue
        if abs(value - others.sum()) <= 0.002 * abs(value):
            sums += 1
        elif abs(value - others.mean()) <= 0.02 * others.std():
            means += 1 if others.std() > 0 else 0
        else:
            return False
    return sums > 0 or means > 2
