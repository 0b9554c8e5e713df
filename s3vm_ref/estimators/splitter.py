"""Folds for cross-validation that test on labeled rows alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from ..base.arrays import Ints
from ..base.folds import deal_folds
from ..base.validation import check_count, warn
from .labels import known_labels, marker_in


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
        if groups is not None:
            warn("LabeledKFold ignores groups, so a group may be on both sides", UserWarning)
        given, labels = known_labels(y, marker_in(y, self.unlabeled))
        _, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
        shuffled = check_random_state(self.random_state).permutation(len(labels))
        spare = shuffled[counts[classes[shuffled]] > 1]  # all but the only label of a class
        if len(spare) < self.n_splits:
            raise ValueError(f"n_splits is {self.n_splits}, but y can spare {len(spare)} labels")
        for fold in deal_folds(spare, classes, self.n_splits):
            test = np.flatnonzero(given)[np.sort(fold)]
            yield np.setdiff1d(np.arange(len(given)), test), test
