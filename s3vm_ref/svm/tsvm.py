"""Joachims' transductive SVM: local search over the labels of the unlabeled rows.

Each unlabeled row is assigned a label. A pair is misranked if the row with +1 scores lower than the
row with -1, and switching their labels then lowers the objective. This is the loop of
textbook/tsvm.py with two changes for speed: every misranked pair is switched at once, and each
solve starts from the last and stops early.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints, exact, sign
from ..base.progress import Progress, unreported
from ..base.validation import (
    ConvergenceWarning,
    as_labeled_kernel,
    check_count,
    check_positive,
    warn,
    with_default_float_errors,
)
from ..textbook.tsvm import FIRST_SHARE, SWITCH_MARGIN
from .dual import Solution, Solver
from .solvers import solve_smo, without_checks

# The share s of their final cost that unlabeled rows carry in each round. It doubles up to 1.
SCALES = (*(FIRST_SHARE * 2**doublings for doublings in range(17)), 1.0)
FINEST_TOLERANCE = 1e-12  # Scores near 1 have hardly more digits.


@dataclass(frozen=True)
class Step:
    """One solve of the dual, and the number of pairs that were switched after it."""

    scale: float  # the round's s
    objective: float  # the primal
    switched: int


@dataclass(frozen=True)
class TSVMFit:
    """What TSVM's search ends with."""

    solution: Solution  # over all m rows, at the final costs; `solution.score` takes new rows
    assigned: Ints  # the labels that the u unlabeled rows were trained with
    scores: Floats  # f at the u unlabeled rows
    trace: tuple[Step, ...]

    @property
    def labels(self) -> Ints:
        """The predictions. They can differ from the assigned labels."""
        return sign(self.scores)


@dataclass(frozen=True)
class Effort:
    """How accurately and for how long to search. Its methods get the round's steps so far."""

    tolerance: float = 1e-3
    max_pairs: int | None = None
    max_solves: int = 1000

    def next_tolerance(self, s: float, steps: list[Step]) -> float:
        """The tolerance of the next solve."""
        # Only the last round's scores predict. The others just rank the rows, and can be looser.
        tolerance = self.tolerance if s == 1 else 10 * self.tolerance
        # With exact solves every switch lowers the objective. Loose ones can switch the same rows
        # for ever, so tighten them each time that it fails to fall.
        for before, after in pairwise(steps):
            if after.objective >= before.objective:
                tolerance = max(tolerance / 10, FINEST_TOLERANCE)
        return tolerance

    def pairs_to_switch(self, misranked: Ints, s: float, steps: list[Step]) -> Ints:
        """The first `max_pairs` of them, or none if this was the round's last solve."""
        if len(misranked) > 0 and len(steps) + 1 == self.max_solves:
            message = f"TSVM still had pairs to switch after max_solves={self.max_solves}"
            warn(f"{message} at s={s:g}", ConvergenceWarning)
            return misranked[:0]
        return misranked[: self.max_pairs]


@with_default_float_errors
def train_tsvm(
    K: ArrayLike,
    y: ArrayLike,
    C: float,
    *,
    C_unlabeled: float | None = None,
    ratio: float | None = None,
    solver: Solver = solve_smo,
    tolerance: float = Effort.tolerance,
    max_pairs: int | None = None,
    max_solves: int = Effort.max_solves,
    progress: Progress = unreported,
) -> TSVMFit:
    """Train on the m x m kernel matrix K, whose first l = len(y) rows are labeled.

    `C_unlabeled` is the final cost of an unlabeled negative; by default it is C.
    `ratio` is the share of unlabeled rows assigned +1; by default it is the labeled rows' share.
    The search has 18 rounds, in which the unlabeled rows cost more and more. `max_solves` limits
    the solves in a round, and `max_pairs` the pairs of labels that are switched after a solve.
    `tolerance` is the solver's in the last round; the others have ten times as much.
    """
    K, y = as_labeled_kernel(K, y)
    C_unlabeled = C if C_unlabeled is None else C_unlabeled
    for name, value in {"C": C, "C_unlabeled": C_unlabeled, "tolerance": tolerance}.items():
        check_positive(name, value)
    check_count("max_solves", max_solves)
    if max_pairs is not None:
        check_count("max_pairs", max_pairs)
    r, effort = as_ratio(ratio, y), Effort(tolerance, max_pairs, max_solves)
    return anneal(K, y, C, C_unlabeled, r, without_checks(solver, K), effort, progress)


