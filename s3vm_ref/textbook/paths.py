"""The paths of S3VM-us: climb from a leaf to the first node with a labeled row of a class under it.

The paper does not define a path's length. What reproduces its tables is not a count of edges, but
the step at which the last node was made: 1 for the first merge, and so on. For the points 0 (+),
7 (-), 1 and 3, the merges add 1, then 3, then 7 to the point 0, so the point 3 has p = 2 and n = 3.
"""

import math

import numpy as np

from .linkage import Merge


def path_lengths(merges: list[Merge], y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each of the m rows: p, its path's length to a labeled positive, and n, to a negative."""
    m = len(merges) + 1
    # First note each node's parent, the rows under it, and its step. A leaf is at step 0.
    parent = {}
    rows_under = {leaf: {leaf} for leaf in range(m)}
    for node, (left, right, _, _) in enumerate(merges, start=m):
        parent[left] = parent[right] = node
        rows_under[node] = rows_under[left] | rows_under[right]
    step = [0] * m + merge_steps(merges)

    def length(leaf: int, targets: set[int]) -> int:
        """Climb from the leaf until one of the target rows is under us."""
        node = leaf
        while targets.isdisjoint(rows_under[node]):
            node = parent[node]
        return step[node]

    positives = {i for i, label in enumerate(y) if label > 0}
    negatives = {i for i, label in enumerate(y) if label < 0}
    p = np.array([length(leaf, positives) for leaf in range(m)])
    n = np.array([length(leaf, negatives) for leaf in range(m)])
    return p, n


def merge_steps(merges: list[Merge]) -> list[int]:
    """1, 2, 3 and so on. Equal heights could merge in any order, so all get their highest step."""
    heights = [height for _, _, height, _ in merges]
    steps = list(range(1, len(merges) + 1))
    # Go backwards, so that the last step of a run of equal heights is handed down the whole run.
    for i in reversed(range(len(merges) - 1)):
        if math.isclose(heights[i], heights[i + 1]):
            steps[i] = steps[i + 1]
    return steps
