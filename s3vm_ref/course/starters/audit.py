"""The audit (chapter 11).

A method and a baseline differ on D rows. A truth makes W of them wins for the method, and L losses.
The other D - W - L are ties, on which both are wrong. We draw d different rows of the D at random.
The lead of any set of rows is its wins less its losses.

Of the comb(D, d) possible draws, so many have exactly w wins and l losses:

    comb(W, w) comb(L, l) comb(D - W - L, d - w - l)
"""

from math import comb  # noqa: F401


def least_lead(D: int, d: int, wins: int, losses: int, risk: float) -> int:
    """The least W - L of any plausible truth, after a draw of d rows with these wins and losses.

    A truth is plausible if it has at least the wins, the losses and the ties that were drawn, and
    it gives the drawn lead, or more, with a chance of at least `risk`.
    """
    raise NotImplementedError("write least_lead")


def chance_of_lead(lead: int, D: int, d: int, W: int, L: int) -> float:
    """The share of all draws of d rows that have this lead or more."""
    raise NotImplementedError("write chance_of_lead")
