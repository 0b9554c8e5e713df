"""How wide a gap lies between a row and the labels of a class."""

import numpy as np

from ..base.arrays import Floats, Ints
from .dendrogram import Dendrogram


def gaps(tree: Dendrogram, y: Ints) -> Floats:
    """u x c: the height at which each unlabeled row first shares a cluster with each class.

    In single linkage, that is the longest hop on the best path to one of the class's labeled rows.
    """
    l, m = len(y), tree.m
    holds = np.zeros((2 * m - 1, y.max() + 1), dtype=bool)
    holds[np.arange(l), y] = True
    for node, (a, b) in enumerate(tree.children.tolist(), m):
        holds[node] = holds[a] | holds[b]
    # From the root down, a cluster without a class takes its parent's height for it.
    height = np.where(holds, np.append(np.zeros(m), tree.heights)[:, None], np.inf)
    for node, (a, b) in reversed(list(enumerate(tree.children.tolist(), m))):
        np.minimum(height[a], height[node], out=height[a])
        np.minimum(height[b], height[node], out=height[b])
    return height[l:m]
