"""What every selection rule takes and returns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Ints, Mask
from ..base.validation import as_floats, as_signs


@dataclass(frozen=True)
class Choice:
    """Each rule's result extends this with its own intermediate values."""

    labels: Ints  # -1 or +1 for each of the u unlabeled rows
    selected: Mask  # True where the rule chose the S3VM's label


def as_predictions(y_svm: ArrayLike, y_s3vm: ArrayLike, u: int) -> tuple[Ints, Ints]:
    if u < 0:
        raise ValueError("y has more labels than there are rows")
    return as_signs("y_svm", y_svm, u), as_signs("y_s3vm", y_s3vm, u)


def as_candidates(candidates: ArrayLike, length: int) -> Ints:
    """A matrix of -1 and +1 with a row for each candidate, and `length` labels in each."""
    labelings = as_floats("candidates", candidates, 2)
    if len(labelings) == 0:
        raise ValueError("candidates must hold at least one labeling")
    return np.array([as_signs("each of candidates", one, length) for one in labelings])
