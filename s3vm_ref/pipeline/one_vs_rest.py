"""One class against the rest: a two-class problem, with its SVM and its TSVMs."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from ..base.arrays import Floats, Ints
from ..base.progress import Progress
from ..svm.dual import Solution
from ..svm.tsvm import Effort, anneal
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
    _tsvms: dict[Fraction, Floats] = field(default_factory=dict)

    @cached_property
    def baseline(self) -> Solution:
        """The plain SVM, trained on the labeled rows."""
        l = len(self.y)
        K = self.geometry.K_to_first(l, slice(l))
        badly_scaled = self.costs.max() * K.diagonal().max() > BADLY_SCALED
        most = MOST_BADLY_SCALED_LABELS if badly_scaled else MOST_LABELS_FOR_CVXOPT
        return SOLVERS["cvxopt" if l <= most else "smo"](K, self.y, self.costs)

    def tsvm(self, r: Fraction, progress: Progress) -> Floats:
        """TSVM's f at all m rows, if it assigns +1 to the share r."""
        if r not in self._tsvms:
            settings = self.geometry.settings
            K, C, solver = self.geometry.K, settings.C, SOLVERS[settings.solver]
            fit = anneal(K, self.y, self.costs, C, r, solver, Effort(), progress)
            self._tsvms[r] = fit.solution.scores
        return self._tsvms[r]
