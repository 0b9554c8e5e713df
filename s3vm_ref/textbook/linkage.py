"""Single linkage (section 4.2): start with a cluster for each row, and merge the closest two.

Two clusters are as close as their closest rows. The m - 1 merges build a tree, the dendrogram.
Its leaves are the rows, nodes 0 to m - 1, and the merges make nodes m, m + 1 and so on.
"""

import numpy as np

# The two nodes that are joined, the distance or "height" between them, and their number of rows.
Merge = tuple[int, int, float, int]


def single_linkage(D: np.ndarray) -> list[Merge]:
    """The merges in order, from the m x m distances D."""
    m = len(D)
    # Each of the current clusters has an index. between[a, b] is the distance between clusters a
    # and b, node[a] is cluster a's node in the tree, and size[a] is its number of rows.
    # An infinite distance marks a pair that must never be chosen, such as a cluster and itself.
    between = D + np.diag(np.full(m, np.inf))
    node, size = list(range(m)), [1] * m
    merges = []
    for new_node in range(m, 2 * m - 1):
        a, b = np.unravel_index(between.argmin(), between.shape)  # the closest two
        merges.append((node[a], node[b], between[a, b], size[a] + size[b]))
        # The union takes over index a, and is as close to any other cluster as its closer half was.
        node[a], size[a] = new_node, size[a] + size[b]
        between[a, :] = between[:, a] = np.minimum(between[a], between[b])
        between[a, a] = np.inf
        # Index b falls out of use.
        between[b, :] = between[:, b] = np.inf
    return merges
