"""The inputs of `linkage`. Those of `paths` and `s3vm-us` start from the same rows."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from ....base.arrays import Floats
from ...engine.cases import LARGE, SMALL, Case, Kind, pick
from ...engine.samples import Builder, Sample, blobs, kind, shuffled, usual_kinds
from ...engine.tiny import tiny_problem


def tiny_linkage(rng: Generator, m: int, extreme: bool) -> Case:
    return {"X": tiny_problem(rng, m, extreme)[0]}


def linkage_on(rng: Generator, sample: Sample) -> Case:
    return {"X": sample.X}


def widening_hops(rng: Generator, m: int) -> Floats:
    """Each merge adds one row, so the tree is as deep as it can be."""
    return np.sort(rng.uniform(1, 3, m - 1))


def _nearly_tied(rng: Generator, m: int) -> Floats:
    """Hops that are equal or differ from 1e-8 up: more than a tie, and too little for float32."""
    return np.asarray(1 + 1e-8 * rng.integers(pick(rng, 6, m), size=m - 1))


def _line(hops: Callable[[Generator, int], Floats], rng: Generator, m: int) -> Sample:
    x = np.append(0, np.cumsum(hops(rng, m)))
    return shuffled(rng, np.c_[x], (x > np.median(x)).astype(np.int64))


def _islands(rng: Generator, m: int) -> Sample:
    """Groups with none of their rows' near neighbours in another."""
    # Their centres are about 40 apart, and each has a spread of 1.
    return blobs(rng, m, c=pick(rng, 3, 4, m // 6), apart=40)


def tree_kinds(builder: Builder) -> list[Kind]:
    nearly_tied = partial(_line, _nearly_tied)
    return [
        *usual_kinds(builder, offset=1e8),  # Uncentred dot products keep no digit of a hop.
        kind("large", "islands", LARGE, _islands, builder),
        kind("hard", "a chain", LARGE, partial(_line, widening_hops), builder),
        kind("hard", "nearly tied", SMALL, nearly_tied, builder, needs_double=True),
    ]
