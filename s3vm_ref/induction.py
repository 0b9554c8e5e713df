"""Extend the labels of a finished transduction to rows that it has not seen."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, Rows
from .geometry import GRAPH_WIDTH, default_width, kernel_between, measure
from .kernels import distances, gaussian_kernel
from .multiclass import against_rest, best_class, positive_classes
from .settings import Settings
from .svm import Solution, solve_smo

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
        D = distances(X_new, self.X)
        nearest, gap = D.argmin(axis=1), D.min(axis=1, keepdims=True)
        if self.machines:
            if self.kernel == "gaussian":
                K = gaussian_kernel(D, self.width, out=D)
            else:
                K = kernel_between(X_new, self.X, self.kernel, self.width)
            found = best_class([machine.score(K) for machine in self.machines])
        else:  # Weights relative to the nearest row's cannot all vanish, however far the new row.
            found = (np.exp((gap**2 - D**2) / self.width**2) @ self.F).argmax(axis=1)
        return np.where(gap[:, 0] == 0, self.F[nearest].argmax(axis=1), found)


def induce(X: Rows, F: Floats, settings: Settings, *, by_neighbours: bool) -> Inducer:
    if by_neighbours:
        width = settings.graph_width or GRAPH_WIDTH * default_width(distances(X))
        return Inducer(X.copy(), F, "gaussian", width, [])
    geometry = measure(X, (), settings)
    problems = [against_rest(F.argmax(axis=1), c) for c in positive_classes(F.shape[1])]
    machines = [solve_smo(geometry.K, y, settings.C, tolerance=1e-4) for y in problems]
    return Inducer(X.copy(), F, settings.kernel, geometry.width, machines)
