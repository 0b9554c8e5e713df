"""The first ancestor that holds each class, by pointer jumping."""

import numpy as np

BUGS = (
    "absolute_tie_tolerance",
    "exact_ties_only",
    "ties_end_with_block",
    "eight_jumps",
    "byte_counts",
    "half_precision_steps",
)


def merge_steps(heights, bug):
    slack = {"absolute_tie_tolerance": 1e-9, "exact_ties_only": 0}.get(bug, 1e-9 * heights[1:])
    last = np.r_[np.diff(heights) > slack, True]
    if bug == "ties_end_with_block":
        last[511::512] = True
    ends = np.flatnonzero(last)
    steps = ends[np.searchsorted(ends, np.arange(len(heights)))] + 1
    return steps.astype(np.float16) if bug == "half_precision_steps" else steps


def paths(Z, y, bug=None):
    m, children = len(Z) + 1, Z[:, :2].astype(int)
    nodes = np.arange(2 * m - 1)
    steps, parent = np.r_[np.zeros(m, int), merge_steps(Z[:, 2], bug).astype(int)], nodes.copy()
    parent[children] = nodes[m:, None]
    counts = np.zeros((2 * m - 1, 2), np.uint8 if bug == "byte_counts" else int)
    counts[: len(y)] = np.c_[y > 0, y < 0]
    for node, (a, b) in enumerate(children, m):
        counts[node] = counts[a] + counts[b]
    found = []
    for held in counts.T:
        target = np.where(held > 0, nodes, parent)
        for _ in range(8 if bug == "eight_jumps" else m.bit_length()):
            target = target[target]
        found.append(steps[target[:m]])
    return tuple(found)


PROGRAMS = [("matrix", paths, BUGS)]
