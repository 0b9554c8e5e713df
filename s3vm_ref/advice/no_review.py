"""Which rows need no review: the most confident ones that a draw shows to be accurate enough.

Put the rows in order of confidence, and call the first k of them a *head*. A head falls short if
it holds more wrong rows than the target allows. Then a draw is likely to catch some of them, so a
head passes if the draw caught too few.

We try longer and longer heads, and stop at the first that does not pass. To accept any head that
falls short, the first such head must pass. So all these tests together spend the risk only once.
"""

from bisect import bisect_left

import numpy as np

from ..base.arrays import Floats, Mask
from .bounds import hypergeometric, is_plausible

# The shortest head passes only if no wrong row is caught in it, so one unlucky row can end the
# search. A large draw therefore starts again, at the heads that can bear so many caught rows.
RESTARTS = (4, 16, 64, 256)


def certify(confidence: Floats, caught: Mask, drawn: int, target: float, risk: float) -> Mask:
    """The longest head that passes. Of `drawn` random rows, those in `caught` were not right."""
    size, order = len(confidence), np.argsort(-confidence)
    if size == 0:
        return np.full(0, False)
    # Rows of equal confidence have no order, so no head ends among them.
    falling = confidence[order]
    lengths = np.append(np.flatnonzero(falling[1:] != falling[:-1]) + 1, size)
    caught_in = np.cumsum(caught[order])[lengths - 1]
    # The fewest wrong rows with which each head falls short. The 1e-9 absorbs rounding.
    too_many = lengths - np.ceil(target * lengths - 1e-9).astype(int) + 1

    def wrong_rows_ruled_out(caught: int, risk: float) -> int:
        """The fewest wrong rows of which a draw is unlikely to catch only so many."""

        def unlikely(wrong: int) -> bool:
            chance = hypergeometric(np.arange(caught + 1), size, wrong, drawn).sum()
            return not is_plausible(chance, risk)

        return bisect_left(range(size + 1), True, key=unlikely)

    # Use the restarts that the longest head can bear. The starts share the risk equally.
    starts = [0, *(c for c in RESTARTS if wrong_rows_ruled_out(c, risk) <= too_many[-1])]
    ruled_out = np.full(drawn + max(RESTARTS) + 1, size + 1)  # by the number of rows caught
    for count in range(max(starts[-1], caught_in[-1]) + 1):
        ruled_out[count] = wrong_rows_ruled_out(count, risk / len(starts))
        if ruled_out[count] > too_many[-1]:  # No head passes with so many caught, or with more.
            break
    passes = ruled_out[caught_in] <= too_many

    longest = 0
    for count in starts:
        # Begin at the shortest head that can bear `count` caught rows, and go on until one fails.
        first = np.searchsorted(too_many, ruled_out[count])
        passed = lengths[first:][np.logical_and.accumulate(passes[first:])]
        longest = passed.max(initial=longest)
    certified = np.full(size, False)
    certified[order[:longest]] = True
    return certified
