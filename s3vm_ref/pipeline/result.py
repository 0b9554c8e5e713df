"""What every method returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..base.arrays import Array, Floats, Ints, Mask
from ..selection.by_evidence import Weighing
from ..selection.choice import Choice
from ..structure.propagation import Propagation


@dataclass(frozen=True)
class Transduction:
    """Every array but `classes` has an entry for each unlabeled row, in the caller's own labels."""

    labels: Array
    svm_labels: Array
    s3vm_labels: Array | None  # the S3VM's proposal, for the methods that train one
    selected: Mask  # True where the method chose that proposal, or propagation's label
    # The rule's intermediate values, by the class that was +1. Two classes make one entry.
    choices: Mapping[Any, Choice] = field(default_factory=dict)
    propagation: Propagation | None = None  # for method="propagation"
    classes: Array = field(default_factory=lambda: np.empty(0))  # sorted
    # A column for each of the classes. A row's label is the class with the highest score.
    scores: Floats = field(default_factory=lambda: np.empty((0, 0)))
    # From 0 to 1, and higher where the label is more often right. It is no probability.
    confidence: Floats = field(default_factory=lambda: np.empty(0))
    weighing: Weighing | None = None  # for method="blend"

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of version 1 has no scores, and gets the empty defaults."""
        vars(self).update(vars(Transduction(**state)))


def lead(scores: Floats, classes: Ints) -> Floats:
    """By how much each row's class in `classes` outscores the best of the others."""
    own = classes[:, None] == np.arange(scores.shape[1])
    return np.asarray(scores[own] - np.where(own, -np.inf, scores).max(axis=1))


def confidence_of(leads: Floats) -> Floats:
    """1/2 for a tie. It nears 0 and 1 slowly, so that large leads stay apart when rounded."""
    return np.asarray((1 + leads / (1 + abs(leads))) / 2)
