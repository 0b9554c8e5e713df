"""Columns that say nothing of a row's class, and would mislead as features.

Each function returns the reason to leave a column out, or None.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...base.arrays import Mask
from ..cells.meanings import SAMPLED_CELLS, fold, is_missing
from .values import ColumnValues

_ID_WORDS = "id|no|nr|num|number|nummer|row|index|key|serial|record|obs|case|sample|subject|patient"
# Such a word ends the name, as in "Order no." or PassengerId.
_ID_NAME = re.compile(rf"(?i:(.*[\W_])?({_ID_WORDS})\.?|id[\W_].*|#)|.*[a-z]I[Dd]")
# With fewer rows, measurements may by chance all differ, or be 1, 2, 3 and so on.
FEWEST_NAMED, FEWEST_COUNTED = 4, 20
FEWEST_ALIKE = 10  # unlabeled rows, before it is no chance that all have the same value
NEARLY_ALL = 0.9  # A few identifiers recur, and a labeling tool also fills in the skipped rows.


def numbers_the_rows(name: str, column: ColumnValues) -> str | None:
    """Whole numbers that hardly recur, under a name such as "id", or counting without a name.

    Under another name, such as "day", consecutive numbers may well be a measurement.
    """
    values = column.values[~np.isnan(column.values)]
    if _ID_NAME.fullmatch(name) and len(values) >= FEWEST_NAMED and _are_whole(column):
        is_id = len(np.unique(values)) > NEARLY_ALL * len(values)
    else:
        is_id = bool(re.fullmatch(r"#[0-9]+", name)) and are_consecutive(column)
    return "only numbers the rows" if is_id else None


def are_consecutive(column: ColumnValues) -> bool:
    count = len(column.values)
    spans_the_rows = count >= FEWEST_COUNTED and np.ptp(column.values) == count - 1
    return bool(spans_the_rows) and _are_whole(column) and len(np.unique(column.values)) == count


def _are_whole(column: ColumnValues) -> bool:
    return not (column.categories or column.unit or np.any(column.values % 1 > 0))


def came_with_the_labels(cells: Sequence[str], labeled: Mask) -> str | None:
    """A column such as "annotator" only tells the labeled rows from the others."""
    L, U = np.flatnonzero(labeled), np.flatnonzero(~labeled)
    if len(U) < 2:  # One row may lack any cell by chance.
        return None

    def values(rows: Sequence[int]) -> Counter[str]:
        return Counter("" if is_missing(cells[row]) else fold(cells[row]) for row in rows)

    in_L, in_U = (values(rows[:: 1 + len(rows) // SAMPLED_CELLS].tolist()) for rows in (L, U))
    empty_in_L, empty_in_U = in_L[""] / in_L.total(), in_U[""] / in_U.total()
    never_filled = empty_in_L < empty_in_U == 1 and set(values(U.tolist())) == {""}
    if never_filled or empty_in_U - empty_in_L > NEARLY_ALL:
        return "is filled only in the labeled rows"
    if empty_in_L - empty_in_U > NEARLY_ALL:
        return "is filled only in the unlabeled rows"
    if len(in_U) == 1 and len(U) >= FEWEST_ALIKE and not in_U.keys() & in_L.keys():
        return "only tells the labeled rows from the others"
    return None
