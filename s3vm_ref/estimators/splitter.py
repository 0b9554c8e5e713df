"""Labels as scikit-learn holds them, among markers for "no label", and folds that respect those."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state
from sklearn.utils.validation import column_or_1d

from ..base.arrays import Array, Ints, Mask
from ..base.folds import deal_folds
from ..base.validation import check_count


def known_labels(y: ArrayLike, unlabeled: object) -> tuple[Mask, Array]:
    """Which rows have a label, and those labels."""
    cells = column_or_1d(np.asarray(y, dtype=object), warn=True)
    given = np.array([not _is_marker(cell, unlabeled) for cell in cells], dtype=bool)
    labels = np.asarray(y).ravel()[given]
    # Numbers beside None make an array of objects, which scikit-learn's checks refuse.
    return given, np.array(labels.tolist()) if labels.dtype == object else labels


def _is_marker(cell: Any, unlabeled: Any) -> bool:
    """An array of text spells NaN as "nan", and the marker -1 as "-1" or "-1.0"."""
    text = cell.decode() if isinstance(cell, bytes) else str(cell)
    if cell is None or text in ("nan", "<NA>", str(unlabeled)):
        return True
    with suppress(TypeError, ValueError):
        return float(cell) == float(unlabeled)
    return bool(cell == unlabeled)


@dataclass
class LabeledKFold:
    """Stratified folds for scikit-learn's `cv`, whose test rows all have a label.

    The unlabeled rows are in every training set, and so is the only label of a class.
    """

    n_splits: int = 5
    unlabeled: object = -1
    random_state: Any = 0

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits

    def split(self, X: Any, y: ArrayLike, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        check_count("n_splits", self.n_splits, least=2)
        given, labels = known_labels(y, self.unlabeled)
        _, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
        shuffled = check_random_state(self.random_state).permutation(len(labels))
        spare = shuffled[counts[classes[shuffled]] > 1]
        if len(spare) < self.n_splits:
            raise ValueError(f"n_splits is {self.n_splits}, but y can spare {len(spare)} labels")
        for fold in deal_folds(spare, classes, self.n_splits):
            test = np.flatnonzero(given)[np.sort(fold)]
            yield np.setdiff1d(np.arange(len(given)), test), test
