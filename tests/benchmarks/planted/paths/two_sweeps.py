"""Path lengths in one sweep up the tree and one down."""

import numpy as np

from .. import blocks
from ..switching import switched


def two_sweeps(Z, y):
    return blocks.paths(Z, y)


def ties_by_numpy_isclose(Z, y):
    return blocks.paths(Z, y, blocks.merge_steps(Z[:, 2], rtol=1e-5, atol=1e-8))


def ties_reach_one_merge_ahead(Z, y):
    steps = np.arange(1, len(Z) + 1)
    tied = np.diff(Z[:, 2]) <= 1e-9 * Z[1:, 2]
    steps[:-1][tied] = steps[1:][tied]
    return blocks.paths(Z, y, steps)


def labeled_rows_in_one_word(Z, y):
    """Only the labeled rows that fit a 64-bit mask are targets."""
    return blocks.paths(Z, y[:64])


PROGRAMS = [
    (
        "matrix",
        *switched(
            two_sweeps,
            [ties_by_numpy_isclose, ties_reach_one_merge_ahead, labeled_rows_in_one_word],
        ),
    )
]
