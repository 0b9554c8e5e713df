"""The checks `dual` and `tsvm`: their tiny cases and their references."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from ..base.arrays import Floats, Ints
from ..base.distances import distances, mean_distance
from ..svm import Solution, solve_smo, train_tsvm
from .component import Component
from .judges.machines import final_costs, judge_dual, judge_tsvm
from .seeded.kind import Case
from .seeded.machines import DUAL_KINDS, TSVM_KINDS, dual_on, positive_share, tsvm_costs, tsvm_on
from .strategies import costs, kernels, problems, signs

# The error allowed in a score. LIBSVM and SVMlight stop at this one by default.
SCORE_TOLERANCE = 1e-3


def _kernel(draw: st.DrawFn, X: Floats, extreme_scales: bool, rows: bool) -> tuple[Case, float]:
    """A kernel, and the number to divide the costs by so that its scale changes no score."""
    scale = 2.0 ** draw(st.sampled_from([0, -30, 30])) if extreme_scales else 1.0
    if not rows:
        return {"K": draw(kernels(X)) * scale}, scale
    D, width = distances(X), draw(st.sampled_from([None, 1, 0.25, 4]))
    if width is None:
        X = (X - X[0]) / 2.0 ** np.floor(np.log2(D.max() or 1))
        return {"X": X * np.sqrt(scale), "kernel": "linear", "width": 1.0}, scale
    width *= mean_distance(D) or 1.0
    return {"X": X * scale, "kernel": "gaussian", "width": width * scale}, 1.0


@st.composite
def dual_cases(draw: st.DrawFn, extreme_scales: bool = False, rows: bool = False) -> Case:
    problem = draw(problems(max_unlabeled=10))
    y = np.append(problem.y, draw(signs(problem.u)))
    factors = st.lists(st.sampled_from([1, 0.5, 0.1]), min_size=len(y), max_size=len(y))
    C = draw(costs()) * np.array(draw(factors), dtype=np.float64)
    kernel, scale = _kernel(draw, problem.X, extreme_scales, rows)
    return kernel | {"y": y, "C": C / scale}


def _dual(K: Floats, y: Ints, C: Floats) -> tuple[Floats, float]:
    solution = solve_smo(K, y, C)
    return solution.alpha, solution.bias


@st.composite
def tsvm_cases(
    draw: st.DrawFn, extreme_scales: bool = False, max_unlabeled: int = 12, rows: bool = False
) -> Case:
    problem = draw(problems(max_unlabeled=max_unlabeled))
    labeled_ratio = Fraction(int(np.sum(problem.y > 0)), problem.l)
    r = draw(st.sampled_from([labeled_ratio, Fraction(1, 4), Fraction(2, 3)]))
    kernel, scale = _kernel(draw, problem.X, extreme_scales, rows)
    C = draw(costs()) / scale
    C_unlabeled = C * draw(st.sampled_from([1, 0.5]))
    return kernel | {"y": problem.y} | tsvm_costs(problem.u, C, C_unlabeled, r)


def _tsvm(
    K: Floats, y: Ints, C: float, C_positive: float, C_negative: float, positives: int
) -> tuple[Ints, Floats, float]:
    r = positive_share(C_positive, C_negative)
    tsvm = train_tsvm(K, y, C, C_unlabeled=C_negative, ratio=float(r))
    return tsvm.assigned, tsvm.solution.alpha, tsvm.solution.bias


def _tsvm_excess(case: Case, answer: dict[str, Floats]) -> float:
    K, y = case["K"], case["y"]

    def objective(assigned: Ints, alpha: Floats, bias: float) -> float:
        labels = np.append(y, assigned)
        C = final_costs(len(y), assigned, case["C"], case["C_positive"], case["C_negative"])
        return Solution(labels, C, alpha, bias, K @ (labels * alpha) + bias).dual

    theirs = objective(answer["assigned"].astype(np.int64), answer["alpha"], float(answer["bias"]))
    return theirs / objective(*_tsvm(**case))


DUAL = Component(
    "dual",
    inputs=("K", "y", "C"),
    outputs=("alpha", "bias"),
    shapes=lambda m, **_: [(m,), ()],
    reference=_dual,
    judge=judge_dual,
    non_trivial="a support vector was free",
    cases=dual_cases,
    kinds=DUAL_KINDS,
    case_on=dual_on,
    tolerance=SCORE_TOLERANCE,
)
TSVM = Component(
    "tsvm",
    inputs=("K", "y", "C", "C_positive", "C_negative", "positives"),
    outputs=("assigned", "alpha", "bias"),
    shapes=lambda m, y, **_: [(m - len(y),), (m,), ()],
    reference=_tsvm,
    judge=judge_tsvm,
    non_trivial="both labels were assigned",
    cases=tsvm_cases,
    kinds=TSVM_KINDS,
    case_on=tsvm_on,
    most_rows=1300,
    tolerance=SCORE_TOLERANCE,
    excess=_tsvm_excess,
)
