"""Extend the labels of a finished transduction to rows that it has not seen."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, Rows
from .kernels import euclidean
from .pipeline.geometry import Geometry
from .pipeline.kernel import KERNELS
from .pipeline.multiclass import against_rest, class_scores, positive_classes
from .pipeline.settings import Settings
from .progress import Meter
from .svm.dual import Solution
from .svm.smo import smo

BATCH = 1000  # new rows at a time, which bounds the memory


@dataclass(frozen=True)
class Inducer:
    X: Rows  # the rows of the transduction
    F: Floats  # their score for each class
    kernel: str
    width: float
    machines: list[Solution]  # SVMs trained on those rows; none if neighbours decide instead

    def classes(self, X_new: Rows) -> Ints:
        starts = range(0, X_new.shape[0], BATCH)
        return np.concatenate([self._classes(X_new[first : first + BATCH]) for first in starts])

    def _classes(self, X_new: Rows) -> Ints:
        D = euclidean(X_new, self.X)
        nearest, gap = D.argmin(axis=1), D.min(axis=1, keepdims=True)
        if self.machines:
            K = KERNELS[self.kernel](self.width).between(X_new, self.X)
            found = class_scores([machine.score(K) for machine in self.machines]).argmax(axis=1)
        else:  # Weights relative to the nearest row's cannot all vanish, however far the new row.
            found = (np.exp((gap**2 - D**2) / self.width**2) @ self.F).argmax(axis=1)
        return np.asarray(np.where(gap[:, 0] == 0, self.F[nearest].argmax(axis=1), found))


def induce(X: Rows, F: Floats, settings: Settings, *, by_neighbours: bool) -> Inducer:
    geometry = Geometry(X.copy(), settings, Meter(None))
    if by_neighbours:
        return Inducer(geometry.X, F, "gaussian", geometry.graph_width, [])
    problems = [against_rest(F.argmax(axis=1), c) for c in positive_classes(F.shape[1])]
    machines = [smo(geometry.K, y, np.full(len(y), settings.C), tolerance=1e-4) for y in problems]
    return Inducer(geometry.X, F, settings.kernel, geometry.kernel.width, machines)
