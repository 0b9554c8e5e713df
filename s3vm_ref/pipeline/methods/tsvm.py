"""Joachims' TSVM, with no guard."""

import numpy as np

from ...selection.choice import Choice
from ..contract import Method, Problem
from ..guard import GUARDED_SOURCES, Guarded, explained_by
from ..result import Guarding


def run(problem: Problem) -> Guarded[Choice]:
    scores = problem.tsvm_scores
    every_row = np.full(len(scores), True)
    return problem.answer(scores, every_row, proposal=scores, details=Guarding(choices={}))


METHOD = Method(
    run,
    explained_by(lambda choice: ({}, "")),  # No rule chose, so there is nothing to account for.
    columns=("s3vm",),
    sources=GUARDED_SOURCES,
    takes_class_weight=True,
)
