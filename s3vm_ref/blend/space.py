"""What blend reads of the distances between rows, in memory that grows only as their number does.

A small table gives all its distances. A large one gives each row's neighbours, and its distances to
a few hundred rows drawn at random, the landmarks, which stand for all rows in every mean.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, Rows
from ..base.progress import Progress, unreported
from ..kernels import default_width, default_width_of_rows, euclidean
from ..structure.linkage import prim
from ..structure.neighbours import (
    NEIGHBOURS,
    Edges,
    exact_neighbours,
    most_ties,
)
from .search import NeighbourSearch, approximate_neighbours

SMALL = 2000  # Up to this many rows nothing is approximated, and a run takes about a second.
FEWEST_LANDMARKS = 400  # A mean over them is off by a twentieth of its terms' deviation.


@dataclass(frozen=True)
class Space:
    """The first n of the m rows are the nodes of the graph.

    Any later row is a guest. It is no node, and takes its values from its nearest nodes, its hosts.
    """

    n: int
    distances: Callable[[Ints, Ints], Floats]  # between two sets of rows, given by their numbers
    landmarks: Ints
    width: float  # the mean distance between landmarks
    neighbours: Edges  # from each of the n rows to its nearest
    bridges: Callable[[], Edges]  # more edges, which connect the n rows across any gap
    hosts: Ints  # (m - n) x NEIGHBOURS: each guest's nearest rows of the graph
    to_hosts: Floats  # their distances


def space_of_distances(D: Floats, rng: np.random.Generator) -> Space:
    m = len(D)
    landmarks = _landmarks(m, rng)

    def distances(rows: Ints, columns: Ints) -> Floats:
        return np.asarray(D[np.ix_(rows, columns)])

    return Space(
        m,
        distances,
        landmarks,
        default_width(D),
        exact_neighbours(D, NEIGHBOURS, most_ties(m)),
        lambda: _chain(D, np.arange(m)),
        np.empty((0, NEIGHBOURS), dtype=np.int64),
        np.empty((0, NEIGHBOURS)),
    )


def space_of_rows(
    X: Rows, n: int, rng: np.random.Generator, progress: Progress = unreported
) -> Space:
    if X.shape[0] <= SMALL:
        return space_of_distances(euclidean(X, X), rng)
    landmarks = _landmarks(n, rng)
    width = default_width_of_rows(X[landmarks])
    if width < 1e-100:  # The search's squares would underflow. No kernel depends on the unit.
        X, width = X / width, 1.0
    ends, lengths = approximate_neighbours(X, NEIGHBOURS, n, rng, progress)

    def distances(rows: Ints, columns: Ints) -> Floats:
        return euclidean(X[rows], X[columns])

    def bridges() -> Edges:
        """From each row to its nearest landmark, and from those to each other."""
        to_landmarks = Edges.of_rows(*NeighbourSearch(X).nearest_others(np.arange(n), landmarks, 1))
        return Edges.of_all([to_landmarks, _chain(distances(landmarks, landmarks), landmarks)])

    neighbours = Edges.of_rows(ends[:n], lengths[:n])
    return Space(n, distances, landmarks, width, neighbours, bridges, ends[n:], lengths[n:])


def landmark_count(n: int) -> int:
    """All n rows of a small table. Past that the count falls gradually, so that no time jumps."""
    return min(n, max(FEWEST_LANDMARKS, SMALL**2 // n))


def _landmarks(n: int, rng: np.random.Generator) -> Ints:
    return np.sort(rng.permutation(n)[: landmark_count(n)])


def _chain(D: Floats, rows: Ints) -> Edges:
    """A chain through these rows, which has the same gaps as all their distances D.

    It follows the order of Prim's algorithm, and a link is as long as the edge that brought in its
    later row. The longest link between two rows is then the height at which single linkage joins
    them; see linkage.py.
    """
    visits, lengths = prim(D, unreported)
    return Edges(rows[visits[:-1]], rows[visits[1:]], lengths)
