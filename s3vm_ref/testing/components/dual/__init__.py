"""`dual`: the SVM's dual problem, with a cost for each row."""

from dataclasses import replace

import numpy as np

from ....base.arrays import Floats, Ints, Mask
from ....svm import solve_smo
from ...engine.cases import Case
from ...engine.component import Component
from ...engine.dropping import ROWS, keep_rows
from .inputs import DUAL_KINDS, dual_on, tiny_dual
from .judge import SCORE_TOLERANCE, judge_dual


def _reference(K: Floats, y: Ints, C: Floats) -> tuple[Floats, float]:
    solution = solve_smo(K, y, C)
    return solution.alpha, solution.bias


def _keep_rows(case: Case, keep: Mask) -> Case | None:
    return keep_rows(case | {"C": case["C"][keep]}, keep)


def _with_a_cost_for_each_row(case: Case) -> Case:
    if np.ndim(case["C"]) == 0:
        return case | {"C": np.full(np.shape(case["y"]), case["C"])}
    return case


COMPONENT = Component(
    "dual",
    inputs=("K", "y", "C"),
    outputs=("alpha", "bias"),
    shapes=lambda m, **_: {"alpha": (m,), "bias": ()},
    reference=_reference,
    judge=judge_dual,
    non_trivial="a support vector was free",
    tiny_case=tiny_dual,
    kinds=DUAL_KINDS,
    case_on=dual_on,
    tolerance=SCORE_TOLERANCE,
    possible_claims=("exact",),
    rows=replace(ROWS, keeping=_keep_rows),
    has_unlabeled_rows=False,
    complete_given=_with_a_cost_for_each_row,
)
