"""The judge of `propagation`: the scores themselves, against the harmonic solution."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ..invariants import Invariant
from .accuracy import Accuracy

MOST_ERROR = 0.01  # No conditioning excuses more in a score.


@dataclass(frozen=True)
class Harmonic:
    """Each array has one entry for each unlabeled row."""

    F: Floats
    reached: Mask
    # The mean number of steps that a random walk takes to a labeled row. It is the row's condition
    # number: if no equation is off by more than r, then the row's scores are off by at most r walk.
    walk: Floats

    def allowed(self, accuracy: Accuracy) -> Floats:
        residual = accuracy.tolerance / 300 + 8 * accuracy.eps
        conditioning = np.minimum(residual * self.walk + 4 * accuracy.noise, MOST_ERROR)
        return np.asarray(accuracy.tolerance + conditioning)


def harmonic(W: Floats, y: Ints) -> Harmonic:
    """Equation 1 for the classes 0 to c - 1, to full accuracy however weak the links are."""
    reached = _reached(W, len(y))
    inner, exits = _walk(W, y, reached)
    F, walk = np.zeros((len(reached), exits.shape[1])), np.zeros(len(reached))
    F[reached], walk[reached] = _solve(inner, exits)
    if walk.max(initial=0) > 1e6:
        F[reached], walk[reached] = _eliminate(inner, exits)
    return Harmonic(F, reached, walk)


def longest_walk(W: Floats, l: int) -> float:
    """The greatest of `Harmonic.walk`, or infinity if that is beyond a plain solve."""
    _, walk = _solve(*_walk(W, np.zeros(l, dtype=np.int64), _reached(W, l)))
    return float(walk.max(initial=0))


def _reached(W: Floats, l: int) -> Mask:
    reached = newest = np.arange(len(W)) < l
    while newest.any():
        newest = W[newest].any(axis=0) & ~reached
        reached = reached | newest
    return reached[l:]


def _walk(W: Floats, y: Ints, reached: Mask) -> tuple[Floats, Floats]:
    """From each reached row, the chance of a step to each other one, and to each class."""
    rows = len(y) + np.flatnonzero(reached)
    P = W[rows] / W[rows].sum(axis=1, keepdims=True)
    return P[:, rows], P[:, : len(y)] @ np.eye(y.max() + 1)[y]


def _solve(inner: Floats, exits: Floats) -> tuple[Floats, Floats]:
    """F = inner F + exits, and walk = inner walk + 1."""
    try:
        found = np.linalg.solve(np.eye(len(inner)) - inner, np.c_[exits, np.ones(len(inner))])
    except np.linalg.LinAlgError:
        return exits, np.full(len(inner), np.inf)
    return found[:, :-1], np.where(found[:, -1] > 0.5, found[:, -1], np.inf)


def _eliminate(inner: Floats, exits: Floats) -> tuple[Floats, Floats]:
    """The same by Gaussian elimination with sums for pivots, which never subtracts. It is slow."""
    u, c = exits.shape
    rows = np.c_[inner, exits, np.ones(u)]
    for i in range(u):
        # A walk that returns to row i only starts again, so i's other steps are scaled to sum to 1.
        onward = rows[i, i + 1 :]
        onward /= max(onward[:-1].sum(), 1e-300)
        onward[-1] = min(onward[-1], 1e30)
        rows[i + 1 :, i + 1 :] += np.outer(rows[i + 1 :, i], onward)
    for i in reversed(range(u)):
        rows[i, u:] += rows[i, i + 1 : u] @ rows[i + 1 :, u:]
    return rows[:, u : u + c], rows[:, -1]


def judge_propagation(W: Floats, y: Ints, F: Floats, accuracy: Accuracy) -> bool:
    true = harmonic(W, y)
    close = abs(F - true.F).max(axis=1) <= true.allowed(accuracy)
    Invariant.UNREACHED.require_each(close | true.reached, true.F, F, first=len(y))
    Invariant.HARMONIC.require_each(close, true.F, F, first=len(y))
    return bool(np.any((F > 0.01) & (F < 0.99)))
