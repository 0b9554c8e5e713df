"""Equation 1 as a random walk: F_ik is the chance that a walk from row i leaves by exit k.

That is the solution of (D - inner) F = exits, where the diagonal D holds the row sums of both
matrices. Forming D - inner would lose a weak exit to rounding, and with it the answer for a remote
cluster. So this is Gaussian elimination in terms of the walk, which never subtracts.
"""

import numpy as np

from ..base.arrays import Floats
from ..base.progress import Progress, unreported

BLOCK, FEW = 256, 16  # A block is itself eliminated in blocks, of a few rows.


def eliminate(inner: Floats, exits: Floats, progress: Progress = unreported) -> Floats:
    """F for a symmetric `inner`, a block of rows at a time. Both arguments are overwritten.

    A block that is done keeps its edges to later rows below the diagonal, and above it the chances
    of coming to them next. Symmetry halves the work, to u^3 / 3 operations.
    """
    block = BLOCK if len(inner) > BLOCK else FEW
    parts = [slice(first, first + block) for first in range(0, len(inner), block)]
    for done, A in enumerate(parts, 1):
        earlier, onward, later = slice(A.start), slice(A.start, None), slice(A.stop, None)
        # A can do without the earlier rows, if it is given the detours through them as edges.
        inner[A, onward] += inner[A, earlier] @ inner[earlier, onward]
        exits[A] += inner[A, earlier] @ exits[earlier]
        inner[later, A] = inner[A, later].T
        # A walk in A leaves it from one of its rows, along an edge to a later row or to an exit.
        outward = inner[A, later].sum(axis=1) + exits[A].sum(axis=1)
        within = exit_probabilities if block == FEW else eliminate
        last_row = within(inner[A, A], np.diag(outward))
        total = np.where(outward > 0, outward, 1)[:, None]
        inner[A, later] = last_row @ (inner[A, later] / total)
        exits[A] = last_row @ (exits[A] / total)
        progress(done / len(parts))
    for A in reversed(parts):
        exits[A] += inner[A, A.stop :] @ exits[A.stop :]
    return exits


def exit_probabilities(inner: Floats, exits: Floats) -> Floats:
    """F for a few rows. Each in turn is taken out, and every other row gets the detours."""
    n = len(inner)
    steps = np.hstack([inner, exits])
    for i in range(n):
        steps[i, i] = 0  # A step to itself only delays the walk.
        steps[i] = unit_rows(steps[i : i + 1])
        into_i, steps[:, i] = steps[:, i].copy(), 0
        steps[:, i + 1 :] += into_i[:, None] * steps[i, i + 1 :]
    return steps[:, n:]


def unit_rows(M: Floats) -> Floats:
    """Each row divided by its sum. A row of zeros stays as it is."""
    sums = M.sum(axis=1, keepdims=True)
    return np.asarray(M / np.where(sums > 0, sums, 1))
