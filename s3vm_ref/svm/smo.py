"""The fast solver, sequential minimal optimisation (SMO): improve the dual two rows at a time.

It works on beta = y * alpha. The dual is then: maximise y' beta - beta' K beta / 2, with each
beta_i in [low_i, high_i] and sum(beta) = 0. Its gradient is g = y - K beta.

To keep the sum, a pair step raises one beta_i and lowers another beta_j by as much. That gains at
the slope g_i - g_j. So beta is optimal when no row that can rise has a greater g than a row that
can fall. `pair_steps` alone would get there; batch.py, newton.py and warm_start.py are shortcuts.
"""

import numpy as np

from ..base.arrays import Floats, Ints
from .batch import NO_CURVATURE, batch_step
from .dual import NOT_SOLVED, Solution, with_best_bias
from .newton import newton_steps
from .warm_start import best_start, warm_start, zero_start

SWEEP = 50  # pair steps in a row, before we look again whether a shortcut would pay
MAX_STEPS_PER_ROW = 2000  # A well-scaled problem needs a few, so this many means no end.
MOST_FREE_ROWS = 1000  # Newton steps invert a matrix of the free rows, and this bounds its memory.
MANY_ROWS = 250  # With fewer, batches and a choice of starts save less than they cost.
MOST_ROUNDING = 0.01  # We refuse scores that rounding blurs by more, since the margin is 1.


def smo(
    K: Floats, y: Ints, C: Floats, *, start: Solution | None = None, tolerance: float = 1e-9
) -> Solution:
    """`solve_smo` without its checks."""
    many_rows = len(y) >= MANY_ROWS
    if start is None:
        beta, g = zero_start(y)
    elif many_rows:
        beta, g = best_start(K, y, C, start)
    else:
        beta, g = warm_start(K, y, C, start)
    low, high = np.minimum(0, y * C), np.maximum(0, y * C)
    diagonal = K.diagonal().copy()  # Its entries lie far apart in K, so read them only once.
    rounding_of_entry = np.finfo(float).eps * diagonal.max()

    steps_since_newton = 0
    for _ in range(MAX_STEPS_PER_ROW * len(y) // SWEEP):
        # No tolerance can be met that is finer than the rounding error of K beta.
        rounding = rounding_of_entry * abs(beta).sum()
        if rounding > MOST_ROUNDING:
            break
        reachable = max(tolerance, rounding)
        if many_rows:
            worth_another = batch_step(K, beta, g, low, high, reachable)
            if worth_another:
                continue
        optimal = pair_steps(K, diagonal, beta, g, low, high, reachable)
        if optimal:
            return with_best_bias(y, C, y * beta, y - g)
        steps_since_newton += SWEEP
        free = np.flatnonzero((low < beta) & (beta < high))
        if newton_pays(len(free), steps_since_newton):
            newton_steps(K, beta, g, low, high, free)
            steps_since_newton = 0
    raise ValueError(NOT_SOLVED)


def newton_pays(free_rows: int, steps_taken: int) -> bool:
    """Turn to Newton once pair steps have cost as much. Then neither wastes over half the time."""
    cost_in_pair_steps = free_rows + free_rows**2 / 100  # roughly
    # For two free rows, a pair step is the Newton step.
    return 2 < free_rows <= MOST_FREE_ROWS and steps_taken >= cost_in_pair_steps


def pair_steps(
    K: Floats,
    diagonal: Floats,
    beta: Floats,
    g: Floats,
    low: Floats,
    high: Floats,
    tolerance: float,
) -> bool:
    """Improve beta and g in place, by up to SWEEP pair steps. True once they are optimal.

    A step t of rows i and j gains  t slope - t^2 curvature,  where
    slope = g_i - g_j  and  curvature = (K_ii + K_jj) / 2 - K_ij.
    The best t is slope / (2 curvature), and it gains slope^2 / (4 curvature).
    """
    half_diagonal = diagonal / 2
    # Duplicate rows have no curvature but what rounding leaves, some 1e-16 of the diagonal.
    least_curvature = 1e-14 * half_diagonal.max() + NO_CURVATURE
    # Added to g, these hide the rows that cannot move that way.
    cannot_rise = np.where(beta < high, 0, -np.inf)
    cannot_fall = np.where(beta > low, 0, np.inf)

    for _ in range(SWEEP):
        # Raise the row i with the steepest gradient, and lower the row j that gains most with it.
        i = (g + cannot_rise).argmax()
        slope = g[i] - (g + cannot_fall)
        curvature = abs(half_diagonal - K[i] + half_diagonal[i]) + least_curvature
        j = (slope * abs(slope) / curvature).argmax()  # A square that keeps the slope's sign.
        if slope[j] <= tolerance and slope.max() <= tolerance:  # The first test is the quicker.
            return True

        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        t = min(slope[j] / (2 * curvature[j]), room_i, room_j)
        # A row that reaches its bound is set on it, since adding t could miss it by rounding.
        beta[i] = high[i] if t == room_i else beta[i] + t
        beta[j] = low[j] if t == room_j else beta[j] - t
        g -= t * (K[i] - K[j])
        cannot_rise[i] = 0 if beta[i] < high[i] else -np.inf
        cannot_fall[j] = 0 if beta[j] > low[j] else np.inf
        cannot_fall[i] = cannot_rise[j] = 0  # Each can go back the way it came.
    return False
