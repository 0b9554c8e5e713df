"""Compare two answers, except on the rows where either could be right."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...base.arrays import Array, Mask


def labels_of(answer: Any) -> Array:
    """The labels of a record such as a Transduction, or the answer itself if it is labels."""
    return np.asarray(getattr(answer, "labels", answer))


def tied_rows(scores: ArrayLike, tolerance: float = 1e-3) -> Mask:
    """The rows whose two best classes score within `tolerance` of each other.

    `scores` has a column for each class, or is one f for each row, which ties at 0.
    """
    values = np.asarray(scores, dtype=np.float64)
    if values.ndim == 1:
        return np.asarray(abs(values) <= tolerance)
    ranked = np.sort(values, axis=1)
    return np.asarray(ranked[:, -1] - ranked[:, -2] <= tolerance)


def assert_same_labels(first: Any, second: Any, tolerance: float = 1e-3) -> None:
    """Assert that two answers give the same labels, except on rows that either has tied.

    Each is an array of labels, or a record with `labels` and perhaps `scores`: a Transduction, say.
    """
    __tracebackhide__ = True  # for pytest
    one, other = labels_of(first), labels_of(second)
    if one.shape != other.shape:
        raise AssertionError(f"the labels have the shapes {one.shape} and {other.shape}")
    differs = one != other
    for answer in (first, second):
        if getattr(answer, "scores", None) is not None:
            differs &= ~tied_rows(answer.scores, tolerance)
    if differs.any():
        rows = np.flatnonzero(differs).tolist()
        raise AssertionError(
            f"rows {rows} are not tied, and have {one[rows]} against {other[rows]}"
        )
