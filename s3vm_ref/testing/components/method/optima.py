"""The labels that a right SVM and a right TSVM can give. A label that rounding decides is EITHER.

TSVM is a local search, so two right programs can end at different optima. But on few rows we can
list all the optima, and on well-parted clusters the search has nowhere to go.

This takes hundreds of solves, so it uses the fast solver. It trusts no solution of that solver
without the certificate of the `dual` check.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations

import numpy as np

from ....base.arrays import Floats, Ints
from ....svm.smo import smo
from ...engine.invariants import Violation
from ...engine.matrices import distance_matrix, kernel_matrix
from ...engine.precision import Precision
from ..dual.judge import certify
from ..linkage.leaves import Leaves
from ..tsvm.judge import count_positives, final_costs
from ..verdicts import EITHER

MOST_LABELINGS = 1000  # that are tried one by one: enough for any 12 unlabeled rows
# A solver that stops at a tolerance leaves that error in the scores of its support vectors. Other
# rows' scores are extrapolated from those, and we allow them this many times as much.
EXTRAPOLATION = 10
AT_A_BOUND = 0.01  # A multiplier this near a bound, relatively, may be on it for another solver.
SCALES = np.geomspace(1e-5, 1, 11)  # values of TSVM's s, each about three times the last
WELL_PARTED = 1.5  # Two clusters must be this many times their longest inner hop apart.


@dataclass(frozen=True)
class Scores:
    """The scores f of the unlabeled rows under an optimal SVM."""

    f: Floats
    # Without a free support vector the bias has an interval, so f may be moved this far.
    down: float
    up: float
    error: float  # what a right solver may add to that
    objective: float

    @property
    def labels(self) -> Ints:
        positive, negative = self.f - self.down > self.error, self.f + self.up < -self.error
        return np.select([positive, negative], [1, -1], EITHER)

    def pair_to_switch(self, assigned: Ints) -> list[int]:
        """A positive and a negative that even Joachims' rule of 1999, the laxest, must switch."""
        if np.all(assigned == assigned[0]):
            return []
        i = int(np.where(assigned > 0, self.f, np.inf).argmin())
        j = int(np.where(assigned < 0, self.f, -np.inf).argmax())
        misranked = self.f[i] < self.f[j] - self.error
        both_have_slack = (
            self.f[i] + self.up < 1 - self.error and self.f[j] - self.down > self.error - 1
        )
        return [i, j] if misranked and both_have_slack else []


class Machines:
    """The SVM and TSVM of one case, with the library's default costs and share of positives."""

    def __init__(
        self, X: Floats, y: Ints, kernel: str, width: float, C: float, tolerance: float
    ) -> None:
        self.X, self.y, self.C, self.tolerance = X, y, C, tolerance
        self.l, self.u = len(y), len(X) - len(y)
        # The bias absorbs a move of the origin, and a linear kernel keeps its digits there.
        self.K = kernel_matrix(X - X.mean(axis=0), width, kernel)
        r = Fraction(int(np.sum(y > 0)), self.l)
        self.positives, self.C_positive = count_positives(self.u, r), C * float((1 - r) / r)
        self.can_list_optima = math.comb(self.u, self.positives) <= MOST_LABELINGS

    @cached_property
    def D(self) -> Floats:
        return distance_matrix(self.X)

    @cached_property
    def svm(self) -> Scores:
        return self._train(self.y, np.full(self.l, self.C))

    def with_assigned(self, assigned: Ints, s: float = 1.0) -> Scores:
        """The SVM on all rows, with these labels for U at the share s of their cost."""
        costs = final_costs(self.l, assigned, self.C, s * self.C_positive, s * self.C)
        return self._train(np.append(self.y, assigned), costs)

    def tsvm_labels(self, hint: Floats) -> Iterator[Ints]:
        """The signs of f at each optimum that a right TSVM can end in, or one array of EITHER.

        Those whose assigned labels are like the `hint` come first, which saves time.
        """
        if self.can_list_optima:
            yield from (scores.labels for scores in self.local_optima(hint))
        elif self._cannot_leave_its_start():
            yield self.with_assigned(self._start).labels
        else:
            yield np.full(self.u, EITHER)

    def local_optima(self, hint: Floats) -> Iterator[Scores]:
        """Try every labeling that has the right number of positives."""
        choices = np.array(list(combinations(range(self.u), self.positives)), dtype=np.int64)
        # tanh is within 1 of 0, so the SVM's scores only order the rows of equal hint.
        likely = (hint + np.tanh(self.svm.f))[choices].sum(axis=1)
        for positive_rows in choices[np.argsort(-likely)]:
            assigned = np.full(self.u, -1)
            assigned[positive_rows] = 1
            scores = self.with_assigned(assigned)
            if not scores.pair_to_switch(assigned):
                yield scores

    @cached_property
    def _start(self) -> Ints:
        """TSVM's step 2: +1 for the rows that the SVM scores highest."""
        assigned = np.full(self.u, -1)
        assigned[np.argsort(-self.svm.f)[: self.positives]] = 1
        return assigned

    def _cannot_leave_its_start(self) -> bool:
        """Whether step 2 labels two well-parted clusters, and no cost ever misranks a pair."""
        positive = self._start > 0

        def ranks_clearly(scores: Scores) -> bool:
            return bool(scores.f[positive].min() > scores.f[~positive].max() + scores.error)

        if not ranks_clearly(self.svm):
            return False
        D = self.D[self.l :, self.l :]
        # If there are two clusters, the longest hop links them, and the next lies inside one.
        second_longest_hop = np.sort(Leaves.of_distances(D).heights)[-2]
        if D[np.ix_(positive, ~positive)].min() <= WELL_PARTED * second_longest_hop:
            return False
        return all(ranks_clearly(self.with_assigned(self._start, s)) for s in SCALES)

    def _train(self, y: Ints, C: Floats) -> Scores:
        """Train on the first len(y) rows."""
        n = len(y)
        alpha, bias = _certified_optimum(self.K[:n, :n], y, C)
        f = self.K[:, :n] @ (y * alpha) + bias
        # Moving the bias must keep y f >= 1 wherever alpha < C, and y f <= 1 wherever alpha > 0.
        near = AT_A_BOUND * np.minimum(C, alpha.max())
        below_C, above_0 = alpha < C - near, alpha > near
        to_margin = y - f[:n]
        up = to_margin[np.where(y > 0, above_0, below_C)].min(initial=np.inf)
        down = -to_margin[np.where(y > 0, below_C, above_0)].max(initial=-np.inf)
        error = EXTRAPOLATION * self.tolerance * (1 + abs(f).max())
        objective = float(alpha.sum() - (y * alpha) @ (f[:n] - bias) / 2)
        return Scores(f[self.l :], max(down, 0), max(up, 0), error, objective)


def _certified_optimum(K: Floats, y: Ints, C: Floats) -> tuple[Floats, float]:
    solution = smo(K, y, C, tolerance=1e-6)
    try:
        certify(K, y, C, solution.alpha, np.array(solution.bias), Precision(1e-5))
    except Violation as violation:
        raise RuntimeError("the judge's own SVM is not optimal") from violation
    return solution.alpha, solution.bias
