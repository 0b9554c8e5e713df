"""One class against the rest: a two-class problem, with its SVM and its TSVMs."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from ..base.arrays import Floats, Ints
from ..base.progress import Progress
from ..svm.dual import Solution
from ..svm.tsvm import Effort, TSVMFit, anneal
from .geometry import Geometry
from .settings import SOLVERS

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
    costs: Floats  # of a slack at each labeled row
    fits: dict[Fraction, TSVMFit] = field(default_factory=dict)  # the TSVMs so far, by their share

    @cached_property
    def baseline(self) -> Solution:
        """The plain SVM, trained on the labeled rows."""
        l = len(self.y)
        return self.svm(self.geometry.K_to_first(l, slice(l)))

    def svm(self, K: Floats) -> Solution:
        """The SVM for the kernel K among the labeled rows."""
        badly_scaled = self.costs.max() * K.diagonal().max() > BADLY_SCALED
        most = MOST_BADLY_SCALED_LABELS if badly_scaled else MOST_LABELS_FOR_CVXOPT
        return SOLVERS["cvxopt" if len(K) <= most else "smo"](K, self.y, self.costs)

    def tsvm(self, r: Fraction, progress: Progress) -> Floats:
        """TSVM's f at all m rows, if it assigns +1 to the share r."""
        if r not in self.fits:
            K, C = self.geometry.K, self.geometry.settings.C
            self.fits[r] = anneal(K, self.y, self.costs, C, r, self._solve, Effort(), progress)
        return self.fits[r].solution.scores

    def _solve(self, K: Floats, y: Ints, C: Floats, **options: Any) -> Solution:
        solution = SOLVERS[self.geometry.settings.solver](K, y, C, **options)
        self.geometry.observe(solution)
        return solution
