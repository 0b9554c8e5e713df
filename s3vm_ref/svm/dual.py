"""The soft-margin SVM with a cost for each row, and the certificate that a solution is optimal.

The letters are those of textbook/svm.py: phi(x) is a row's features, and K_ij their inner products.

Primal: minimise  |w|^2 / 2 + sum_i C_i max(0, 1 - y_i f(x_i)),  where f(x) = w . phi(x) + bias.
Dual:   maximise  sum_i alpha_i - alpha' Q alpha / 2,            where Q_ij = y_i y_j K_ij,
        subject to 0 <= alpha_i <= C_i and y' alpha = 0.  Then w = sum_i y_i alpha_i phi(x_i).
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.validation import with_default_float_errors

NOT_SOLVED = (
    "the SVM dual could not be solved accurately: C times the kernel's entries is too large. "
    "Scale the features, to [0, 1] for example, or lower C"
)


@dataclass(frozen=True)
class Solution:
    """A point of the dual, with what it takes to judge it. Every array has one entry a row."""

    y: Ints
    C: Floats
    alpha: Floats
    bias: float
    scores: Floats  # f(x_i)

    @property
    @with_default_float_errors
    def squared_norm(self) -> float:
        """|w|^2 = alpha' Q alpha."""
        return float((self.y * self.alpha) @ (self.scores - self.bias))

    @property
    @with_default_float_errors
    def primal(self) -> float:
        return self.squared_norm / 2 + float(self.C @ np.maximum(0, 1 - self.y * self.scores))

    @property
    def dual(self) -> float:
        return float(self.alpha.sum()) - self.squared_norm / 2

    @property
    def gap(self) -> float:
        """The optimum lies between the two objectives, so a gap of 0 proves optimality."""
        return self.primal - self.dual

    @property
    @with_default_float_errors
    def kkt_violation(self) -> float:
        """How far this is from the conditions of an optimum (Karush, Kuhn and Tucker).

        It is 0 when rows inside the margin have alpha = C, those outside 0, and y' alpha = 0.
        """
        # A row inside the margin wants a greater share of its C, and a row outside a smaller one.
        share = self.alpha / self.C
        wanted_share = np.clip(share + 1 - self.y * self.scores, 0, 1)
        imbalance = abs(self.y @ self.alpha) / self.C.sum()
        return float(max(abs(wanted_share - share).max(), imbalance))

    @with_default_float_errors
    def score(self, K_new: Floats) -> Floats:
        """f at new rows, given their kernel values against the training rows (new x training)."""
        return K_new @ (self.y * self.alpha) + self.bias


class Solver(Protocol):
    """Solves the dual to within `tolerance` in the scores. `start` solves a similar problem."""

    def __call__(
        self,
        K: Floats,
        y: Ints,
        C: Floats,
        *,
        start: Solution | None = None,
        tolerance: float = ...,
    ) -> Solution: ...


def with_best_bias(y: Ints, C: Floats, alpha: Floats, outputs: Floats) -> Solution:
    """Complete alpha, whose `outputs` are w . phi(x_i), with the bias that minimises the primal.

    As the bias grows, the loss has slope -(the positives' total cost) at first, and the slope rises
    by C_i where row i crosses its margin. This never asks which multipliers are on a bound.
    """
    crossings = y - outputs  # the bias that puts each row on its margin
    order = np.argsort(crossings)
    positives_cost, negatives_cost = C[y > 0].sum(), C[y < 0].sum()
    slope = np.cumsum(C[order]) - positives_cost  # just past each crossing
    # The loss is least where the slope passes 0. If the slope is 0 on a whole interval, but for
    # rounding, take that interval's midpoint.
    rounding = 1e-12 * min(positives_cost, negatives_cost)
    first, last = np.minimum(np.searchsorted(slope, [-rounding, rounding]), len(y) - 1)
    bias = float(crossings[order[first]] + crossings[order[last]]) / 2
    return Solution(y, C, alpha, bias, outputs + bias)