def anneal(
    K: Floats,
    y: Ints,
    C: float | Floats,
    C_unlabeled: float,
    r: Fraction,
    solver: Solver,
    effort: Effort,
    progress: Progress,
) -> TSVMFit:
    """Minimise |w|^2 / 2 + sum_i C_i slack_i over w, the bias and the unlabeled rows' labels.

    The share r of those labels must be +1. `C` is the cost of the labeled rows, one for all or one
    for each. Step 3 gives the costs of the others.
    """
    l, u = len(y), len(K) - len(y)
    # Step 1: train on the labeled rows.
    labeled_costs = np.full(l, C, dtype=np.float64)
    f = solver(K[:l, :l], y, labeled_costs).score(K[l:, :l])
    # Step 2: assign +1 to the share r of highest scores. These counts never change.
    assigned = top_positive(f, math.floor(r * u + Fraction(1, 2)))

    start, trace = None, []
    positive_weight = float((1 - r) / r)
    for round_number, s in enumerate(SCALES, 1):
        steps: list[Step] = []
        while True:
            # Step 3: the rarer class pays more for each row, so that both weigh the same.
            unlabeled_costs = s * C_unlabeled * np.where(assigned > 0, positive_weight, 1)
            # Step 4: solve, and switch the pairs that f ranks the wrong way round.
            labels, costs = np.append(y, assigned), np.append(labeled_costs, unlabeled_costs)
            tolerance = effort.next_tolerance(s, steps)
            solution = solver(K, labels, costs, start=start, tolerance=tolerance)
            pairs = effort.pairs_to_switch(misranked_pairs(assigned, solution.scores[l:]), s, steps)
            assigned[pairs] *= -1
            steps.append(Step(s, solution.primal, len(pairs)))
            start = solution
            if len(pairs) == 0:
                break
        # Step 5: with no pair left, go on to the next s.
        trace += steps
        progress(round_number / len(SCALES))
    # Step 6: the scores at the full costs predict.
    return TSVMFit(solution, assigned, solution.scores[l:], tuple(trace))


def as_ratio(ratio: float | None, y: Ints) -> Fraction:
    """The share of positives among the unlabeled rows: as given, or else as among the labels."""
    if ratio is None:
        return Fraction(int(np.sum(y > 0)), len(y))
    if not 0 < ratio < 1:
        raise ValueError(f"ratio must lie strictly between 0 and 1, not {ratio!r}")
    return exact(ratio)


def top_positive(scores: Floats, count: int) -> Ints:
    """+1 for the `count` highest scores and -1 for the rest. A tie goes to the earlier row."""
    labels = np.full(len(scores), -1)
    labels[np.argsort(-scores, kind="stable")[:count]] = 1
    return labels


def misranked_pairs(assigned: Ints, scores: Floats) -> Ints:
    """Disjoint (positive, negative) pairs in which the positive scores lower, the worst first."""
    # Only the rows between the lowest positive and the highest negative can be in a pair.
    lowest_positive = np.where(assigned > 0, scores, np.inf).min(initial=np.inf)
    highest_negative = np.where(assigned < 0, scores, -np.inf).max(initial=-np.inf)
    between = np.flatnonzero((lowest_positive <= scores) & (scores <= highest_negative))
    rising = between[np.argsort(scores[between], kind="stable")]
    positives, negatives = rising[assigned[rising] > 0], rising[assigned[rising] < 0][::-1]
    count = min(len(positives), len(negatives))
    i, j = positives[:count], negatives[:count]
    return np.column_stack([i, j])[scores[i] < scores[j] - SWITCH_MARGIN]
