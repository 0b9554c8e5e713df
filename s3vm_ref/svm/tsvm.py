"""Joachims' transductive SVM: local search over the labels of the unlabeled rows."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, exact, sign
from ..validation import ConvergenceWarning, as_both_signs, as_square, check_count, check_positive
from .dual import Solution, Solver
from .inductive import train_svm
from .smo import solve_smo

# The share s of their final cost that unlabeled rows carry in each round: 1e-5, doubling up to 1.
SCALES = (*(1e-5 * 2**doublings for doublings in range(17)), 1.0)
SWITCH_MARGIN = 1e-4


@dataclass(frozen=True)
class Step:
    """One solve of the dual, and the number of pairs that were switched after it."""

    scale: float
    objective: float
    switched: int


@dataclass(frozen=True)
class TSVM:
    solution: Solution  # over all m rows, at the final costs; `solution.score` takes new rows
    assigned: Ints  # the labels that the u unlabeled rows were trained with
    scores: Floats  # f at the u unlabeled rows
    trace: tuple[Step, ...]

    @property
    def labels(self) -> Ints:
        """The predictions. They can differ from the assigned labels."""
        return sign(self.scores)


def train_tsvm(
    K: ArrayLike,
    y: ArrayLike,
    C: float,
    *,
    C_unlabeled: float | None = None,
    ratio: float | None = None,
    solver: Solver = solve_smo,
    tolerance: float = 1e-3,
    max_pairs: int | None = None,
    max_solves: int = 1000,
    progress: Callable[[float], object] = lambda done: None,
) -> TSVM:
    """Train on the m x m kernel matrix K, whose first l = len(y) rows are labeled.

    `ratio` is the share of unlabeled rows assigned +1; by default it is the labeled rows' share.
    `max_pairs` limits the switches for each solve, and `max_solves` the solves for each round.
    `solver=solve_qp, max_pairs=1` is the textbook form.
    """
    K, y = as_square("K", K), as_both_signs("y", y)
    C_unlabeled = C if C_unlabeled is None else C_unlabeled
    _check(C, C_unlabeled, ratio, tolerance, max_pairs, max_solves)
    l, u = len(y), len(K) - len(y)

    # Step 1: train on the labeled rows.
    svm = train_svm(K, y, C, solver=solver)
    r = Fraction(int(np.sum(y > 0)), l) if ratio is None else exact(ratio)
    # Step 2: assign +1 to the share r of highest scores. These counts never change.
    assigned = top_positive(svm.scores, math.floor(r * u + Fraction(1, 2)))

    solution, trace = None, []
    for s in SCALES:  # Step 5: let the unlabeled rows matter more and more.
        accuracy, previous = (tolerance if s == 1 else 10 * tolerance), math.inf
        for solves_left in reversed(range(max_solves)):
            # Step 3: the rarer class pays more for each row, so that both weigh the same.
            costs = s * C_unlabeled * np.where(assigned > 0, float((1 - r) / r), 1)
            # Step 4: solve, and switch the pairs that f ranks the wrong way round.
            labels, costs = np.append(y, assigned), np.append(np.full(l, C), costs)
            solution = solver(K, labels, costs, start=solution, tolerance=accuracy)
            pairs = misranked_pairs(assigned, solution.scores[l:])[:max_pairs]
            trace.append(Step(s, solution.primal, len(pairs) if solves_left else 0))
            if not trace[-1].switched:
                break
            assigned[pairs] *= -1
            # An exact solve always lowers the objective. A loose one can cycle, so tighten it.
            if solution.primal >= previous:
                accuracy = max(accuracy / 10, 1e-12)
            previous = solution.primal
        if len(pairs):
            message = f"TSVM still had pairs to switch after max_solves={max_solves} at s={s:g}"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        progress((SCALES.index(s) + 1) / len(SCALES))

    assert solution is not None
    return TSVM(solution, assigned, solution.scores[l:], tuple(trace))


def top_positive(scores: Floats, count: int) -> Ints:
    """+1 for the `count` highest scores and -1 for the rest. A tie goes to the earlier row."""
    labels = np.full(len(scores), -1)
    labels[np.argsort(-scores, kind="stable")[:count]] = 1
    return labels


def misranked_pairs(assigned: Ints, scores: Floats) -> Ints:
    """Disjoint (positive, negative) pairs in which the positive scores lower, the worst first."""
    order = np.argsort(scores, kind="stable")
    positives, negatives = order[assigned[order] > 0], order[assigned[order] < 0][::-1]
    i, j = positives[: len(negatives)], negatives[: len(positives)]
    return np.column_stack([i, j])[scores[i] < scores[j] - SWITCH_MARGIN]


def _check(
    C: float,
    C_unlabeled: float,
    ratio: float | None,
    tolerance: float,
    max_pairs: int | None,
    max_solves: int,
) -> None:
    check_positive("C", C)
    check_positive("C_unlabeled", C_unlabeled)
    check_positive("tolerance", tolerance)
    check_count("max_solves", max_solves)
    if max_pairs is not None:
        check_count("max_pairs", max_pairs)
    if ratio is not None and not 0 < ratio < 1:
        raise ValueError(f"ratio must lie strictly between 0 and 1, not {ratio!r}")
