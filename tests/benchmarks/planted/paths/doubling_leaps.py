"""Path lengths by pointer jumping: every node leaps twice as far in each round."""

import numpy as np

BUGS = [
    "rounds rounded down",
    "rounds sized for a balanced tree",
    "ties by exact equality",
    "ties by an absolute tolerance",
    "heights in single precision",
    "tied runs cut at tile edges",
    "labeled rows skipped",
    "marks scattered with plain stores",
]
TILE = 128


def shared_steps(heights, bug=None):
    """Return each sorted height's step, tied heights sharing the last of theirs."""
    if bug == "heights in single precision":
        heights = heights.astype(np.float32)
    slack = {"ties by exact equality": 0, "ties by an absolute tolerance": 1e-9}
    ends = np.append(np.diff(heights) > slack.get(bug, 1e-9 * heights[1:]), True)
    if bug == "tied runs cut at tile edges":
        ends[TILE - 1 :: TILE] = True
    last = np.flatnonzero(ends)
    return last[np.searchsorted(last, np.arange(len(heights)))] + 1


def _first_holder(parent, leaves, rounds, bug):
    """Return for every node the first node, at it or above, that holds one of `leaves`."""
    holds = np.zeros(len(parent), bool)
    holds[leaves] = True
    jump = parent
    for _ in range(rounds):
        if bug == "marks scattered with plain stores":
            holds[jump] |= holds
        else:
            holds[jump[holds]] = True
        jump = jump[jump]
    jump = np.where(holds, np.arange(len(parent)), parent)
    for _ in range(rounds):
        jump = jump[jump]
    return jump


def pointer_jumping(Z, y, bug=None):
    Z, y = np.asarray(Z, float), np.asarray(y)
    m = len(Z) + 1
    parent = np.arange(2 * m - 1)
    parent[Z[:, :2].astype(int)] = np.arange(m, 2 * m - 1)[:, None]
    step = np.r_[np.zeros(m, int), shared_steps(Z[:, 2], bug)]
    rounds = m.bit_length() - (bug == "rounds rounded down")
    if bug == "rounds sized for a balanced tree":
        rounds = min(rounds, 8)
    p, n = (
        step[_first_holder(parent, np.flatnonzero(y == sign), rounds, bug)[:m]] for sign in (1, -1)
    )
    if bug == "labeled rows skipped":
        p[: len(y)] = n[: len(y)] = 0
    return p, n


PROGRAMS = [("matrix", pointer_jumping, BUGS)]
