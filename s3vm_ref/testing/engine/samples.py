"""Rows with classes, in the shapes that break fast programs. Every component's cases start here.

Here and in each component's inputs.py, the options of a `pick` or the ends of a range are there
for variety, and their exact values are arbitrary unless a comment gives the reason.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator

from ...base.arrays import Floats, Ints, renumbered
from ...base.bundled import read_bundled
from .cases import EVERY_SIZE, LARGE, MEDIUM, Case, Kind, pick
from .matrices import distance_matrix

REAL_SETS = {"house-votes": 435, "wdbc": 569, "diabetes": 768, "optdigits": 1143, "sat": 3041}
FEWEST_REAL_ROWS = 17  # The tiny cases cover the sizes below this.
MOST_FEATURES = 1100  # past a block of 1,024 columns


@dataclass(frozen=True)
class Sample:
    X: Floats
    classes: Ints  # of the first rows, or of all

    def labels(self, l: int) -> Ints:
        """The first l rows' classes, numbered from 0. If only some rows have one, l is ignored."""
        given = self.classes[:l] if len(self.classes) == len(self.X) else self.classes
        return renumbered(given)

    def signs(self, l: int) -> Ints:
        """The same as -1 for the classes 0, 2, 4 and so on, and +1 for the others."""
        return 2 * (self.labels(l) % 2) - 1

    @property
    def delta(self) -> float:
        """The mean distance between rows, estimated from at most 100 of them."""
        return float(distance_matrix(self.X[:: 1 + len(self.X) // 100]).mean()) or 1.0


Shape: TypeAlias = Callable[[Generator, int], Sample]
Builder: TypeAlias = Callable[[Generator, Sample], Case]


def shuffled(rng: Generator, X: Floats, classes: Ints, m: int | None = None) -> Sample:
    """m of the rows in random order, of which the first two differ in class."""
    order = rng.permutation(len(X))
    other = int(np.argmax(classes[order] != classes[order[0]]))
    order[[1, other]] = order[[other, 1]]
    return Sample(X[order[:m]], classes[order[:m]])


def blobs(rng: Generator, m: int, d: int = 0, c: int = 0, apart: float = 0) -> Sample:
    """c clouds of unequal size and unit spread in d dimensions, whose centres are `apart`.

    Each cloud has at least one row. An argument that is left at 0 is drawn at random.
    """
    d, c = d or pick(rng, 2, 3, 5, 8, 13), c or pick(rng, 2, 2, 3, 5)
    classes = np.append(np.arange(c), rng.choice(c, m - c, p=rng.dirichlet(np.full(c, 4))))
    # Two standard normal points are about sqrt(2 d) apart. Clouds overlap at 2, and hardly at 6.
    centres = rng.normal(size=(c, d)) * (apart or pick(rng, 2, 3, 6)) / np.sqrt(2 * d)
    return shuffled(rng, centres[classes] + rng.normal(size=(m, d)), classes)


def many_features(rng: Generator, m: int) -> Sample:
    """Every column matters: the rows lie near a subspace of few dimensions, turned at random."""
    sample = blobs(rng, m)
    d = min(pick(rng, m - 7, m + 3, 3 * m + 1), MOST_FEATURES)  # fewer than the rows, or more
    spread = sample.X @ rng.normal(size=(sample.X.shape[1], d)) + rng.normal(size=(m, d))
    return replace(sample, X=spread / np.sqrt(d))


def turned(rng: Generator, X: Floats) -> Floats:
    """The same rows, rotated about the origin at random."""
    rotation, _ = np.linalg.qr(rng.normal(size=(X.shape[1], X.shape[1])))
    return np.asarray(X @ rotation)


def in_order(rng: Generator, m: int) -> Sample:
    """The later rows are sorted by class, so the last block looks nothing like the first."""
    sample, head = blobs(rng, m), max(2, m // 8)
    order = np.append(np.arange(head), head + np.argsort(sample.classes[head:], kind="stable"))
    return Sample(sample.X[order], sample.classes[order])


def rings(rng: Generator, m: int) -> Sample:
    """One class around the other: no line separates them, and there are no round clusters."""
    classes, angle = np.arange(m) % 2, rng.uniform(0, 2 * np.pi, m)
    radius = 1 + classes + rng.normal(0, 0.2, m)
    return shuffled(rng, np.c_[radius * np.cos(angle), radius * np.sin(angle)], classes)


def duplicates(rng: Generator, m: int) -> Sample:
    """Whole numbers, mostly 0, so that many rows and distances are equal."""
    sample = blobs(rng, m, d=pick(rng, 2, 3, 6))
    return replace(sample, X=np.maximum(0, sample.X * pick(rng, 1, 2)).round())


def mostly_zeros(rng: Generator, m: int) -> Sample:
    """A few values in each row, of either sign. Some rows are empty, and so is the last column."""
    sample = blobs(rng, m, d=pick(rng, 12, 40, 300))
    stored = rng.random(sample.X.shape) < 4 / sample.X.shape[1]  # four a row, on average
    stored[:, -1] = False
    stored[[rng.integers(2, m), pick(rng, 0, m - 1)]] = False
    return replace(sample, X=np.where(stored, sample.X, 0))


def decimals(rng: Generator, m: int) -> Sample:
    """Tenths: distances that are equal on paper differ in their last bits."""
    sample = blobs(rng, m, d=pick(rng, 1, 2, 3))
    return replace(sample, X=(sample.X * pick(rng, 2, 5) + 30).round() / 10)


def outliers(rng: Generator, m: int) -> Sample:
    """Three rows are so far out that their Gaussian kernel values can underflow."""
    sample = blobs(rng, m)
    sample.X[rng.choice(m, 3, replace=False)] *= 12
    return sample


def moved(scale: float = 1, offset: float = 0) -> Shape:
    def shape(rng: Generator, m: int) -> Sample:
        sample = blobs(rng, m)
        return replace(sample, X=sample.X * scale + offset * rng.uniform(0.5, 1, sample.X.shape[1]))

    return shape


_read = cache(read_bundled)


def real(name: str, rng: Generator, m: int) -> Sample:
    return shuffled(rng, *_read(name), m)


def kind(
    tier: str, name: str, sizes: Sequence[int], shape: Shape, builder: Builder, **needs: Any
) -> Kind:
    """The cases that `builder` makes on rows of this shape."""
    return Kind(tier, name, sizes, lambda rng, m: builder(rng, shape(rng, m)), **needs)


def usual_kinds(builder: Builder, offset: float) -> list[Kind]:
    """What every component that depends on rows is tried on. `offset` is far from the origin."""
    return [
        kind("large", "clouds", EVERY_SIZE, blobs, builder),
        kind("large", "many features", MEDIUM, many_features, builder),
        kind("large", "sorted rows", LARGE, in_order, builder),
        kind("large", "rings", LARGE[:-1], rings, builder),
        kind("hard", "duplicates", LARGE[:-1], duplicates, builder),
        kind("hard", "decimals", MEDIUM, decimals, builder),
        kind("hard", "outliers", MEDIUM, outliers, builder),
        kind(
            "hard", "far from the origin", MEDIUM, moved(offset=offset), builder, needs_double=True
        ),
        # Below a fixed threshold such as 1e-8, and above a stand-in for infinity such as 1e9.
        kind("hard", "small units", MEDIUM[:4], moved(scale=1e-9), builder),
        kind("hard", "large units", MEDIUM[:4], moved(scale=1e10), builder),
        kind("hard", "mostly zeros", LARGE, mostly_zeros, builder, needs_claim="sparse"),
        *real_kinds(builder),
    ]


def real_kinds(builder: Builder) -> list[Kind]:
    """Each set whole, and in parts down to the size at which the tiny cases end."""
    kinds = []
    for name, m in REAL_SETS.items():
        sizes = [m // part for part in (100, 40, 16, 6, 3, 1) if m // part >= FEWEST_REAL_ROWS]
        kinds.append(kind("real", name, sizes, partial(real, name), builder))
    return kinds
