"""Every state that TSVM and k-means pass through. Tests check the last with the textbook."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ...base.arrays import Floats, Ints
from ...svm import Solution, solve_smo, train_tsvm
from ...textbook.kernels import distances
from ...textbook.kmeans import random_centres
from ...textbook.tsvm import misranked_pair
from .scenes import Scene


@dataclass(frozen=True)
class Training:
    """One SVM of TSVM's search."""

    s: float  # the share of their full costs that the unlabeled rows have
    solution: Solution  # on all rows, with the labels that were assigned at the time
    pair: list[int]  # the rows of U that are switched next, if any


@lru_cache(maxsize=1)  # A student steps through one search many times.
def tsvm_steps(scene: Scene) -> list[Training]:
    """Every SVM that TSVM trains on all rows, if it switches one pair at a time."""
    solutions: list[Solution] = []

    def solve_and_keep(K: Floats, y: Ints, C: Floats, **options: Any) -> Solution:
        # The search would stop each solve early. The textbook's steps need them in full.
        solutions.append(solve_smo(K, y, C, start=options.get("start")))
        return solutions[-1]

    trace = train_tsvm(scene.K, scene.y, scene.C, solver=solve_and_keep, max_pairs=1).trace
    l = scene.l
    return [
        Training(step.scale, solution, misranked_pair(solution.y[l:], solution.scores[l:]))
        for step, solution in zip(trace, solutions[1:])  # The first is the SVM on L alone.
    ]


@dataclass(frozen=True)
class LloydStep:
    """k-means after one of its two steps."""

    clusters: Ints  # for each row, its centre's place in `centres`
    centres: Floats
    spread: float
    words: str


def lloyd_steps(scene: Scene) -> list[LloydStep]:
    """The state after every step, from the scene's random centres until no row moves."""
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
