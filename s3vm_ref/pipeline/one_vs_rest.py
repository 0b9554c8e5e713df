"""One class against the rest: a two-class problem, with its SVM and its TSVMs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints, blocks
from ..base.progress import Progress
from ..svm.dual import Solution
from ..svm.tsvm import Effort, anneal
from .geometry import Geometry
from .settings import SOLVERS, Settings

MOST_LABELS_FOR_CVXOPT = 150  # The two solvers are level up to here; see docs/timings.md.
# SMO crawls or gives up once C times the kernel is this large, so there cvxopt serves while it can.
BADLY_SCALED, MOST_BADLY_SCALED_LABELS = 1e4, 1000


@dataclass(frozen=True)
class OneVsRest:
    """The two-class problem of one class against the rest."""

    geometry: Geometry
    positive: int  # that class
    y: Ints  # -1 and +1
    ratio: Fraction  # the share of positives that is expected among the unlabeled rows
    settings: Settings
    _tsvms: dict[Fraction, Floats] = field(default_factory=dict)
    weights: Floats | float = 1.0  # A slack at a labeled row costs C times its weight.

    @property
    def costs(self) -> Floats:
        return np.asarray(np.full(len(self.y), float(self.settings.C)) * self.weights)

    @cached_property
    def baseline(self) -> Solution:
        """The plain SVM, trained on the labeled rows."""
        l = len(self.y)
        K = self.geometry.K_to_first(l, slice(l))
        badly_scaled = self.costs.max() * K.diagonal().max() > BADLY_SCALED
        most = MOST_BADLY_SCALED_LABELS if badly_scaled else MOST_LABELS_FOR_CVXOPT
        return SOLVERS["cvxopt" if l <= most else "smo"](K, self.y, self.costs)

    @cached_property
    def svm(self) -> Floats:
        """The baseline's f at the u unlabeled rows."""
        return baseline_scores([self])[0]

    def tsvm(self, r: Fraction, progress: Progress) -> Floats:
        """TSVM's f at all m rows, if it assigns +1 to the share r."""
        if r not in self._tsvms:
            K, C, solver = self.geometry.K, self.settings.C, SOLVERS[self.settings.solver]
            fit = anneal(K, self.y, self.costs, C, r, solver, Effort(), progress)
            self._tsvms[r] = fit.solution.scores
        return self._tsvms[r]


def baseline_scores(binaries: Sequence[OneVsRest]) -> list[Floats]:
    """Each problem's `svm`. They share one pass over the kernel, a block of rows at a time."""
    geometry, l = binaries[0].geometry, len(binaries[0].y)
    m = geometry.X.shape[0]
    f = np.empty((len(binaries), m))
    for rows in blocks(m, l, entries=2**20):
        K = geometry.K_to_first(l, rows)
        f[:, rows] = [binary.baseline.score(K) for binary in binaries]
    return list(f[:, l:])
