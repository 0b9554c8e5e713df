"""Turn the solution of a nearby problem into a feasible starting point for SMO."""

import numpy as np

from ..base.arrays import Floats, Ints, subtract_rows
from .dual import Solution


def warm_start(K: Floats, y: Ints, C: Floats, start: Solution) -> tuple[Floats, Floats]:
    """beta = y * alpha and the gradient y - K beta, after the labels or the costs have changed."""
    # Each row keeps its share of its box, so that a row on a bound stays on it.
    alpha: Floats = np.where(start.C == C, start.alpha, start.alpha / start.C * C)

    # Restore y' alpha = 0 by emptying the heavier class's rows, the widest margin first.
    excess = y @ alpha
    heavy = np.flatnonzero(y * excess > 0)
    heavy = heavy[np.argsort(-y[heavy] * start.scores[heavy])]
    alpha[heavy] = np.clip(np.cumsum(alpha[heavy]) - abs(excess), 0, alpha[heavy])

    # Most rows grow by one factor, and K beta with them: only the other rows of K need be read.
    beta, usual = y * alpha, np.partition(C / start.C, len(y) // 2)[len(y) // 2]
    change = beta - usual * start.y * start.alpha
    changed = np.flatnonzero(change)
    if len(changed) > len(y) / 3 or not 0.25 <= usual <= 4:
        return beta, y - K @ beta
    g = y - usual * (start.scores - start.bias)
    subtract_rows(g, K, changed, change[changed])
    return beta, g


def better_start(K: Floats, y: Ints, C: Floats, start: Solution) -> tuple[Floats, Floats]:
    """The warm start, or else a point with a higher dual: 0, or the old solution as it is."""
    points = [warm_start(K, y, C, start), (np.zeros(len(y)), y.astype(np.float64))]
    # Once few rows are on a bound, higher costs hardly move the optimum.
    if np.array_equal(y, start.y) and np.all(start.alpha <= C):
        points.append((y * start.alpha, y - (start.scores - start.bias)))
    # The dual is beta' (y + g) / 2.
    return max(points, key=lambda point: float(point[0] @ (y + point[1])))
