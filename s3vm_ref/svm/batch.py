"""Many pair steps for the price of a few: choose the pairs at once, and update g once."""

import numpy as np

from ..base.arrays import Floats

PAIRS = 32
FEWEST_PAIRS = 8  # Fewer are cheaper one at a time.


def batch_step(
    K: Floats, beta: Floats, g: Floats, low: Floats, high: Floats, tolerance: float
) -> bool:
    """Improve beta and g in place. False once the pairs get in each other's way, or run out."""
    # Pair the steepest rows that can rise with the steepest that can fall.
    rising, falling = np.where(beta < high, -g, np.inf), np.where(beta > low, g, np.inf)
    i, j = (np.argpartition(keys, PAIRS)[:PAIRS] for keys in (rising, falling))
    i, j = i[rising[i].argsort()], j[falling[j].argsort()]
    slope = -rising[i] - falling[j]
    violating = slope > tolerance
    if np.count_nonzero(violating) < FEWEST_PAIRS:
        return False
    i, j, slope = i[violating], j[violating], slope[violating]

    # A step t of pair a lowers g by t (K[i_a] - K[j_a]), so pair b's slope by t overlap[a, b].
    rows = K[np.append(i, j)]
    effect = rows[:, i] - rows[:, j]
    overlap = effect[: len(i)] - effect[len(i) :]
    curvature = np.maximum(overlap.diagonal(), 1e-200)  # Duplicate rows have none.
    room_i, room_j = high[i] - beta[i], beta[j] - low[j]
    room, t = np.minimum(room_i, room_j), np.zeros(len(i))
    for a, (own, bend, most) in enumerate(zip(slope.tolist(), curvature.tolist(), room.tolist())):
        t[a] = min(max(0, (own - float(overlap[a].dot(t))) / bend), most)

    beta[i] = np.where(t == room_i, high[i], beta[i] + t)
    beta[j] = np.where(t == room_j, low[j], beta[j] - t)
    g -= np.append(t, -t) @ rows
    alone = np.minimum(room, slope / curvature)
    return bool(2 * np.count_nonzero(2 * t >= alone) >= PAIRS)
