"""Each row's nearest rows, as the edges of a graph."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, blocks

NEIGHBOURS = 10  # of each row, in a graph
SAME = 1e-6  # Distances that differ by a smaller share are tied, whatever rounding says.


@dataclass(frozen=True)
class Edges:
    """Edge number e leads from the row start[e] to the row end[e]."""

    start: Ints
    end: Ints
    length: Floats

    @classmethod
    def of_rows(cls, ends: Ints, lengths: Floats) -> "Edges":
        """From each row i to all of ends[i]."""
        return cls(np.repeat(np.arange(len(ends)), ends.shape[1]), ends.ravel(), lengths.ravel())

    @classmethod
    def of_all(cls, parts: Sequence["Edges"]) -> "Edges":
        return cls(
            np.concatenate([part.start for part in parts]),
            np.concatenate([part.end for part in parts]),
            np.concatenate([part.length for part in parts]),
        )


def exact_neighbours(D: Floats, k: int, ties: int) -> Edges:
    """From each row to every other that is as near as its k-th, so that no order breaks a tie.

    To bound the memory, only the first `ties` of the rows at that very distance are kept.
    """
    k, parts = min(k, len(D) - 1), []
    for rows in blocks(*D.shape):
        reach = np.partition(D[rows], k, axis=1)[:, [k]]  # Place 0 is the row itself.
        near = D[rows] <= reach * (1 + SAME)
        if ties < len(D):
            tied = near & (D[rows] >= reach)
            near &= ~tied | (tied.cumsum(axis=1) <= ties)  # The sum numbers a row's ties.
        np.fill_diagonal(near[:, rows], False)
        start, end = np.nonzero(near)
        parts.append(Edges(rows.start + start, end, D[rows][near]))
    return Edges.of_all(parts)


def reaches(edges: Edges, n: int) -> Floats:
    """The reach of each of n rows: the distance to its last neighbour."""
    reach = np.zeros(n)
    np.maximum.at(reach, edges.start, edges.length)
    return reach


def edge_weights(lengths: Floats, reach: Floats, delta: float) -> Floats:
    """A Gaussian whose width is half the reach of the edge's start. Delta is the mean distance."""
    reach = reach.clip(min=SAME * delta)  # The neighbours of a row may all be its copies.
    return np.exp(-4 * (lengths / reach) ** 2)
