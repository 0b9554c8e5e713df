"""Exact confidence bounds on counts, from rows that were drawn without replacement.

Each is the least count of any table that the draw leaves plausible. A table is plausible if it
gives a draw as good as the one seen, or better, with a chance of at least `risk`. The true table
is implausible with a chance below `risk`, and only then can a bound be wrong.

textbook/beyond/audit.py tries every table. Here a search finds the same bounds quickly.
"""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np

from ..base.arrays import Floats, Ints

ROUNDING = 1e-6  # A chance that is this close to the risk, as a share of it, counts as plausible.
RESOLUTION = 10_000  # A bound may give away one row in so many, which shortens the search.


@dataclass(frozen=True)
class Tally:
    """What a draw from a group of rows showed of one set of labels."""

    size: int  # of the group
    drawn: int
    right: int
    wrong: int  # The drawn rows that are neither right nor wrong were skipped.

    def reversed(self) -> "Tally":
        """With right and wrong exchanged: the fewest wrong rows give the most right ones."""
        return Tally(self.size, self.drawn, self.wrong, self.right)

    def possible(self) -> range:
        """The numbers of right rows that the group may hold."""
        return range(self.right, self.size - self.wrong + 1)

    def spread(self) -> float:
        """The standard error of an estimate of that number, but for a common factor."""
        return math.sqrt(self.size * (self.size - self.drawn) / max(self.drawn, 1))

    def estimate(self) -> float:
        """Of that number, if the rows that were not checked are like those that were."""
        checked = self.right + self.wrong
        return self.size * (self.right / checked if checked else 0.5)


@lru_cache(maxsize=4096)
def fewest_right(agreed: Tally, disputed: Tally, risk: float) -> int:
    """A lower bound on the right rows of both groups together. A skipped row counts as wrong.

    A draw is as good as another if it gives as high an estimate of that number: the sum, over
    both groups, of the size times the share of its drawn rows that are right.

    The bound holds for either of two sets of labels that differ only in the disputed group, even
    if this draw chose between them. Part of the risk is set aside for the luckiest draws of agreed
    rows, which the two have in common, and each gets half of the rest.
    """
    aside = risk * _share_set_aside(agreed, disputed)
    first, second = (agreed, disputed) if agreed.drawn else (disputed, agreed)
    # With j right rows from the second group, a draw needs needed[j] from the first. A drawn row
    # stands for size / drawn rows, so one of the second group is `worth` so many of the first.
    j = np.arange(second.drawn + 1)
    worth = Fraction(second.size * first.drawn, max(first.size, 1) * max(second.drawn, 1))
    spared = np.array([math.floor((right - second.right) * worth) for right in j.tolist()])
    needed = np.clip(first.right - spared, 0, first.drawn + 1)

    def plausible(in_second: int, in_first: int) -> bool:
        """Whether the two groups may hold these numbers of right rows."""
        exactly = hypergeometric(np.arange(first.drawn + 2), first.size, in_first, first.drawn)
        at_least = np.cumsum(exactly[::-1])[::-1]  # the chance of k or more, for each k
        enough = np.maximum(at_least[needed] - aside, 0)  # without the luckiest draws
        chance = hypergeometric(j, second.size, in_second, second.drawn) @ enough
        return is_plausible(chance, (risk - aside) / 2)

    slack = (first.size + second.size) // RESOLUTION
    return _least_sum(plausible, second.possible(), first.possible(), slack)


def _share_set_aside(agreed: Tally, disputed: Tally) -> float:
    """The share of the risk. Any below 1 is valid; more is better if agreed rows are less sure."""
    if agreed.drawn in (0, agreed.size):
        return 0.0
    return 0.99 * (agreed.spread() / (agreed.spread() + disputed.spread())) ** 2


