"""The judge of `propagation`: the scores themselves, against the harmonic solution.

It reads the graph as a random walk, which steps from a row to a neighbour with a chance in
proportion to their weight, and ends at a labeled row. A row's score for a class is the chance that
its walk ends in that class.
"""

from dataclasses import dataclass

import numpy as np

from ....base.arrays import Floats, Ints, Mask
from ...engine.invariants import Invariant
from ...engine.precision import Precision

MOST_ERROR = 0.01  # No conditioning excuses more in a score.
# An iteration may stop once no score changes by tolerance / 1000. This leaves it a factor 3 more.
RESIDUAL_SHARE = 1 / 300
# A plain solve loses about as many digits as the longest walk has. Up to here it keeps ten.
LONGEST_PLAIN_WALK = 1e6


@dataclass(frozen=True)
class Harmonic:
    """Each array has one entry for each unlabeled row."""

    F: Floats
    reached: Mask
    # The mean number of steps of the row's walk. It is the row's condition number: if no equation
    # is off by more than r, then the row's scores are off by at most r times this.
    walk: Floats

    def allowed(self, precision: Precision) -> Floats:
        """The error that a right program may have in each row's scores."""
        residual = 8 * precision.eps  # a few roundings
        if "direct" not in precision.claims:
            residual += RESIDUAL_SHARE * precision.tolerance
        from_the_weights = 4 * precision.noise
        conditioning = np.minimum(residual * self.walk + from_the_weights, MOST_ERROR)
        return np.asarray(precision.tolerance + conditioning)


def judge_propagation(W: Floats, y: Ints, F: Floats, precision: Precision) -> bool:
    """F must be the harmonic solution. The case is non-trivial if some row has mixed scores."""
    true = harmonic_scores(W, y)
    close = abs(F - true.F).max(axis=1) <= true.allowed(precision)
    Invariant.UNREACHED.require_each(close | true.reached, true.F, F, first=len(y))
    Invariant.HARMONIC.require_each(close, true.F, F, first=len(y))
    return bool(np.any((F > 0.01) & (F < 0.99)))


def harmonic_scores(W: Floats, y: Ints) -> Harmonic:
    """Equation 1 for the classes 0 to c - 1, to full accuracy however weak the links are."""
    reached = _reached(W, len(y))
    to_rows, to_classes = _step_chances(W, y, reached)
    F, walk = np.zeros((len(reached), to_classes.shape[1])), np.zeros(len(reached))
    F[reached], walk[reached] = _solve(to_rows, to_classes)
    if walk.max(initial=0) > LONGEST_PLAIN_WALK:
        F[reached], walk[reached] = _eliminate(to_rows, to_classes)
    return Harmonic(F, reached, walk)


def longest_walk(W: Floats, l: int) -> float:
    """The greatest of `Harmonic.walk`, or infinity if that is beyond a plain solve."""
    one_class = np.zeros(l, dtype=np.int64)
    _, walk = _solve(*_step_chances(W, one_class, _reached(W, l)))
    return float(walk.max(initial=0))


def _reached(W: Floats, l: int) -> Mask:
    """The unlabeled rows to which a chain of edges leads from a labeled one."""
    reached = newest = np.arange(len(W)) < l
    while newest.any():
        newest = W[newest].any(axis=0) & ~reached
        reached = reached | newest
    return reached[l:]


def _step_chances(W: Floats, y: Ints, reached: Mask) -> tuple[Floats, Floats]:
    """From each reached row, the chance of a step to each other one, and to each class."""
    l, rows = len(y), len(y) + np.flatnonzero(reached)
    chances = W[rows] / W[rows].sum(axis=1, keepdims=True)
    class_of_row = np.eye(y.max() + 1)[y]
    return chances[:, rows], chances[:, :l] @ class_of_row


def _solve(to_rows: Floats, to_classes: Floats) -> tuple[Floats, Floats]:
    """F and the walks' lengths, from F = to_rows F + to_classes and walk = to_rows walk + 1."""
    u = len(to_rows)
    try:
        found = np.linalg.solve(np.eye(u) - to_rows, np.column_stack([to_classes, np.ones(u)]))
    except np.linalg.LinAlgError:
        return to_classes, np.full(u, np.inf)
    F, walk = found[:, :-1], found[:, -1]
    # Every walk takes a step, so one that comes out far below 1 shows that the solve broke down.
    return F, np.where(walk > 0.5, walk, np.inf)


def _eliminate(to_rows: Floats, to_classes: Floats) -> tuple[Floats, Floats]:
    """The same by an elimination that never subtracts, and so loses no digit. It is slow."""
    u, c = to_classes.shape
    table = np.column_stack([to_rows, to_classes, np.ones(u)])  # chances, and last the steps taken
    # Take the rows out of the graph one by one. A step to row i becomes a step to where i leads.
    for i in range(u):
        onward = table[i, i + 1 :]
        # A walk that returns to row i only starts again, so i's other steps are scaled to sum to 1.
        leaves = onward[:-1].sum()
        onward /= max(leaves, 1e-300)  # The sum may have underflowed,
        onward[-1] = min(onward[-1], 1e30)  # and then the steps must not overflow.
        table[i + 1 :, i + 1 :] += np.outer(table[i + 1 :, i], onward)
    # The last row now leads to the classes alone, and each other row to those and to later rows.
    for i in reversed(range(u)):
        table[i, u:] += table[i, i + 1 : u] @ table[i + 1 :, u:]
    return table[:, u : u + c], table[:, -1]
