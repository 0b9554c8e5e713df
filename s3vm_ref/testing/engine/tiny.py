"""Tiny cases: a few rows of whole numbers, rich in ties and duplicates.

A function that takes `choose` leaves its choices to the caller, which passes it the options. The
checks choose with a seeded generator, and strategies.py lets Hypothesis choose.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator

from ...base.arrays import Floats, Ints
from ...kernels import distances, gaussian_kernel, mean_distance
from .cases import Case, one_in, pick
from .matrices import near_origin

Choose: TypeAlias = Callable[..., Any]

FEWEST_ROWS, MOST_ROWS = 3, 18
MOST_LABELED, MOST_UNLABELED = 6, 12  # With 12, a judge can still try every labeling.
# The greatest coordinate in each shape. A small grid is full of ties and duplicates, a chain lies
# on a line, blobs are far apart, and a scatter has few ties.
SHAPES = {"grid": 3, "chain": 24, "blobs": 2, "scatter": 40}
BLOB_CORNERS = (0, 10, 25)
COSTS = (1.0, 0.1, 10.0, 0.01, 100.0)


def tiny_problem(rng: Generator, m: int, extreme: bool = False) -> tuple[Floats, Ints]:
    """m rows, and labels of -1 and +1 for the first few."""
    shape = pick(rng, *SHAPES)
    d = 1 if shape == "chain" else pick(rng, 1, 2, 3)
    X = rng.integers(SHAPES[shape] + 1, size=(m, d))
    if shape == "blobs":
        X += rng.choice(BLOB_CORNERS, (m, 1))
    l = rng.integers(max(2, m - MOST_UNLABELED), min(MOST_LABELED, m - 1) + 1)
    # Labels beyond one for each class come from both classes, or from just one, for imbalance.
    further = rng.choice(pick(rng, [1, -1], [1], [-1]), l - 2)
    return X * scale(rng, extreme, 20, 40), np.append(rng.permutation([1, -1]), further)


def scale(rng: Generator, extreme: bool, *exponents: int) -> float:
    """1, or for extreme scales perhaps 2 to the power of plus or minus one of the exponents."""
    if not extreme or one_in(3, rng):
        return 1.0
    return float(2.0 ** (pick(rng, 1, -1) * pick(rng, *exponents)))


def tiny_kernel(choose: Choose, X: Floats, scale: float = 1.0) -> tuple[Case, float]:
    """X with a kernel, and the number to divide the costs by so that `scale` changes no score."""
    relative_width = choose("linear", 1, 0.25, 4)
    if relative_width == "linear":
        return {"X": near_origin(X) * scale, "kernel": "linear", "width": 1.0}, scale**2
    width = relative_width * (mean_distance(distances(X)) or 1.0)
    return {"X": X * scale, "kernel": "gaussian", "width": width * scale}, 1.0


def tiny_graph(choose: Choose, X: Floats, connected: bool = False) -> Case:
    """X with a width; and weights W, which are those Gaussian ones or are cut off at a radius."""
    D = distances(X)
    radius = np.inf if connected else (mean_distance(D) or 1) * choose(np.inf, 1, 0.5)
    width = float(D.max() * choose(1, 0.5) or 1)
    W = gaussian_kernel(D, width)
    if radius < np.inf and choose(False, True):
        W = np.ones_like(W)  # Equal weights give tied confidences.
    W[radius < D] = 0
    np.fill_diagonal(W, choose(0, 1))
    return {"X": X, "width": width, "W": W}


def tiny_share(choose: Choose, count: int) -> float:
    """A value of epsilon or eta, 0 to 1. Many put `share * count` exactly on a whole number."""
    usual = (0.1, 0.25, 0.5, 0.2, 0.3, 0.125, 0.05, 0.75)
    # Only fractions that decimals can spell: 1/3 has no one right reading as a float.
    on_threshold = [k / count for k in range(1, count) if 10_000 * k % count == 0]
    options = choose(usual, (*on_threshold, 0.0, 0.4, 1.0))
    return float(choose(*options))
