"""The textbook's loops again, keeping every state on the way. A test holds them to its results."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...base.arrays import Floats, Ints
from ...svm import Solution, solve_smo
from ...textbook.kernels import distances
from ...textbook.kmeans import random_centres
from ...textbook.tsvm import FIRST_SHARE, balance, misranked_pair
from .scenes import Scene


@dataclass(frozen=True)
class Training:
    """One SVM of TSVM's search."""

    s: float  # the share of their full costs that the unlabeled rows have
    solution: Solution  # on all rows, with the labels that were assigned at the time
    pair: list[int]  # the rows of U that are switched next, if any


@lru_cache(maxsize=1)  # A student steps through one search many times.
def tsvm_steps(scene: Scene) -> list[Training]:
    """Every SVM that TSVM trains, in order. The fast solver lets a slider answer at once."""
    K, y, l, C = scene.K, scene.y, scene.l, scene.C
    C_positive, C_negative, positives = balance(y, len(K) - l, C)
    first = solve_smo(K[:l, :l], y, np.full(l, C))
    highest_first = np.argsort(-K[l:, :l] @ (first.alpha * y), kind="stable")
    assigned = np.full(len(K) - l, -1)
    assigned[highest_first[:positives]] = 1

    s, solution, steps = FIRST_SHARE, None, []
    while True:
        costs = np.append(np.full(l, C), s * np.where(assigned > 0, C_positive, C_negative))
        solution = solve_smo(K, np.append(y, assigned), costs, start=solution)
        pair = misranked_pair(assigned, solution.scores[l:])
        steps.append(Training(s, solution, pair))
        if pair:
            assigned[pair] *= -1
        elif s < 1:
            s = min(2 * s, 1)
        else:
            return steps


@dataclass(frozen=True)
class LloydStep:
    """k-means after one of its two steps."""

    clusters: Ints  # for each row, its centre's place in `centres`
    centres: Floats
    spread: float
    words: str


def lloyd_steps(scene: Scene) -> list[LloydStep]:
    X, steps = scene.X, list[LloydStep]()

    def note(clusters: Ints, centres: Floats, words: str) -> None:
        spread = float(np.sum((X - centres[clusters]) ** 2))
        steps.append(LloydStep(clusters, centres, spread, words))

    centres = random_centres(X, scene.k, scene.seed)
    clusters = distances(X, centres).argmin(axis=1)
    note(clusters, centres, "Each row joins its nearest centre")
    while True:
        # An empty cluster keeps its centre, so that the others keep their colours.
        centres = centres.copy()
        for i in np.unique(clusters):
            centres[i] = X[clusters == i].mean(axis=0)
        note(clusters, centres, "Each centre moves to the mean of its rows")
        previous, clusters = clusters, distances(X, centres).argmin(axis=1)
        if np.array_equal(clusters, previous):
            note(clusters, centres, "No row has a nearer centre, so this is the end")
            return steps
        note(clusters, centres, "Each row joins its nearest centre")
