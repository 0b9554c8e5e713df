"""Label propagation on a weighted graph W whose first l rows are labeled, for any classes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, count

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Array, Floats, Mask
from ..base.progress import Progress, unreported
from ..base.validation import any_error_state, as_classes, as_floats, as_symmetric, check_choice
from .walks import eliminate, unit_rows


@dataclass(frozen=True)
class Propagation:
    classes: Array  # sorted
    F: Floats  # u x classes: the scores of the unlabeled rows; all 0 in a row not reached
    reached: Mask  # False where no path leads to a labeled row

    @property
    def labels(self) -> Array:
        """The class with the highest score. It means nothing in a row that was not reached."""
        return np.asarray(self.classes[self.F.argmax(axis=1)])


@any_error_state
def propagate(W: ArrayLike, y: ArrayLike, *, class_mass: bool = False) -> Propagation:
    """The harmonic solution, in which each unlabeled row is the weighted mean of its neighbours.

    `class_mass` rescales each class's column to the class's share of the labels, plus one each.
    """
    W, classes, F_l = _graph(W, y)
    spread = harmonic(W.copy(), classes, F_l)
    return with_class_mass(spread, smoothed_shares(F_l.sum(axis=0))) if class_mass else spread


def harmonic(
    W: Floats, classes: Array, F_l: Floats, progress: Progress = unreported
) -> Propagation:
    """Equation 1: F_u = (D_uu - W_uu)^-1 W_ul F_l. It overwrites W."""
    l = len(F_l)
    F = eliminate(W[l:, l:], W[l:, :l] @ F_l, progress)
    reached = abs(F.sum(axis=1) - 1) < 1e-9
    F[~reached] = 0
    return Propagation(classes, F, reached)


def with_class_mass(spread: Propagation, shares: Floats) -> Propagation:
    """Class mass normalisation: each class's scores sum to its share of the reached rows."""
    return replace(spread, F=unit_rows(spread.F.T).T * shares * spread.reached.sum())


def smoothed_shares(counts: Array) -> Floats:
    return np.asarray((counts + 1) / np.sum(counts + 1))


@any_error_state
def propagation_steps(
    W: ArrayLike, y: ArrayLike, *, normalise: str = "rows", start: ArrayLike | None = None
) -> Iterator[Floats]:
    """The m x classes iterates Y_0, Y_1, ... without end: spread the labels, then clamp them.

    With W's "rows" normalised, their limit is the harmonic solution. "columns" is the update of
    Zhu and Ghahramani (2002). `start` holds the first scores of every unlabeled row.
    """
    check_choice("normalise", normalise, ("rows", "columns"))
    W, classes, Y_l = _graph(W, y)
    l, c = Y_l.shape
    first = np.full(c, 1 / c) if start is None else as_floats("start", start, 1)
    if len(first) != c or not (first.min() >= 0 and np.isclose(first.sum(), 1)):
        raise ValueError(f"start must hold a probability for each of the classes {classes}")
    T = unit_rows(W) if normalise == "rows" else unit_rows(W.T).T

    @any_error_state
    def step(Y: Floats, _: int) -> Floats:
        return np.vstack([Y_l, unit_rows(T[l:] @ Y)])

    return accumulate(count(), step, initial=np.vstack([Y_l, np.tile(first, (len(W) - l, 1))]))


def _graph(W: ArrayLike, y: ArrayLike) -> tuple[Floats, Array, Floats]:
    W = as_symmetric("W", W)
    classes, codes = as_classes("y", y)
    if not 0 < len(codes) <= len(W):
        raise ValueError(f"y must label 1 to {len(W)} rows of W, but it has {len(codes)} labels")
    return W, classes, np.eye(len(classes))[codes]
