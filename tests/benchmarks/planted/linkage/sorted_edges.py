"""Single linkage from the sorted edges of Prim's tree."""

import numpy as np

from .. import blocks
from ..switching import switched


def prim_and_union_find(D):
    return blocks.single_linkage(D)


def edges_sorted_in_half_precision(D):
    """Sorts by a half-precision key, as for a short radix sort."""
    scale = D.max() or 1.0
    return blocks.dendrogram(sorted(blocks.prim(D), key=lambda edge: np.float16(edge[0] / scale)))


def sizes_in_one_byte(D):
    Z = blocks.single_linkage(D)
    Z[:, 3] = Z[:, 3].astype(int).astype(np.uint8)
    return Z


PROGRAMS = [
    ("matrix", *switched(prim_and_union_find, [edges_sorted_in_half_precision, sizes_in_one_byte]))
]
