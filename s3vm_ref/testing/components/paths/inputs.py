"""The inputs of `paths`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from ....base.arrays import Floats, Ints
from ....kernels import distances
from ....structure import single_linkage
from ...engine.cases import HUGE, UP_TO_5000, Case, Kind, pick
from ...engine.matrices import distance_matrix
from ...engine.samples import Sample, kind
from ...engine.tiny import tiny_problem
from ..linkage.inputs import tree_kinds, widening_hops
from ..linkage.leaves import Leaves, merges


def tiny_paths(rng: Generator, m: int, extreme: bool) -> Case:
    X, y = tiny_problem(rng, m, extreme)
    return {"Z": single_linkage(distances(X)).to_scipy(), "y": y}


def some_signs(rng: Generator, sample: Sample) -> Ints:
    m = len(sample.X)
    return sample.signs(min(m - 1, pick(rng, 2, 4, 10, 2 + m // 8, 2 + m // 3)))


def paths_on(rng: Generator, sample: Sample) -> Case:
    tree = Leaves.of_distances(distance_matrix(sample.X))
    return {"Z": merges(tree), "y": some_signs(rng, sample)}


def full_bytes(rng: Generator, m: int) -> Sample:
    """256 labeled rows of each class join first, so a count of one byte is 0 when others come."""
    labeled = np.append(rng.random(256), 100 + rng.random(256))
    # The others lie in 3 to 41 and 60 to 98: between the classes, and at least 2 from either.
    others = rng.choice([3, 60], m - 512) + rng.uniform(0, 38, m - 512)
    return Sample(np.c_[np.append(labeled, others)], np.repeat([0, 1], 256))


def _long_paths(heights: Callable[[Generator, int], Floats], rng: Generator, m: int) -> Case:
    y = np.append([1, -1], rng.choice([-1, 1], pick(rng, 0, 8, m // 3)))
    return {"Z": merges(Leaves(rng.permutation(m), heights(rng, m))), "y": y}


def _random_heights(rng: Generator, m: int) -> Floats:
    return rng.random(m - 1)


def _four_heights(rng: Generator, m: int) -> Floats:
    """Each run of tied merges is a quarter of them all, so it crosses the ends of blocks."""
    return rng.integers(4, size=m - 1) / 2


PATHS_KINDS = [
    kind("large", "256 labels a class", (600,), full_bytes, paths_on),
    # These need all the distances to make a tree, which is slow beyond 1,300 rows.
    *(replace(one, sizes=[m for m in one.sizes if m <= 1300]) for one in tree_kinds(paths_on)),
    # A tree of more rows is made without their distances.
    Kind("large", "many rows", HUGE, partial(_long_paths, _random_heights)),
    Kind("hard", "a long chain", UP_TO_5000, partial(_long_paths, widening_hops)),
    Kind("hard", "long ties", UP_TO_5000, partial(_long_paths, _four_heights)),
]
