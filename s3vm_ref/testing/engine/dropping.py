"""How to leave part of a case out, so that a failure can be made small."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Mask
from .cases import Case, rows_in


@dataclass(frozen=True)
class Droppable:
    """Items of a case, such as its rows, of which some can be left out."""

    count: Callable[[Case], int]
    # The case with only the items in the mask, or None if that is no valid input.
    keeping: Callable[[Case, Mask], Case | None]


def keep_rows(case: Case, keep: Mask) -> Case | None:
    """The case with some rows of X, K, D, W and y. A component cuts its other inputs itself."""
    part = dict(case)
    if "X" in case:
        part["X"] = case["X"][keep]
    for matrix in ("K", "D", "W"):
        if matrix in case:
            part[matrix] = case[matrix][np.ix_(keep, keep)]
    if "y" in case:
        l = len(case["y"])
        part["y"] = case["y"][keep[:l]]
        lost_a_class = len(np.unique(part["y"])) < 2
        lost_the_unlabeled = l < len(keep) and not keep[l:].any()
        if lost_a_class or lost_the_unlabeled:
            return None
    return part if keep.sum() >= 2 else None


def _count_columns(case: Case) -> int:
    return int(case["X"].shape[1]) if "X" in case else 0


def keep_columns(case: Case, keep: Mask) -> Case:
    return case | {"X": case["X"].compress(keep, axis=1)}  # X[:, keep] would lose C order.


ROWS = Droppable(rows_in, keep_rows)
COLUMNS = Droppable(_count_columns, keep_columns)
