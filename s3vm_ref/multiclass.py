"""Any number of classes, as two-class problems: each class against the rest.

Two classes make a single problem, in which the second class is +1. Classes are numbered from 0.
"""

from collections.abc import Sequence

import numpy as np

from .arrays import Floats, Ints, Mask
from .selection.choice import Choice


def positive_classes(count: int) -> range:
    """The class that is +1 in each problem."""
    return range(1, 2) if count == 2 else range(count)


def against_rest(classes: Ints, positive: int) -> Ints:
    return np.where(classes == positive, 1, -1)


def best_class(scores: Sequence[Floats]) -> Ints:
    """The class whose problem gives each row the highest score."""
    if len(scores) == 1:
        return (scores[0] >= 0).astype(np.int64)
    return np.asarray(np.argmax(scores, axis=0))


def combine(choices: Sequence[Choice], svm: Ints, s3vm: Ints) -> tuple[Ints, Mask]:
    """The final classes, and where they are the S3VM's.

    A disputed row moves only if the rule lets it leave the SVM's class and enter the S3VM's.
    """
    if len(choices) == 1:
        return (choices[0].labels > 0).astype(np.int64), choices[0].selected
    chosen, rows = np.array([choice.selected for choice in choices]), np.arange(len(svm))
    selected = chosen[svm, rows] & chosen[s3vm, rows]
    return np.where(selected, s3vm, svm), selected
