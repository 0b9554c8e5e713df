"""The soft-margin SVM with a cost for each row, and the certificate that a solution is optimal.

Primal: minimise  |w|^2 / 2 + sum_i C_i max(0, 1 - y_i f(x_i)),  where f(x) = w . phi(x) + bias.
Dual:   maximise  sum_i alpha_i - alpha' Q alpha / 2,            where Q_ij = y_i y_j K_ij,
        subject to 0 <= alpha_i <= C_i and y' alpha = 0.  Then w = sum_i y_i alpha_i phi(x_i).
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.validation import any_error_state

BADLY_SCALED = (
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
    @any_error_state
    def squared_norm(self) -> float:
        """|w|^2 = alpha' Q alpha."""
        return float((self.y * self.alpha) @ (self.scores - self.bias))

    @property
    @any_error_state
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
    @any_error_state
    def kkt_violation(self) -> float:
        """0 when rows inside the margin have alpha = C, those outside 0, and y' alpha = 0."""
        share = self.alpha / self.C
        pulled = np.clip(share + 1 - self.y * self.scores, 0, 1)
        return float(max(abs(pulled - share).max(), abs(self.y @ self.alpha) / self.C.sum()))

    @any_error_state
    def score(self, K_new: Floats) -> Floats:
        """f at new rows, given their kernel values against the training rows (new x training)."""
        return K_new @ (self.y * self.alpha) + self.bias


class Solver(Protocol):
    """Solves the dual to within `tolerance` in the scores, from a nearby problem's `start`."""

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
    crossings = y - outputs
    order = np.argsort(crossings)
    slope = np.cumsum(C[order]) - C[y > 0].sum()
    # Without a free support vector the slope is 0 on a whole interval: take its midpoint.
    flat = 1e-12 * min(C[y > 0].sum(), C[y < 0].sum())
    ends = np.searchsorted(slope, [-flat, flat]).clip(max=len(y) - 1)
    bias = float(crossings[order[ends]].mean())
    return Solution(y, C, alpha, bias, outputs + bias)
