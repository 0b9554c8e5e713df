"""Where SMO starts. Each function returns a feasible beta = y * alpha, and g = y - K beta.

TSVM solves one problem after another, with a few labels switched or the costs doubled. The last
solution, `start`, is then nearly right, but has to be made feasible again.
"""

import numpy as np

from ..base.arrays import Floats, Ints, subtract_rows
from .dual import Solution

# Updating g copies each row of K that it reads. Past this share of them, K beta anew is quicker.
MOST_CHANGED = 1 / 3
# Scaling the old g scales its rounding error too, so it is scaled by no more than this.
MOST_GROWTH = 4


def zero_start(y: Ints) -> tuple[Floats, Floats]:
    return np.zeros(len(y)), y.astype(np.float64)


def warm_start(K: Floats, y: Ints, C: Floats, start: Solution) -> tuple[Floats, Floats]:
    """The old solution, adapted to the labels y and the costs C."""
    # Step 1: each alpha_i keeps its share of C_i, so that a row on a bound stays on it.
    alpha: Floats = np.where(start.C == C, start.alpha, start.alpha / start.C * C)

    # Step 2: restore y' alpha = 0. The class with too much alpha gives up the excess, first from
    # the rows that lie farthest on their own side, since those need it least.
    excess = y @ alpha
    givers = np.flatnonzero(y * excess > 0)
    givers = givers[np.argsort(-y[givers] * start.scores[givers])]
    # An excess of 3 turns the alphas 2, 2, 2 into 0, 1, 2.
    alpha[givers] = np.clip(np.cumsum(alpha[givers]) - abs(excess), 0, alpha[givers])
    beta = y * alpha

    # Step 3: most costs grew by one factor, the median, and K beta with them. So only the other
    # rows of K need be read.
    middle = len(y) // 2
    growth = np.partition(C / start.C, middle)[middle]
    change = beta - growth * start.y * start.alpha
    changed = np.flatnonzero(change != 0)
    if len(changed) > MOST_CHANGED * len(y) or not 1 / MOST_GROWTH <= growth <= MOST_GROWTH:
        return beta, y - K @ beta
    g = y - growth * (start.scores - start.bias)  # The old scores less the bias are the old K beta.
    subtract_rows(g, K, changed, change[changed])
    return beta, g


def best_start(K: Floats, y: Ints, C: Floats, start: Solution) -> tuple[Floats, Floats]:
    """Whichever has the highest dual: the warm start, zero, or the old solution as it is."""
    points = [warm_start(K, y, C, start), zero_start(y)]
    # Once few rows are on a bound, higher costs hardly move the optimum.
    if np.array_equal(y, start.y) and np.all(start.alpha <= C):
        points.append((y * start.alpha, y - (start.scores - start.bias)))
    duals = [beta @ (y + g) / 2 for beta, g in points]  # y' beta - beta' K beta / 2
    return points[np.argmax(duals)]
