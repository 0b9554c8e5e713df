"""The machines of one two-class problem. Each is trained when a method first asks for it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import numpy as np

from .arrays import Floats, Ints
from .geometry import Geometry
from .selection import plausible_ratios
from .settings import SOLVERS, Settings
from .svm.inductive import SVM, train_svm
from .svm.separators import Separators, find_separators
from .svm.tsvm import TSVM, train_tsvm

Progress: TypeAlias = Callable[[float], object]

MOST_LABELS_FOR_CVXOPT = 1000  # Beyond this its O(l^3) would dominate the whole transduction.


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """Report on one of `count` equal parts of the work."""
    return lambda done: progress((index + done) / count)


@dataclass(frozen=True)
class TwoClassProblem:
    geometry: Geometry
    y: Ints  # -1 and +1
    settings: Settings
    progress: Progress = lambda done: None
    _tsvms: dict[float | None, TSVM] = field(default_factory=dict)

    @cached_property
    def svm(self) -> SVM:
        solver = SOLVERS["cvxopt" if len(self.y) <= MOST_LABELS_FOR_CVXOPT else "smo"]
        return train_svm(self.geometry.K, self.y, self.settings.C, solver=solver)

    @property
    def tsvm(self) -> TSVM:
        return self._tsvm_at(None, self.progress)

    @property
    def ratio_scores(self) -> Floats:
        """5 x m: the scores of TSVM at the labeled rows' class ratio and at four others."""
        ratios = [None, *plausible_ratios(self.y)]
        parts = [part_of(self.progress, i, len(ratios)) for i in range(len(ratios))]
        return np.array([machine.solution.scores for machine in map(self._tsvm_at, ratios, parts)])

    @cached_property
    def separators(self) -> Separators:
        return find_separators(
            self.geometry.K,
            self.y,
            self.svm.labels,
            seed=self.settings.seed,
            solver=SOLVERS[self.settings.solver],
            progress=self.progress,
        )

    def _tsvm_at(self, ratio: float | None, progress: Progress) -> TSVM:
        if ratio not in self._tsvms:
            K, C, solver = self.geometry.K, self.settings.C, SOLVERS[self.settings.solver]
            self._tsvms[ratio] = train_tsvm(
                K, self.y, C, ratio=ratio, solver=solver, progress=progress
            )
        return self._tsvms[ratio]
