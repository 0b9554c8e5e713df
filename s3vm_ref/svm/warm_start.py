"""Turn the solution of a nearby problem into a feasible starting point for SMO."""

import numpy as np

from ..arrays import Floats, Ints, subtract_rows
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

    beta = y * alpha
    change = beta - start.y * start.alpha
    changed = np.flatnonzero(change)
    if len(changed) > len(y) / 3:
        return beta, y - K @ beta
    g = y - (start.scores - start.bias)
    subtract_rows(g, K, changed, change[changed])
    return beta, g
