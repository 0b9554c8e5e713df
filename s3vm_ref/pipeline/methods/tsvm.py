"""Joachims' TSVM, with no guard."""

import numpy as np

from ..contract import Method, Problem, Transduction
from ..guard import explained_by


def run(problem: Problem) -> Transduction:
    scores = problem.tsvm_scores
    both = (problem.svm_scores + scores) / 2  # TSVM's own margin is wide at nearly every row.
    return problem.answer(scores, np.full(len(scores), True), proposal=scores, evidence=both)


METHOD = Method(run, explained_by(lambda no_choice: ({}, "")))
