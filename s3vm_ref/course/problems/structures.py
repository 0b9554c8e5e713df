"""Problems on clusters, graphs and trees."""

from itertools import accumulate
from random import Random

import numpy as np

from ...base.arrays import Floats, Ints
from ...textbook.kernels import distances
from ...textbook.kmeans import kmeans
from ...textbook.linkage import single_linkage
from ...textbook.paths import path_lengths
from ...textbook.propagation import harmonic
from ..small_inputs import graph, on_a_line
from .wording import HandProblem, in_words

POSITIVE_THEN_NEGATIVE = np.array([1, -1])


def clusters(random: Random) -> HandProblem | None:
    """Run 2-means on six rows of a line."""
    places = sorted(random.sample(range(25), 6))
    X, start = on_a_line(*places), on_a_line(*sorted(random.sample(places, 2)))
    first, last = distances(X, start).argmin(axis=1), kmeans(X, start)
    if np.array_equal(first, last):  # No row would ever move.
        return None
    # Every round splits the line in two. No row may be midway between the two centres.
    borders = [start.mean(), *((X[:i].mean() + X[i:].mean()) / 2 for i in range(1, len(X)))]
    if np.isclose(X, borders).any():
        return None
    centres = np.array([X[last == cluster].mean() for cluster in (0, 1)])
    return HandProblem(
        f"Run Lloyd's algorithm on a line, with rows at {in_words(places)}. Start from centres at "
        f"{in_words(start[:, 0])}.",
        {
            "Where are the centres after the first round?": [X[first == i].mean() for i in (0, 1)],
            "Where are they at the end?": centres,
            "What is the spread E then?": np.sum((X[:, 0] - centres[last]) ** 2),
        },
    )


def propagation(random: Random) -> HandProblem:
    """Solve equation 1 for the two unlabeled rows of a graph of four."""
    # A path from one label to the other, and one more edge, which closes a triangle.
    pairs = [(0, 2), (2, 3), (1, 3), random.choice([(0, 3), (1, 2)])]
    edges = {pair: float(random.randint(1, 6)) for pair in pairs}
    W = graph(4, edges)
    F_u = harmonic(W, np.eye(2))
    return HandProblem(
        "Row 0 is labeled with the first class, and row 1 with the second. Rows 2 and 3 are "
        "unlabeled. The graph has only these edges.",
        {
            "What are the degrees of rows 2 and 3?": W[2:].sum(axis=1),
            "What are row 2's harmonic scores?": F_u[0],
            "What are row 3's?": F_u[1],
        },
        {"Edge": [f"{i} to {j}" for i, j in edges], "Weight": list(edges.values())},
    )


def random_line(random: Random, m: int) -> Floats:
    """Rows on a line, the two ends first. No two hops are equal, so no merges are tied."""
    places = list(accumulate(random.sample(range(1, 10), m - 1), initial=0))
    return on_a_line(places[0], places[-1], *places[1:-1])


def tree_t(X: Floats, y: Ints) -> Ints:
    """t = n - p in the dendrogram of X, for each unlabeled row."""
    p, n = path_lengths(single_linkage(distances(X, X)), y)
    return np.asarray(n - p)[len(y) :]


def tree(random: Random) -> HandProblem:
    """Build the dendrogram of seven rows on a line, and read off its paths."""
    X = random_line(random, m=7)
    merges = single_linkage(distances(X, X))
    p, n = path_lengths(merges, POSITIVE_THEN_NEGATIVE)
    return HandProblem(
        f"On a line there is a positive at 0, a negative at {X[1, 0]:g}, and unlabeled rows at "
        f"{in_words(X[2:, 0])}. Draw the dendrogram of single linkage.",
        {
            "What are the heights of the merges, in order?": [merge[2] for merge in merges],
            "What is p for each unlabeled row?": p[2:],
            "What is n?": n[2:],
            "What is t?": (n - p)[2:],
        },
    )
