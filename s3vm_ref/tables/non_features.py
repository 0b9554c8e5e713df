"""Columns that say nothing of a row's class, and would mislead as features.

Each function returns the reason to leave a column out, or None.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..base.arrays import Mask
from .cells import fold, is_missing
from .values import TELLING_CELLS, ColumnValues

# A word of its own, or the end of a name such as PassengerId
_ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|no|nr|row|index)\.?|id[\W_].*|#)|.*[a-z]I[Dd]")
# With fewer rows, measurements may by chance all differ, or be 1, 2, 3 and so on.
FEWEST_NAMED, FEWEST_COUNTED = 4, 20
FEWEST_ALIKE = 10  # unlabeled rows, before it is no chance that all have the same value
NEARLY_ALL = 0.9  # A labeling tool also fills in the few rows that were skipped.


def numbers_the_rows(name: str, column: ColumnValues) -> str | None:
    """Whole numbers that never recur, under a name such as "id" or counting from 0 or 1."""
    if not are_serial(column):
        return None
    values = column.values[~np.isnan(column.values)]
    counts = values.min() in (0, 1) and np.ptp(values) == len(values) - 1
    if _ID_NAME.fullmatch(name) or (counts and len(values) >= FEWEST_COUNTED):
        return "only numbers the rows"
    return None


def are_serial(column: ColumnValues) -> bool:
    values = column.values[~np.isnan(column.values)]
    if column.categories or column.unit or len(values) < FEWEST_NAMED:
        return False
    return bool(np.all(values == np.rint(values))) and len(np.unique(values)) == len(values)


def came_with_the_labels(cells: Sequence[str], labeled: Mask) -> str | None:
    """A column such as "annotator" only tells the labeled rows from the others."""
    L, U = np.flatnonzero(labeled), np.flatnonzero(~labeled)
    if len(U) < 2:  # One row may lack any cell by chance.
        return None

    def values(rows: Sequence[int]) -> Counter[str]:
        return Counter("" if is_missing(cells[row]) else fold(cells[row]) for row in rows)

    in_L, in_U = (values(rows[:: 1 + len(rows) // TELLING_CELLS].tolist()) for rows in (L, U))
    gaps_in_L, gaps_in_U = in_L[""] / in_L.total(), in_U[""] / in_U.total()
    never_filled = gaps_in_L < gaps_in_U == 1 and set(values(U.tolist())) == {""}
    if never_filled or gaps_in_U - gaps_in_L > NEARLY_ALL:
        return "is filled only in the labeled rows"
    if gaps_in_L - gaps_in_U > NEARLY_ALL:
        return "is filled only in the unlabeled rows"
    if len(in_U) == 1 and len(U) >= FEWEST_ALIKE and not in_U.keys() & in_L.keys():
        return "only tells the labeled rows from the others"
    return None
