"""Many of SMO's pair steps for the price of a few. The letters are those of smo.py.

A pair step spends its time on whole arrays: to choose the pair, and to update g. A batch chooses
all its pairs at once, steps them one after the other, and updates g once.
"""

import numpy as np

from ..base.arrays import Floats, Ints

PAIRS = 32  # in a batch. On the benchmark sets, up to three times as many are no faster.
FEWEST_PAIRS = 8  # Fewer are cheaper one at a time.
NO_CURVATURE = 1e-200  # stands for the 0 of two equal rows, so that we can divide by it


def batch_step(
    K: Floats, beta: Floats, g: Floats, low: Floats, high: Floats, tolerance: float
) -> bool:
    """Improve beta and g in place. False once the pairs get in each other's way, or run out."""
    # Pair the greatest g that can rise with the least that can fall, and so on inwards.
    rising, falling = np.where(beta < high, -g, np.inf), np.where(beta > low, g, np.inf)
    i, j = least_first(rising, PAIRS), least_first(falling, PAIRS)
    slope = -rising[i] - falling[j]
    violating = slope > tolerance
    if np.count_nonzero(violating) < FEWEST_PAIRS:
        return False
    i, j, slope = i[violating], j[violating], slope[violating]

    # A step t of pair a lowers g by t (K[i_a] - K[j_a]), so pair b's slope by t overlap[a, b].
    rows = K[np.concatenate([i, j])]
    effect = rows[:, i] - rows[:, j]
    overlap = effect[: len(i)] - effect[len(i) :]
    curvature = np.maximum(overlap.diagonal(), NO_CURVATURE)  # twice that of smo.py
    room_i, room_j = high[i] - beta[i], beta[j] - low[j]
    room = np.minimum(room_i, room_j)
    t = steps_in_turn(slope, curvature, overlap, room)

    beta[i] = np.where(t == room_i, high[i], beta[i] + t)
    beta[j] = np.where(t == room_j, low[j], beta[j] - t)
    g -= np.concatenate([t, -t]) @ rows
    # Batches pay while half of a full one goes at least half as far as each pair would alone.
    t_alone = np.minimum(room, slope / curvature)
    return bool(np.count_nonzero(t >= t_alone / 2) >= PAIRS / 2)


def least_first(values: Floats, count: int) -> Ints:
    """The positions of the `count` least values, in order, without sorting the others."""
    least = values.argpartition(count)[:count]
    return least[values[least].argsort()]


def steps_in_turn(slope: Floats, curvature: Floats, overlap: Floats, room: Floats) -> Floats:
    """Each pair's best step from 0 to its room, once the pairs before it have taken theirs."""
    t = np.zeros(len(slope))
    # Single numbers are read faster from lists than from arrays.
    slopes, curvatures, rooms = slope.tolist(), curvature.tolist(), room.tolist()
    for a, overlap_of_a in enumerate(overlap):
        best = (slopes[a] - float(overlap_of_a.dot(t))) / curvatures[a]
        if best >= rooms[a]:
            t[a] = rooms[a]
        elif best > 0:
            t[a] = best
    return t
