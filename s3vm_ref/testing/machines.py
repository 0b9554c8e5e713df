"""The checks `dual` and `tsvm`. Their answers are not unique, so certificates judge them."""

import math
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from ..arrays import Floats, Ints
from ..svm import Solution, solve_smo, train_svm, train_tsvm
from ..svm.tsvm import SWITCH_MARGIN
from .component import Case, Component, real_kernel
from .invariants import Invariant
from .strategies import Problem, costs, kernels, problems, signs

# The error allowed in a score. LIBSVM and SVMlight stop at this one by default.
SCORE_TOLERANCE = 1e-3


@st.composite
def dual_cases(draw: st.DrawFn, extreme_scales: bool = False) -> Case:
    problem = draw(problems(max_unlabeled=10))
    y = np.append(problem.y, draw(signs(problem.u)))
    factors = st.lists(st.sampled_from([1, 0.5, 0.1]), min_size=len(y), max_size=len(y))
    C = draw(costs()) * np.array(draw(factors), dtype=np.float64)
    scale = _scale(draw, extreme_scales)
    return {"K": draw(kernels(problem.X)) * scale, "y": y, "C": C / scale}


def _scale(draw: st.DrawFn, extreme_scales: bool) -> float:
    """Multiplying K and dividing C by this leaves every score as it is."""
    return 2.0 ** draw(st.sampled_from([0, -30, 30])) if extreme_scales else 1.0


def _real_dual(problem: Problem) -> Case:
    K = real_kernel(problem)
    y = np.append(problem.y, train_svm(K, problem.y, 10).labels)
    return {"K": K, "y": y, "C": np.full(len(y), 10.0)}


def _dual(K: Floats, y: Ints, C: Floats) -> tuple[Floats, float]:
    solution = solve_smo(K, y, C)
    return solution.alpha, solution.bias


def certify(
    K: Floats, y: Ints, C: Floats, alpha: Floats, bias: Floats, tolerance: float
) -> Solution:
    inside = (-tolerance * C <= alpha) & (alpha <= (1 + tolerance) * C)
    Invariant.FEASIBLE.require(inside.all(), "alpha between 0 and C", alpha)
    balanced = abs(y @ alpha) <= tolerance * (abs(alpha).sum() + tolerance * C.sum())
    Invariant.FEASIBLE.require(balanced, "y'alpha = 0", y @ alpha)
    solution = Solution(y, C, alpha, float(bias), K @ (y * alpha) + bias)
    # If no score is off by more than the tolerance, then row i adds at most C_i times as much.
    allowed = tolerance * C.sum()
    actual = f"primal {solution.primal:.6g} - dual {solution.dual:.6g} = {solution.gap:.3g}"
    Invariant.NO_GAP.require(abs(solution.gap) <= allowed, f"a gap below {allowed:.3g}", actual)
    return solution


def _judge_dual(
    K: Floats, y: Ints, C: Floats, alpha: Floats, bias: Floats, tolerance: float
) -> bool:
    certify(K, y, C, alpha, bias, tolerance)
    return bool(np.any((alpha > 0.01 * C) & (alpha < 0.99 * C)))


def tsvm_case(K: Floats, y: Ints, C: float, C_unlabeled: float, r: Fraction) -> Case:
    return {
        "K": K,
        "y": y,
        "C": C,
        "C_positive": C_unlabeled * float((1 - r) / r),
        "C_negative": C_unlabeled,
        "positives": math.floor(r * (len(K) - len(y)) + Fraction(1, 2)),
    }


@st.composite
def tsvm_cases(draw: st.DrawFn, extreme_scales: bool = False, max_unlabeled: int = 12) -> Case:
    problem, scale = draw(problems(max_unlabeled=max_unlabeled)), _scale(draw, extreme_scales)
    labeled_ratio = Fraction(int(np.sum(problem.y > 0)), problem.l)
    r = draw(st.sampled_from([labeled_ratio, Fraction(1, 4), Fraction(2, 3)]))
    K, C = draw(kernels(problem.X)) * scale, draw(costs()) / scale
    return tsvm_case(K, problem.y, C, C * draw(st.sampled_from([1, 0.5])), r)


def real_tsvm(problem: Problem) -> Case:
    r = Fraction(int(np.sum(problem.y > 0)), problem.l)
    return tsvm_case(real_kernel(problem), problem.y, 10.0, 10.0, r)


def _tsvm(
    K: Floats, y: Ints, C: float, C_positive: float, C_negative: float, positives: int
) -> tuple[Ints, Floats, float]:
    r = Fraction(C_negative / (C_positive + C_negative)).limit_denominator(10**6)
    tsvm = train_tsvm(K, y, C, C_unlabeled=C_negative, ratio=float(r))
    return tsvm.assigned, tsvm.solution.alpha, tsvm.solution.bias


def final_costs(l: int, assigned: Ints, C: float, C_positive: float, C_negative: float) -> Floats:
    return np.append(np.full(l, C), np.where(assigned > 0, C_positive, C_negative))


def _judge_tsvm(
    K: Floats,
    y: Ints,
    C: float,
    C_positive: float,
    C_negative: float,
    positives: int,
    assigned: Ints,
    alpha: Floats,
    bias: Floats,
    tolerance: float,
) -> bool:
    Invariant.WELL_FORMED.require(np.all(abs(assigned) == 1), "labels of -1 and +1", assigned)
    Invariant.CLASS_COUNT.require(
        np.sum(assigned > 0) == positives, positives, np.sum(assigned > 0)
    )
    row_costs = final_costs(len(y), assigned, C, C_positive, C_negative)
    f = certify(K, np.append(y, assigned), row_costs, alpha, bias, tolerance).scores[len(y) :]
    lowest, highest = f[assigned > 0].min(initial=np.inf), f[assigned < 0].max(initial=-np.inf)
    Invariant.NO_SWITCH.require(
        lowest >= highest - SWITCH_MARGIN - tolerance,
        f"every positive at {highest:.6g} or above, like the highest negative",
        f"a positive at {lowest:.6g}",
    )
    return 0 < positives < len(assigned)


DUAL = Component(
    "dual",
    inputs=("K", "y", "C"),
    outputs=("alpha", "bias"),
    shapes=lambda y, **_: [y.shape, ()],
    cases=dual_cases,
    real_case=_real_dual,
    reference=_dual,
    judge=_judge_dual,
    non_trivial="a support vector was free",
    tolerance=SCORE_TOLERANCE,
)
TSVM = Component(
    "tsvm",
    inputs=("K", "y", "C", "C_positive", "C_negative", "positives"),
    outputs=("assigned", "alpha", "bias"),
    shapes=lambda K, y, **_: [(len(K) - len(y),), (len(K),), ()],
    cases=tsvm_cases,
    real_case=real_tsvm,
    reference=_tsvm,
    judge=_judge_tsvm,
    non_trivial="both labels were assigned",
    tolerance=SCORE_TOLERANCE,
)
