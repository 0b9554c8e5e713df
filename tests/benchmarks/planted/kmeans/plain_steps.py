"""Lloyd's steps, with ways to stop too soon."""

import numpy as np
from scipy.spatial.distance import cdist

from .. import blocks
from ..switching import switched


def lloyd(X, centres):
    return blocks.lloyd(X, centres)


def twenty_steps_at_most(X, centres):
    return blocks.lloyd(X, centres, max_steps=20)


def stops_when_sizes_repeat(X, centres):
    sizes = None
    while True:
        clusters = cdist(X, centres).argmin(axis=1)
        if np.array_equal(np.bincount(clusters), sizes):
            return clusters
        sizes, centres = np.bincount(clusters), blocks.means(X, clusters)[0]


def stops_on_small_absolute_shift(X, centres):
    while True:
        clusters = cdist(X, centres).argmin(axis=1)
        moved, used = blocks.means(X, clusters)
        if ((moved - centres[used]) ** 2).sum() < 1e-4:
            return clusters
        centres = moved


PROGRAMS = [
    (
        "matrix",
        *switched(
            lloyd, [twenty_steps_at_most, stops_when_sizes_repeat, stops_on_small_absolute_shift]
        ),
    )
]
