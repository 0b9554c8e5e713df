"""The baseline, which learns from the labeled rows alone."""

import numpy as np

from ...base.arrays import Array
from ..contract import Explanation, Method, Problem, Transduction
from ..cost import growing_time


def run(problem: Problem) -> Transduction[None]:
    return problem.answer(problem.svm_scores, np.full(len(problem.svm_scores), False))


def explain(result: Transduction[None], names: Array) -> Explanation:
    return Explanation(np.full(len(result.labels), "svm"), {}, [])


METHOD = Method(
    run, explain, matrices=1, takes_class_weight=True, seconds=growing_time(squared=0.6)
)
