"""The baseline, which learns from the labeled rows alone."""

import math

import numpy as np

from ...base.arrays import Array
from ..contract import Explanation, Method, Problem, Transduction
from ..memory import BYTES_OF_A_NUMBER, Size, matrix_bytes
from ..settings import MAX_ROWS


def run(problem: Problem) -> Transduction[None]:
    return problem.answer(problem.svm_scores, np.full(len(problem.svm_scores), False))


def explain(result: Transduction[None], names: Array) -> Explanation:
    return Explanation(np.full(len(result.labels), "svm"), {}, [])


def memory(size: Size) -> float:
    """In bytes: the kernel among the labeled rows, and a few copies of each row and its scores."""
    one_copy = BYTES_OF_A_NUMBER * size.rows * (size.features + size.classes)
    return matrix_bytes(size.labeled) + 4 * one_copy


METHOD = Method(
    run,
    explain,
    takes_class_weight=True,
    memory=memory,
    max_rows=math.inf,
    exact_delta_rows=MAX_ROWS,  # So it is the paper's methods' SVM, wherever those can run.
)
