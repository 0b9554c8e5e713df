"""Single linkage as section 4.2 tells it, in O(m^3). The fast form is tested against this one."""

import numpy as np
from numpy.typing import ArrayLike

from ..validation import as_symmetric
from .dendrogram import Dendrogram


def naive_single_linkage(D: ArrayLike) -> Dendrogram:
    """Start with a cluster for each row, and keep merging the two closest clusters."""
    between = as_symmetric("D", D).copy()  # the distances between the current clusters
    np.fill_diagonal(between, np.inf)
    m = len(between)
    nodes = list(range(m))
    children, heights = [], []
    for node in range(m, 2 * m - 1):
        a, b = np.unravel_index(between.argmin(), between.shape)
        children.append((nodes[a], nodes[b]))
        heights.append(between[a, b])
        # The union takes a's place, and is as close to any cluster as its closer half was.
        nodes[a] = node
        between[a, :] = between[:, a] = np.minimum(between[a], between[b])
        between[a, a] = between[b, :] = between[:, b] = np.inf
    return Dendrogram(np.array(children, dtype=np.int64).reshape(-1, 2), np.array(heights))
