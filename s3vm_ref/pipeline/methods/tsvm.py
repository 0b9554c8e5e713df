"""Joachims' TSVM, with no guard."""

import numpy as np

from ..contract import Method, Problem, Transduction
from ..guard import explained_by


def run(problem: Problem) -> Transduction:
    scores = problem.tsvm_scores
    return problem.answer(scores, np.full(len(scores), True), proposal=scores)


METHOD = Method(run, explained_by(lambda no_choice: ({}, "")))
