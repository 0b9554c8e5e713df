"""What every method returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Array, Floats, Mask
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

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of version 1 has no scores, and gets the empty defaults."""
        vars(self).update(vars(Transduction(**state)))
