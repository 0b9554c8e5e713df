"""Label propagation, for any number of classes. The letters are those of textbook/propagation.py.

W_ij is the weight of the edge between rows i and j, and the first l rows are labeled. F_l has a row
for each of those, with 1 for its own class and 0 for the others.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Array, Floats, Mask
from ..base.progress import Progress, unreported
from ..base.validation import (
    as_classes,
    as_floats,
    as_symmetric,
    check_choice,
    with_default_float_errors,
)
from ..textbook.beyond.neighbour_propagation import sharpen
from .walks import eliminate, unit_rows

# The scores of a row that a label reaches sum to 1, but for this much rounding.
SUM_ROUNDING = 1e-9


@dataclass(frozen=True)
class Propagation:
    classes: Array  # sorted
    F: Floats  # u x classes: the scores of the unlabeled rows; all 0 in a row not reached
    reached: Mask  # False where no path leads to a labeled row
    width: float | None = None  # in a graph of nearest neighbours, that of a typical row's weights

    @property
    def labels(self) -> Array:
        """The class with the highest score. It means nothing in a row that was not reached."""
        return np.asarray(self.classes[self.F.argmax(axis=1)])


@with_default_float_errors
def propagate(W: ArrayLike, y: ArrayLike, *, class_mass: bool = False) -> Propagation:
    """The harmonic solution, in which an unlabeled row scores the weighted mean of its neighbours.

    `class_mass` then rescales each class's scores, so that their sum is in proportion to the
    number of its labels plus one.
    """
    W, classes, F_l = _graph(W, y)
    spread = harmonic(W.copy(), classes, F_l)
    if class_mass:
        return with_class_mass(spread, smoothed_shares(F_l.sum(axis=0)))
    return spread


def harmonic(
    W: Floats, classes: Array, F_l: Floats, progress: Progress = unreported
) -> Propagation:
    """The paper's equation 1: F_u = (diag(row sums) - W_uu)^-1 W_ul F_l. It overwrites W."""
    l = len(F_l)
    F = eliminate(W[l:, l:], W[l:, :l] @ F_l, progress)
    reached = abs(F.sum(axis=1) - 1) < SUM_ROUNDING
    F[~reached] = 0
    return Propagation(classes, F, reached)


def with_class_mass(spread: Propagation, shares: Floats) -> Propagation:
    """Class mass normalisation: each class's scores sum to its share of the reached rows."""
    return replace(spread, F=unit_rows(spread.F.T).T * shares * spread.reached.sum())


def sharpened(spread: Propagation, shares: Floats) -> Propagation:
    """Stretch the scores around the classes' shares, if they are nearly the same in every row."""
    F = spread.F.copy()
    if spread.reached.any():
        F[spread.reached] = sharpen(F[spread.reached].clip(0, 1), shares)
    return replace(spread, F=F)


def smoothed_shares(counts: Array) -> Floats:
    """Each class's share if it had one more label, which keeps a rare one's away from 0."""
    return np.asarray((counts + 1) / np.sum(counts + 1))


@with_default_float_errors
def propagation_steps(
    W: ArrayLike, y: ArrayLike, *, normalise: str = "rows", start: ArrayLike | None = None
) -> Iterator[Floats]:
    """The m x classes scores Y_0, Y_1, ... as the labels spread, one edge a step, without end.

    The labeled rows never change. `normalise` says whether W's "rows" or its "columns" are scaled
    to sum to 1. With "rows" the limit is what `propagate` returns; "columns" is the update of Zhu
    and Ghahramani (2002). `start` holds the first scores of every unlabeled row.
    """
    check_choice("normalise", normalise, ("rows", "columns"))
    W, classes, Y_l = _graph(W, y)
    l, c = Y_l.shape
    first = np.full(c, 1 / c) if start is None else as_floats("start", start, 1)
    if len(first) != c or not (first.min() >= 0 and np.isclose(first.sum(), 1)):
        raise ValueError(f"start must hold a probability for each of the classes {classes}")
    T = unit_rows(W) if normalise == "rows" else unit_rows(W.T).T

    @with_default_float_errors
    def step(Y: Floats) -> Floats:
        return np.vstack([Y_l, unit_rows(T[l:] @ Y)])

    # The generator is an inner function, so that bad arguments are refused at the call.
    def steps() -> Iterator[Floats]:
        Y: Floats = np.vstack([Y_l, np.tile(first, (len(W) - l, 1))])
        while True:
            yield Y
            Y = step(Y)

    return steps()


def _graph(W: ArrayLike, y: ArrayLike) -> tuple[Floats, Array, Floats]:
    """W once it is checked, the classes, and F_l."""
    W = as_symmetric("W", W)
    classes, codes = as_classes("y", y)
    if not 0 < len(codes) <= len(W):
        raise ValueError(f"y must label 1 to {len(W)} rows of W, but it has {len(codes)} labels")
    return W, classes, np.eye(len(classes))[codes]
