"""S4VM's search (Li and Zhou 2011): several different low-density separators, not one best."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints, exact
from ..base.progress import Progress, unreported
from ..base.validation import (
    any_error_state,
    as_labeled_kernel,
    as_signs,
    check_count,
    check_positive,
    check_range,
)
from ..structure.lloyd import best_clustering
from .dual import Solution, Solver
from .smo import MANY_ROWS
from .solvers import solve_smo, without_checks
from .tsvm import as_ratio, top_positive

MAX_ROUNDS = 200
A_FIFTH = 0.2
TOLERANCE, ROUGHEST = 1e-2, 1.0  # in the scores


@dataclass(frozen=True)
class Separators:
    """A row for each separator, the best objective first."""

    labelings: Ints  # separators x u
    scores: Floats  # separators x u
    objectives: Floats


@dataclass(frozen=True)
class Search:
    """The published settings."""

    C: float = 100.0
    C_unlabeled: float = 0.1
    starts: int = 100
    count: int = 10
    slack: float = 0.1
    seed: int = 0


@any_error_state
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
    """At most `count` labelings, each with a mean label within `slack` of the labeled rows'."""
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
    l, u, rng = len(y), len(y_svm), np.random.default_rng(search.seed)
    costs = np.append(np.full(l, float(search.C)), np.full(u, search.C_unlabeled))
    large = u >= MANY_ROWS
    expected, leeway = r * u, exact(search.slack) * u / 2
    fewest, most = math.ceil(expected - leeway), math.floor(expected + leeway)
    if fewest > most:  # Few rows leave no whole number within the slack: allow one on each side.
        fewest, most = most, fewest

    def solve(labeling: Ints, start: Solution | None, tolerance: float) -> Solution:
        return solver(K, np.append(y, labeling), costs, start=start, tolerance=tolerance)

    def descend(labeling: Ints, start: Solution | None) -> Solution:
        """Step 2: train and relabel in turn. Holding a fifth back keeps the paths apart."""
        tolerance = ROUGHEST if large else TOLERANCE
        for rounds_left in reversed(range(MAX_ROUNDS)):
            start = solution = solve(labeling, start, tolerance if rounds_left else TOLERANCE)
            scores = solution.scores[l:]
            relabeled = top_positive(scores, min(max(int(np.sum(scores >= 0)), fewest), most))
            moved = np.count_nonzero(relabeled != labeling)
            if not moved and tolerance == TOLERANCE:
                break
            if large:  # While many labels move, rough scores are enough to move them.
                tolerance = min(max(TOLERANCE, 30 * moved / u), ROUGHEST)
            labeling = np.where(rng.random(u) < A_FIFTH, labeling, relabeled)
        return solution

    # Step 1: four fifths of the starts are random, and the rest lie near the SVM's labels.
    near = search.starts // 5
    labelings = [rng.choice([-1, 1], u) for _ in range(search.starts - near)]
    labelings += [np.where(rng.random(u) < A_FIFTH, -y_svm, y_svm) for _ in range(near)] + [y_svm]
    distinct = {labeling.tobytes(): labeling for labeling in labelings}  # Few rows have few.
    # A random labeling leaves nearly every multiplier on its bound, so one is a good start for all.
    found, start = [], solve(labelings[0], None, ROUGHEST) if large else None
    for labeling in distinct.values():
        found.append(descend(labeling, start))
        progress(len(found) / len(distinct))

    # Step 3: group similar labelings, and keep the best of each group.
    found.sort(key=lambda solution: solution.primal)
    groups = best_clustering(
        np.array([one.y for one in found], float), search.count, search.seed
    ).clusters
    best = [found[first] for first in np.sort(np.unique(groups, return_index=True)[1])]
    return Separators(
        np.array([solution.y[l:] for solution in best]),
        np.array([solution.scores[l:] for solution in best]),
        np.array([solution.primal for solution in best]),
    )
