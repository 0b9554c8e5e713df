"""Newton steps for SMO, whose letters these are. A row is free if its beta is on neither bound.

On a kernel of low rank the dual has long, flat ridges, along which pair steps zigzag. A Newton
step moves all the free rows at once, straight to their optimum or to the first bound on the way.
"""

import numpy as np

from ..base.arrays import Floats, Ints, subtract_rows

# A matrix of low rank has no inverse, so we add this share of its largest entry to its diagonal.
# Its inverse then keeps half of a float's digits, and leads along the flat directions to a bound.
RIDGE = 1e-7
LEAST_RIDGE = 1e-100  # for a matrix of zeros


def newton_steps(K: Floats, beta: Floats, g: Floats, low: Floats, high: Floats, free: Ints) -> None:
    """Maximise the dual over the `free` rows, changing beta and g in place.

    When a row reaches a bound it is fixed there, and the others go on.
    """
    K_free = K[np.ix_(free, free)]
    beta_free, g_free, low_free, high_free = beta[free], g[free], low[free], high[free]

    ridge = RIDGE * K_free.diagonal().max() + LEAST_RIDGE
    inverse = np.linalg.inv(K_free + ridge * np.eye(len(free)))
    totals = inverse.sum(axis=1)
    inverse -= np.outer(totals, totals / totals.sum())  # Keep to directions that sum to 0.

    moving = np.ones(len(free), dtype=bool)
    for _ in range(len(free) - 1):  # Each step fixes a row, and the last cannot move alone.
        # Step 1: Newton's direction d. Rounding must not change the sum, or move a fixed row.
        d = inverse @ g_free
        d = np.where(moving, d - d[moving].mean(), 0)
        # Step 2: going t along d gains t slope - t^2 curvature / 2.
        Kd = K_free @ d
        slope, curvature = g_free @ d, d @ Kd
        if slope <= 0 or np.isnan(slope):
            break
        # Step 3: go to the best t, unless a row i reaches its bound first.
        bound = np.where(d > 0, high_free, low_free)
        room = np.divide(bound - beta_free, d, out=np.full(len(d), np.inf), where=d != 0)
        i = room.argmin()
        blocked = room[i] * curvature < slope  # room[i] < slope / curvature, without dividing
        t = room[i] if blocked else slope / curvature
        beta_free += t * d
        g_free -= t * Kd
        if not blocked or inverse[i, i] <= 0:  # The second: rounding has spoilt the inverse.
            break
        # Step 4: fix row i, and take it out of the inverse.
        beta_free[i], moving[i] = bound[i], False
        inverse -= np.outer(inverse[i], inverse[i] / inverse[i, i])

    beta_free = beta_free.clip(low_free, high_free)
    subtract_rows(g, K, free, beta_free - beta[free])
    beta[free] = beta_free
