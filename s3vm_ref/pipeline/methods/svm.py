"""The baseline, which learns from the labeled rows alone."""

from dataclasses import replace

import numpy as np

from ...base.arrays import Array
from ..contract import Explanation, Method, Problem, Transduction
from ..cost import BYTES_OF_A_NUMBER, Size, growing_time, matrix_bytes
from ..geometry import FEW_ROWS
from ..settings import MAX_ROWS


def run(problem: Problem) -> Transduction[None]:
    return problem.answer(problem.svm_scores, np.full(len(problem.svm_scores), False))


def explain(result: Transduction[None], names: Array) -> Explanation:
    return Explanation(np.full(len(result.labels), "svm"), {}, [])


def memory(size: Size) -> float:
    """In bytes: the kernel among the labeled rows, and a few copies of each row and its scores."""
    return matrix_bytes(size.labeled) + 4 * BYTES_OF_A_NUMBER * size.rows * (
        size.features + size.classes
    )


def seconds(size: Size) -> float:
    """Most of it goes into delta, which past MAX_ROWS is measured on a few rows."""
    measured = size.rows if size.rows <= MAX_ROWS else FEW_ROWS
    return growing_time(squared=0.1)(replace(size, rows=measured, classes=2))


METHOD = Method(run, explain, matrices=0, takes_class_weight=True, memory=memory, seconds=seconds)
