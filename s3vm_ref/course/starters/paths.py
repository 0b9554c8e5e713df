"""Paths in the tree (chapter 6).

The m rows are nodes 0 to m - 1, and the merges make nodes m, m + 1 and so on. The first rows have
the labels y, each -1 or +1.

A row's own node is at step 0, and the merges are at steps 1 to m - 1, except that merges of equal
height all take the step of the last of them. Climb from row i towards the root:

    p_i = the step of the first node that has a labeled positive under it (0 if row i is one)
    n_i = the same for a labeled negative
"""

import numpy as np

# The two nodes that are joined, the height, and the number of rows under the new node. The grader
# sends the merges as the rows of an array of floats, so take int() of a node to index with it.
Merge = tuple[int, int, float, int]


def path_lengths(merges: list[Merge], y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """p and n, each for all m rows."""
    raise NotImplementedError("write path_lengths")


def merge_steps(merges: list[Merge]) -> list[int]:
    """The step of each merge: heights 1, 2, 2, 5 give 1, 3, 3, 4. Compare them by math.isclose."""
    raise NotImplementedError("write merge_steps")
