"""S4VM's search (Li and Zhou 2011): several different low-density separators, not one best."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, exact
from ..structure.lloyd import kmeans
from ..validation import as_both_signs, as_signs, as_square, check_count, check_range
from .dual import Solution, Solver
from .smo import solve_smo
from .tsvm import top_positive

MAX_ROUNDS = 200
A_FIFTH = 0.2


@dataclass(frozen=True)
class Separators:
    """A row for each separator, the best objective first."""

    labelings: Ints  # separators x u
    scores: Floats  # separators x u
    objectives: Floats


def find_separators(
    K: ArrayLike,
    y: ArrayLike,
    y_svm: ArrayLike,
    *,
    C: float = 100.0,
    C_unlabeled: float = 0.1,
    starts: int = 100,
    count: int = 10,
    slack: float = 0.1,
    seed: int = 0,
    solver: Solver = solve_smo,
    progress: Callable[[float], object] = lambda done: None,
) -> Separators:
    """At most `count` labelings, each with a mean label within `slack` of the labeled rows'."""
    K, y = as_square("K", K), as_both_signs("y", y)
    l, u = len(y), len(K) - len(y)
    y_svm = as_signs("y_svm", y_svm, u)
    check_count("starts", starts)
    check_range("slack", slack, 0, 2)
    rng = np.random.default_rng(seed)
    costs = np.append(np.full(l, C), np.full(u, C_unlabeled))
    expected, leeway = Fraction(int(np.sum(y > 0)), l) * u, exact(slack) * u / 2
    # Few rows may leave no whole number within the slack: the nearest one is always allowed.
    fewest = min(math.ceil(expected - leeway), round(expected))
    most = max(math.floor(expected + leeway), round(expected))

    def descend(labeling: Ints) -> Solution:
        """Step 2: train and relabel in turn. Holding a fifth back keeps the paths apart."""
        solution = None
        for _ in range(MAX_ROUNDS):
            solution = solver(K, np.append(y, labeling), costs, start=solution, tolerance=1e-2)
            scores = solution.scores[l:]
            relabeled = top_positive(scores, min(max(int(np.sum(scores >= 0)), fewest), most))
            if np.array_equal(relabeled, labeling):
                break
            labeling = np.where(rng.random(u) < A_FIFTH, labeling, relabeled)
        assert solution is not None
        return solution

    # Step 1: four fifths of the starts are random, and the rest lie near the SVM's labels.
    near = starts // 5
    labelings = [rng.choice([-1, 1], u) for _ in range(starts - near)]
    labelings += [np.where(rng.random(u) < A_FIFTH, -y_svm, y_svm) for _ in range(near)] + [y_svm]
    distinct = {labeling.tobytes(): labeling for labeling in labelings}  # Few rows have few.
    found = []
    for labeling in distinct.values():
        found.append(descend(labeling))
        progress(len(found) / len(distinct))

    # Step 3: group similar labelings, and keep the best of each group.
    found.sort(key=lambda solution: solution.primal)
    groups = kmeans([solution.y for solution in found], count, seed=seed).clusters
    best = [found[first] for first in np.sort(np.unique(groups, return_index=True)[1])]
    return Separators(
        np.array([solution.y[l:] for solution in best]),
        np.array([solution.scores[l:] for solution in best]),
        np.array([solution.primal for solution in best]),
    )
