"""Any number of classes, as two-class problems: each class against the rest.

Two classes make a single problem, in which the second class is +1. Classes are numbered from 0.
"""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..selection.choice import Choice

TINY = float(np.finfo(float).tiny)  # a positive number next to 0


def positive_classes(count: int) -> range:
    """The class that is +1 in each problem."""
    return range(1, 2) if count == 2 else range(count)


def against_rest(classes: Ints, positive: int) -> Ints:
    return np.where(classes == positive, 1, -1)


def class_scores(f: Sequence[Floats]) -> Floats:
    """A column for each class, from the scores f of each problem."""
    if len(f) > 1:
        return np.column_stack(f)
    # A score of 0 predicts +1, so there the second class must lead, by however little.
    second = np.where(f[0] == 0, TINY, f[0])
    return np.column_stack([-second, second])


def combine(choices: Sequence[Choice], svm: Floats, s3vm: Floats) -> tuple[Floats, Mask]:
    """The final class scores from those of the two machines, and where they are the S3VM's.

    A disputed row moves only if the rule lets it leave the SVM's class and enter the S3VM's.
    """
    if len(choices) == 1:
        (choice,) = choices
        # The rule gives the sign, and the machine that it chose gives the size.
        chosen = np.where(choice.selected[:, None], s3vm, svm)
        size = (abs(chosen[:, 1] - chosen[:, 0]) / 2).clip(min=TINY)  # 0 would lose the sign.
        return class_scores([choice.labels * size]), choice.selected
    selected_for = np.array([choice.selected for choice in choices])  # classes x rows
    rows = np.arange(len(svm))
    may_leave = selected_for[svm.argmax(axis=1), rows]
    may_enter = selected_for[s3vm.argmax(axis=1), rows]
    selected = may_leave & may_enter
    return np.where(selected[:, None], s3vm, svm), selected
