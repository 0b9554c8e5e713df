"""Newton steps on the free rows, which cross the long valleys where pair steps zigzag."""

import numpy as np

from ..base.arrays import Floats, Ints, subtract_rows


def newton_steps(K: Floats, beta: Floats, g: Floats, low: Floats, high: Floats, free: Ints) -> None:
    """Maximise the dual over the `free` rows, those inside their bounds, in place.

    When a row reaches a bound it is fixed there, and the others go on.
    """
    H = K[np.ix_(free, free)]
    b, gradient, floor, ceiling = beta[free], g[free], low[free], high[free]

    # A low-rank H has flat directions. With a small ridge they dominate, and lead to a bound.
    inverse = np.linalg.inv(H + (1e-7 * H.diagonal().max() + 1e-100) * np.eye(len(free)))
    totals = inverse.sum(axis=1)
    inverse -= np.outer(totals, totals / totals.sum())  # Keep to directions that sum to 0.

    moving = np.ones(len(free), dtype=bool)
    for _ in range(len(free) - 1):
        d = inverse @ gradient
        d = (d - d[moving].mean()) * moving  # Rounding must not leak out of the constraints.
        Hd = H @ d
        slope, curvature = gradient @ d, d @ Hd
        if not slope > 0:
            break
        bound = np.where(d > 0, ceiling, floor)
        room = np.divide(bound - b, d, out=np.full(len(d), np.inf), where=d != 0)
        i = room.argmin()
        blocked = room[i] * curvature < slope
        t = room[i] if blocked else slope / curvature
        b += t * d
        gradient -= t * Hd
        if not blocked or inverse[i, i] <= 0:
            break
        b[i], moving[i] = bound[i], False
        inverse -= np.outer(inverse[i], inverse[i] / inverse[i, i])  # The inverse without row i.

    b = b.clip(floor, ceiling)
    subtract_rows(g, K, free, b - beta[free])
    beta[free] = b
