"""Short ways to write down the inputs of examples and problems."""

from typing import Any

import numpy as np

from ..base.arrays import Floats
from ..textbook.kernels import distances


def floats(*values: Any) -> Floats:
    return np.array(values, dtype=np.float64)


def on_a_line(*places: float) -> Floats:
    """Rows with one feature each."""
    return floats(*places)[:, np.newaxis]


def distances_on_a_line(*places: float) -> Floats:
    return distances(on_a_line(*places), on_a_line(*places))


def graph(m: int, edges: dict[tuple[int, int], float]) -> Floats:
    """The weights W between m rows, from the weight of each edge."""
    W = np.zeros((m, m))
    for (i, j), weight in edges.items():
        W[i, j] = W[j, i] = weight
    return W


def leaning(*tenths: int) -> Floats:
    """A graph in which each unlabeled row has edges only to the two labeled rows.

    Row 0 is positive and row 1 negative. Each further row's weight to row 0 is the given number of
    tenths, and the rest of 1 goes to row 1. So label propagation gives it that score for +1.
    """
    edges: dict[tuple[int, int], float] = {}
    for row, weight in enumerate(tenths, start=2):
        edges |= {(0, row): weight / 10, (1, row): (10 - weight) / 10}
    return graph(2 + len(tenths), edges)
