"""`tsvm`: Joachims' search over the labels of the unlabeled rows."""

from dataclasses import replace

import numpy as np

from ....base.arrays import Floats, Ints, Mask
from ....svm import Solution, train_tsvm
from ...engine.cases import Case
from ...engine.component import Answer, Component
from ...engine.dropping import ROWS, keep_rows
from ..dual.judge import SCORE_TOLERANCE
from .inputs import TSVM_KINDS, positive_share, tiny_tsvm, tsvm_on
from .judge import count_positives, final_costs, judge_tsvm


def _reference(
    K: Floats, y: Ints, C: float, C_positive: float, C_negative: float, positives: int
) -> tuple[Ints, Floats, float]:
    r = positive_share(C_positive, C_negative)
    tsvm = train_tsvm(K, y, C, C_unlabeled=C_negative, ratio=float(r))
    return tsvm.assigned, tsvm.solution.alpha, tsvm.solution.bias


def _excess(case: Case, answer: Answer) -> float:
    """The answer's objective over the reference's. At an optimum, the dual equals the primal."""
    K, y = case["K"], case["y"]

    def objective(assigned: Ints, alpha: Floats, bias: float) -> float:
        labels = np.append(y, assigned)
        C = final_costs(len(y), assigned, case["C"], case["C_positive"], case["C_negative"])
        return Solution(labels, C, alpha, bias, K @ (labels * alpha) + bias).dual

    theirs = objective(answer["assigned"].astype(np.int64), answer["alpha"], float(answer["bias"]))
    return theirs / objective(*_reference(**case))


def _keep_rows(case: Case, keep: Mask) -> Case | None:
    """Fewer unlabeled rows have fewer positives, in the same share."""
    u = int(keep[len(case["y"]) :].sum())
    r = positive_share(case["C_positive"], case["C_negative"])
    return keep_rows(case | {"positives": count_positives(u, r)}, keep)


COMPONENT = Component(
    "tsvm",
    inputs=("K", "y", "C", "C_positive", "C_negative", "positives"),
    outputs=("assigned", "alpha", "bias"),
    shapes=lambda m, y, **_: {"assigned": (m - len(y),), "alpha": (m,), "bias": ()},
    reference=_reference,
    judge=judge_tsvm,
    non_trivial="both labels were assigned",
    tiny_case=tiny_tsvm,
    kinds=TSVM_KINDS,
    case_on=tsvm_on,
    most_rows=1300,
    tolerance=SCORE_TOLERANCE,
    integers=("y", "positives"),
    possible_claims=("exact",),
    rows=replace(ROWS, keeping=_keep_rows),
    excess=_excess,
)
