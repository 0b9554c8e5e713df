"""Single linkage (chapter 6).

D_ij is the distance between rows i and j, of m. Start with a cluster for each row, and merge the
two closest clusters until one is left. The distance between two clusters is the least D_ij with i
in one and j in the other, and is called the height of their merge. Break ties as you like.

Each cluster is a node of a tree. The rows are nodes 0 to m - 1, the first merge makes node m, the
second node m + 1, and so on.
"""

import numpy as np

# The two nodes that are joined, the height, and the number of rows under the new node.
Merge = tuple[int, int, float, int]


def single_linkage(D: np.ndarray) -> list[Merge]:
    """The m - 1 merges, in order. Rows at 0, 1 and 5 give [(0, 1, 1.0, 2), (3, 2, 4.0, 3)]."""
    raise NotImplementedError("write single_linkage")
