"""Label propagation as a random walk, which follows each edge in proportion to its weight.

`inner` holds the weights between the rows. `exits` holds those from each row to each way out; for
propagation, exit k leads to the labeled rows of class k. We want F_ik, the chance that a walk from
row i leaves by exit k.

That is the solution of (D - inner) F = exits, where the diagonal D holds the row sums of both
matrices. Forming D - inner would lose a weak exit to rounding, and with it the answer for a remote
cluster. So we never subtract. We take rows out of the graph instead, and give the others the
detours through them as edges. Read `exit_probabilities` first: `eliminate` does the same in blocks.
"""

import numpy as np

from ..base.arrays import Floats
from ..base.progress import Progress, unreported

# Large blocks make the matrix products fast. Each is itself eliminated in small ones, whose rows
# are taken out one at a time.
LARGE_BLOCK, SMALL_BLOCK = 256, 16


def eliminate(inner: Floats, exits: Floats, progress: Progress = unreported) -> Floats:
    """F for a symmetric `inner`, a block of rows at a time. Both arguments are overwritten.

    A block that is done keeps its edges to later rows below the diagonal, and above it the chances
    of coming to them next. Symmetry halves the work, to u^3 / 3 operations.
    """
    size = LARGE_BLOCK if len(inner) > LARGE_BLOCK else SMALL_BLOCK
    parts = [slice(first, first + size) for first in range(0, len(inner), size)]
    for done, block in enumerate(parts, 1):
        earlier, later = slice(block.start), slice(block.stop, None)
        onward = slice(block.start, None)  # this block and the later rows
        # Step 1: the block can do without the earlier rows, given the detours through them.
        inner[block, onward] += inner[block, earlier] @ inner[earlier, onward]
        exits[block] += inner[block, earlier] @ exits[earlier]
        inner[later, block] = inner[block, later].T
        # Step 2: leaves_from[i, j] is the chance that a walk from i leaves the block from row j.
        outward = inner[block, later].sum(axis=1) + exits[block].sum(axis=1)
        if size == SMALL_BLOCK:
            leaves_from = exit_probabilities(inner[block, block], np.diag(outward))
        else:
            leaves_from = eliminate(inner[block, block], np.diag(outward))
        # Step 3: from row j it takes one of j's outward edges, to a later row or to an exit.
        total = np.where(outward > 0, outward, 1)[:, None]
        inner[block, later] = leaves_from @ (inner[block, later] / total)
        exits[block] = leaves_from @ (exits[block] / total)
        progress(done / len(parts))
    # Step 4: the last block has only exits left. Each earlier one adds the ways through later rows.
    for block in reversed(parts):
        later = slice(block.stop, None)
        exits[block] += inner[block, later] @ exits[later]
    return exits


def exit_probabilities(inner: Floats, exits: Floats) -> Floats:
    """F for a few rows. Each in turn is taken out, and every other row gets the detours."""
    n = len(inner)
    steps = np.hstack([inner, exits])
    for i in range(n):
        steps[i, i] = 0  # A step to itself only delays the walk.
        steps[i] = unit_rows(steps[i : i + 1])  # the chances of where a walk goes from i
        # Whatever went to i now goes straight on to those places.
        into_i = steps[:, i].copy()
        steps[:, i] = 0
        steps[:, i + 1 :] += into_i[:, None] * steps[i, i + 1 :]
    return steps[:, n:]


def unit_rows(M: Floats) -> Floats:
    """Each row divided by its sum. A row of zeros stays as it is."""
    sums = M.sum(axis=1, keepdims=True)
    return np.asarray(M / np.where(sums > 0, sums, 1))
