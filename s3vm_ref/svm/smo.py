"""The fast solver: sequential minimal optimisation with second-order pair selection.

It works on beta = y * alpha. The dual is then: maximise y' beta - beta' K beta / 2, with each
beta_i in [low_i, high_i] and sum(beta) = 0. Its gradient is g = y - K beta, and beta is optimal
when no row that can rise has a greater g than a row that can fall.
"""

import numpy as np

from ..base.arrays import Floats, Ints
from .batch import batch_step
from .dual import BADLY_SCALED, Solution, with_best_bias
from .newton import newton_steps
from .warm_start import better_start, warm_start

SWEEP = 50
MAX_STEPS_PER_ROW = 2000
MOST_FREE_ROWS = 1000
MANY_ROWS = 250  # With fewer, the shortcuts gain little.


def smo(
    K: Floats, y: Ints, C: Floats, *, start: Solution | None = None, tolerance: float = 1e-9
) -> Solution:
    large = len(y) >= MANY_ROWS
    beta: Floats
    g: Floats
    if start is None:
        beta, g = np.zeros(len(y)), y.astype(np.float64)
    else:
        beta, g = (better_start if large else warm_start)(K, y, C, start)
    unit_error = np.finfo(float).eps * K.diagonal().max()
    low, high = np.minimum(0, y * C), np.maximum(0, y * C)

    idle = 0  # pair steps since the last Newton steps
    for _ in range(MAX_STEPS_PER_ROW * len(y) // SWEEP):
        # No tolerance can be met that is finer than the rounding error of K beta.
        rounding = unit_error * abs(beta).sum()
        if rounding > 0.01:
            break
        if large and batch_step(K, beta, g, low, high, max(tolerance, rounding)):
            continue
        if pair_steps(K, beta, g, low, high, max(tolerance, rounding)):
            return with_best_bias(y, C, y * beta, y - g)
        # Newton steps are dear when many rows are free: let the pair steps first cost as much.
        idle += SWEEP
        free = np.flatnonzero((low < beta) & (beta < high))
        if 2 < len(free) <= MOST_FREE_ROWS and idle >= len(free) + len(free) ** 2 / 100:
            newton_steps(K, beta, g, low, high, free)
            idle = 0
    raise ValueError(BADLY_SCALED)


def pair_steps(
    K: Floats, beta: Floats, g: Floats, low: Floats, high: Floats, tolerance: float
) -> bool:
    """Improve beta and g in place, two rows at a time. True once they are optimal."""
    half_diagonal = K.diagonal() / 2
    least = 1e-14 * half_diagonal.max() + 1e-200  # Duplicate rows have no curvature.
    # Added to g, these hide the rows that cannot move that way.
    cannot_rise = np.where(beta < high, 0, -np.inf)
    cannot_fall = np.where(beta > low, 0, np.inf)

    for _ in range(SWEEP):
        # Raise the row i with the steepest gradient, and lower the row j that gains most with it:
        # a step t gains t slope - t^2 curvature, which is at best slope^2 / (4 curvature).
        i = (g + cannot_rise).argmax()
        slope = g[i] - (g + cannot_fall)
        curvature = abs(half_diagonal - K[i] + half_diagonal[i]) + least
        j = (slope * abs(slope) / curvature).argmax()
        if slope[j] <= tolerance and slope.max() <= tolerance:
            return True

        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        t = min(slope[j] / (2 * curvature[j]), room_i, room_j)
        beta[i] = high[i] if t == room_i else beta[i] + t
        beta[j] = low[j] if t == room_j else beta[j] - t
        g -= t * (K[i] - K[j])
        cannot_rise[i], cannot_fall[i] = (0 if beta[i] < high[i] else -np.inf), 0
        cannot_rise[j], cannot_fall[j] = 0, (0 if beta[j] > low[j] else np.inf)
    return False
