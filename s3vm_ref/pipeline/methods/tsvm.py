"""Joachims' TSVM, with no guard."""

import numpy as np

from ...selection.choice import Choice
from ..contract import Problem
from ..guard import Guarded, guarded_method
from ..result import Guarding


def run(problem: Problem) -> Guarded[Choice]:
    scores = problem.tsvm_scores
    every_row = np.full(len(scores), True)
    return problem.answer(scores, every_row, proposal=scores, details=Guarding(choices={}))


# No rule chose, so there is nothing to account for.
METHOD = guarded_method(run, account=lambda choice: ({}, ""))
