"""Path lengths by pointer jumping: every node finds its first ancestor that holds a class."""

import numpy as np

BUGS = [
    "only equal heights tie",
    "absolute tolerance for ties",
    "single-precision heights",
    "ties share the first step",
    "label counts in one byte",
    "labels in a 64-bit mask",
    "steps in one byte",
    "fixed number of jumps",
]


def merge_steps(heights, bug):
    if bug == "single-precision heights":
        heights = heights.astype(np.float32)
    slack = 0 if bug == "only equal heights tie" else 1e-9 * heights[1:]
    if bug == "absolute tolerance for ties":
        slack = slack + 1e-8
    rises = np.diff(heights) > slack
    run = np.r_[0, np.cumsum(rises)]
    if bug == "ties share the first step":
        return np.searchsorted(run, run) + 1
    steps = np.searchsorted(run, run, side="right")
    return steps.astype(np.uint8) if bug == "steps in one byte" else steps


def holders(children, members, bug):
    """Tell for each node whether any of the `members` lies under it."""
    if bug == "labels in a 64-bit mask":
        members = members[members < 64]
    counts = np.bincount(members, minlength=len(children) + 1).tolist()
    for a, b in children.tolist():
        counts.append(counts[a] + counts[b])
    counts = np.array(counts)
    return (counts.astype(np.int8) if bug == "label counts in one byte" else counts) > 0


def paths(Z, y, bug=None):
    Z, y = np.asarray(Z, dtype=float), np.asarray(y)
    m, children = len(Z) + 1, Z[:, :2].astype(int)
    nodes = np.arange(2 * m - 1)
    parent = nodes.copy()
    parent[children] = nodes[m:, None]
    steps = np.r_[np.zeros(m, int), merge_steps(Z[:, 2], bug)]
    lengths = []
    for label in (1, -1):
        target = np.where(holders(children, np.flatnonzero(y == label), bug), nodes, parent)
        for _ in range(8 if bug == "fixed number of jumps" else m.bit_length()):
            target = target[target]
        lengths.append(steps[target[:m]])
    return tuple(lengths)


PROGRAMS = [("matrix", paths, BUGS)]
