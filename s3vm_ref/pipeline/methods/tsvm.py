"""Joachims' TSVM, with no guard."""

from ...base.arrays import Floats
from ..contract import Problem
from ..guard import unguarded_method
from ..multiclass import class_scores


def scores(problem: Problem) -> Floats:
    """For each unlabeled row and class, at the expected shares."""
    fits = [
        binary.tsvm(binary.ratio, progress) for binary, progress in problem.binaries_with_progress()
    ]
    return class_scores([f[len(problem.y) :] for f in fits])


METHOD = unguarded_method(scores)
