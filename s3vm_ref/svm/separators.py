"""S4VM's search (Li and Zhou 2011): several different separators, where TSVM seeks the best one.

A labeling gives -1 or +1 to each unlabeled row. It is a separator if the SVM that is trained on it
gives it back, as happens when the boundary runs through empty space. Steps 1 to 3 are here; steps
4 and 5, which choose the answer, are in selection/by_worst_case.py.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints, exact
from ..base.progress import Progress, unreported
from ..base.validation import (
    as_labeled_kernel,
    as_signs,
    check_count,
    check_positive,
    check_range,
    with_default_float_errors,
)
from ..structure.lloyd import best_clustering
from .dual import Solution, Solver
from .smo import MANY_ROWS
from .solvers import solve_smo, without_checks
from .tsvm import as_ratio, top_positive

# These four are the published method's.
MAX_ROUNDS = 200  # of one descent
NEAR_STARTS = Fraction(1, 5)  # the share of the starts that lie near the SVM's labels
FLIPPED = 0.2  # the share of the SVM's labels that such a start flips
HELD_BACK = 0.2  # the share of rows that keep their label in a round, so that descents stay apart

# The solver's tolerance in the scores, whose margin is 1. While many labels move, rough scores are
# enough to move them. So on many rows it is the roughest until only one label in 30 moves, and
# then falls with their number.
FINAL_TOLERANCE = 0.01
ROUGHEST_TOLERANCE = 1.0
TOLERANCE_PER_MOVED_SHARE = 30


@dataclass(frozen=True)
class Separators:
    """A row for each separator, the best objective first."""

    labelings: Ints  # separators x u
    scores: Floats  # separators x u
    objectives: Floats  # the primal of the SVM on all rows


@dataclass(frozen=True)
class Search:
    """The arguments of `find_separators`. The defaults are the published ones."""

    C: float = 100.0
    C_unlabeled: float = 0.1
    starts: int = 100
    count: int = 10
    slack: float = 0.1
    seed: int = 0


@with_default_float_errors
def find_separators(
    K: ArrayLike,
    y: ArrayLike,
    y_svm: ArrayLike,
    *,
    C: float = Search.C,
    C_unlabeled: float = Search.C_unlabeled,
    starts: int = Search.starts,
    count: int = Search.count,
    slack: float = Search.slack,
    seed: int = 0,
    solver: Solver = solve_smo,
    progress: Progress = unreported,
) -> Separators:
    """Up to `count` different labelings of the unlabeled rows that each leave a wide margin.

    K is the m x m kernel matrix, whose first len(y) rows are labeled and cost `C`. The search
    descends from the SVM's labels `y_svm`, and from `starts` other labelings. The mean label of
    each result lies within `slack` of the mean of y.
    """
    K, y = as_labeled_kernel(K, y)
    y_svm = as_signs("y_svm", y_svm, len(K) - len(y))
    check_positive("C", C)
    check_positive("C_unlabeled", C_unlabeled)
    check_count("starts", starts)
    check_count("count", count)
    check_range("slack", slack, 0, 2)
    check_count("seed", seed, least=0)
    search = Search(C, C_unlabeled, starts, count, slack, seed)
    return separators(K, y, y_svm, as_ratio(None, y), search, without_checks(solver, K), progress)


def separators(
    K: Floats, y: Ints, y_svm: Ints, r: Fraction, search: Search, solver: Solver, progress: Progress
) -> Separators:
    """`find_separators` without its checks. r is the expected share of positives."""
    l, u = len(y), len(y_svm)
    rng = np.random.default_rng(search.seed)
    costs = np.append(np.full(l, float(search.C)), np.full(u, search.C_unlabeled))
    fewest, most = allowed_positives(r, u, search.slack)
    many_rows = u >= MANY_ROWS

    def solve(labeling: Ints, start: Solution | None, tolerance: float) -> Solution:
        return solver(K, np.append(y, labeling), costs, start=start, tolerance=tolerance)

    def descend(labeling: Ints, start: Solution | None) -> Solution:
        """Train on the labeling and relabel by the scores, in turn, until no label moves."""
        tolerance = ROUGHEST_TOLERANCE if many_rows else FINAL_TOLERANCE
        for round_number in range(1, MAX_ROUNDS + 1):
            if round_number == MAX_ROUNDS:
                tolerance = FINAL_TOLERANCE
            solution = solve(labeling, start, tolerance)
            scores = solution.scores[l:]
            positives = int(np.clip(np.sum(scores >= 0), fewest, most))
            relabeled = top_positive(scores, positives)
            moved = np.count_nonzero(relabeled != labeling)
            if moved == 0 and tolerance == FINAL_TOLERANCE:
                break
            if many_rows:
                enough = TOLERANCE_PER_MOVED_SHARE * moved / u
                tolerance = float(np.clip(enough, FINAL_TOLERANCE, ROUGHEST_TOLERANCE))
            labeling = np.where(rng.random(u) < HELD_BACK, labeling, relabeled)
            start = solution
        return solution

    # Step 1: draw the labelings to start from.
    labelings = starting_labelings(y_svm, search.starts, rng)
    # A random labeling leaves nearly every alpha_i at C_i, so one solution is a good start for all.
    shared_start = solve(labelings[0], None, ROUGHEST_TOLERANCE) if many_rows else None
    # Step 2: descend from each.
    found = []
    for labeling in labelings:
        found.append(descend(labeling, shared_start))
        progress(len(found) / len(labelings))
    # Step 3: many descents end alike, so keep one of each kind.
    best = best_of_each_group(found, search.count, search.seed)
    return Separators(
        np.array([solution.y[l:] for solution in best]),
        np.array([solution.scores[l:] for solution in best]),
        np.array([solution.primal for solution in best]),
    )


def allowed_positives(r: Fraction, u: int, slack: float) -> tuple[int, int]:
    """The fewest and the most positives among u labels whose mean is within `slack` of 2 r - 1."""
    expected = r * u
    leeway = exact(slack) * u / 2  # One more positive raises the mean label by 2 / u.
    fewest, most = math.ceil(expected - leeway), math.floor(expected + leeway)
    if fewest > most:  # Few rows leave no whole number within the slack: allow one on each side.
        return most, fewest
    return fewest, most


def starting_labelings(y_svm: Ints, starts: int, rng: np.random.Generator) -> list[Ints]:
    """Random labelings, then some near the SVM's, then the SVM's own. None comes twice."""
    u, near = len(y_svm), math.floor(NEAR_STARTS * starts)
    labelings = [rng.choice([-1, 1], u) for _ in range(starts - near)]
    labelings += [np.where(rng.random(u) < FLIPPED, -y_svm, y_svm) for _ in range(near)]
    labelings.append(y_svm)
    by_content = {labeling.tobytes(): labeling for labeling in labelings}
    return list(by_content.values())


def best_of_each_group(found: list[Solution], groups: int, seed: int) -> list[Solution]:
    """Group the labelings by k-means, and keep each group's least objective, the least first."""
    ranked = sorted(found, key=lambda solution: solution.primal)
    labelings = np.array([solution.y for solution in ranked], dtype=float)
    best = {}
    for group, solution in zip(best_clustering(labelings, groups, seed).clusters, ranked):
        if group not in best:
            best[group] = solution
    return list(best.values())