@lru_cache(maxsize=4096)
def least_lead(size: int, drawn: int, wins: int, losses: int, ties: int, risk: float) -> int:
    """A lower bound on the wins less the losses among `size` rows, however many are ties.

    A draw is as good as another if its own lead is as great. A skipped row counts as a loss.
    """
    skipped = drawn - wins - losses - ties
    lead = wins - losses - skipped

    # The lead is all_wins + not_lost - size, and the chance grows with both of those counts.
    def plausible(not_lost: int, all_wins: int) -> bool:
        all_wins = min(all_wins, not_lost - ties)  # The drawn ties are not lost, but no wins.
        return is_plausible(_chance_of_lead(lead, size, all_wins, size - not_lost, drawn), risk)

    not_lost = range(wins + ties, size - losses + 1)
    all_wins = range(wins, size - losses - ties + 1)
    return _least_sum(plausible, not_lost, all_wins, slack=size // RESOLUTION) - size


def _chance_of_lead(lead: int, size: int, wins: int, losses: int, drawn: int) -> float:
    """The chance that the drawn wins exceed the drawn losses by `lead` or more.

    With l losses, the other drawn - l rows must hold lead + l wins. Call that chance enough[l].
    It exceeds enough[l + 1], which has one row fewer and needs one win more, in just two cases:
    those rows hold exactly lead + l wins, or they hold one more and the last row is a win.
    """
    l = np.arange(max(0, drawn - (size - losses)), drawn + 1)
    others, needed = drawn - l, lead + l
    exactly = hypergeometric(needed, size - losses, wins, others)
    one_more = hypergeometric(needed + 1, size - losses, wins, others)
    steps = exactly + one_more * (needed + 1) / np.maximum(others, 1)
    steps[-1] = needed[-1] <= 0  # No row is left to be a win.
    enough = np.cumsum(steps[::-1])[::-1]
    return float(hypergeometric(l, size, losses, drawn) @ enough)


def _least_sum(plausible: Callable[[int, int], bool], xs: range, ys: range, slack: int) -> int:
    """The least x + y that is plausible, or up to `slack` less. Raising either keeps it plausible.

    The least plausible y falls as x grows. So between two values of x, no sum is less than the
    left x plus the right one's y, and most stretches of x need no closer look.
    """

    def least_y(x: int, low: int, high: int) -> int:
        # False sorts before True, so bisection finds the first y that is plausible.
        return low + bisect_left(range(low, high), True, key=lambda y: plausible(x, y))

    # Start at the least x that is plausible with any y.
    left = xs[bisect_left(xs[:-1], True, key=lambda x: plausible(x, ys[-1]))]
    left_y = least_y(left, ys[0], ys[-1])
    right, right_y = xs[-1], least_y(xs[-1], ys[0], left_y)
    least = min(left + left_y, right + right_y)
    stretches = deque([(left, left_y, right, right_y)])
    while stretches:
        left, left_y, right, right_y = stretches.popleft()
        if right - left > 1 and left + 1 + right_y < least - slack:
            x = (left + right) // 2
            y = least_y(x, right_y, left_y)
            least = min(least, x + y)
            stretches += [(left, left_y, x, y), (x, y, right, right_y)]
    return max(least - slack, xs[0] + ys[0])


def is_plausible(chance: float, risk: float) -> bool:
    return bool(chance >= risk * (1 - ROUNDING))


def hypergeometric(hits: Ints, size: int, marked: int, drawn: int | Ints) -> Floats:
    """The chance that a draw from `size` rows holds exactly `hits` of the `marked` ones."""
    log_factorial = _log_factorials(size.bit_length())

    def log_choose(n: int | Ints, k: int | Ints) -> Floats:
        """log(n! / (k! (n - k)!)), or -infinity for a k outside 0 to n, which "clip" lets pass."""
        rest = np.subtract(n, k)
        orders = log_factorial.take(k, mode="clip") + log_factorial.take(rest, mode="clip")
        return np.where(np.minimum(k, rest) >= 0, log_factorial[n] - orders, -np.inf)

    ways = log_choose(marked, hits) + log_choose(size - marked, drawn - hits)
    return np.exp(ways - log_choose(size, drawn))


@lru_cache(maxsize=16)
def _log_factorials(bits: int) -> Floats:
    """The logarithm of n! for every n of so many bits, so that tables of like size share it."""
    return np.fromiter(map(math.lgamma, range(1, 2**bits + 1)), float)
