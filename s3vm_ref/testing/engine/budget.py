"""How much to try: climb each kind's sizes, for as long as the next one will fit in the time.

A kind is one recipe for inputs, such as "far from the origin". A tier is a group of kinds: tiny,
real, hard or large.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from .cases import Case, Kind
from .component import Component

# Each tier's share of the time. What one saves, the next has.
TIERS = {"tiny": 0.2, "real": 0.1, "hard": 0.35, "large": 0.35}


@dataclass(frozen=True)
class Budget:
    seconds: float
    most_rows: float  # of a seeded case
    reach: int = 1  # multiplies each component's own limit on the rows
    repeats: int = 1  # of each kind at each size

    def allowance(self, tier: str, spent: float) -> float:
        """The seconds for a tier. It has some even if those before it ran over."""
        if not self.most_rows:
            return self.seconds
        so_far = dict(zip(TIERS, accumulate(TIERS.values())))[tier]
        return max(self.seconds * so_far - spent, self.seconds * TIERS[tier] / 2)


# "quick" and "default" leave a few of their documented 10 s and 30 s for starting up.
BUDGETS = {
    "tiny": Budget(15, most_rows=0),
    "quick": Budget(8, most_rows=300),
    "default": Budget(27, most_rows=np.inf),
    "thorough": Budget(600, most_rows=np.inf, reach=2, repeats=4),
}


@dataclass(frozen=True)
class Rung:
    """One seeded case. It is the same whichever others are run."""

    kind: Kind
    m: int
    seed: tuple[int, ...]

    def build(self) -> Case:
        name = zlib.crc32(self.kind.name.encode())
        return self.kind.build(np.random.default_rng([name, *self.seed]), self.m)


def ladder(kinds: Iterable[Kind], most_rows: float, seed: int, repeats: int = 1) -> list[Rung]:
    """Each kind at each of its sizes: tier by tier, from the smallest."""
    found = [
        Rung(kind, m, (seed % 2**64, position, repeat))
        for kind in kinds
        for position, m in enumerate(kind.sizes)
        if m <= most_rows
        for repeat in range(repeats)
    ]
    return sorted(found, key=lambda rung: (list(TIERS).index(rung.kind.tier), rung.m))


def rungs(component: Component, budget: Budget, seed: int, single: bool) -> list[Rung]:
    """The ladder of one check."""
    kinds = [kind for kind in component.fitting_kinds if not (single and kind.needs_double)]
    most_rows = min(budget.most_rows, budget.reach * component.most_rows)
    return ladder(kinds, most_rows, seed, budget.repeats)


class Forecast:
    """The seconds that a case will take, from the smaller ones of its kind."""

    def __init__(self) -> None:
        self._measured: dict[str, list[tuple[int, float, float]]] = defaultdict(list)

    def add(self, rung: Rung, theirs: float, total: float) -> None:
        theirs, ours = min(theirs, total), max(0, total - theirs)
        self._measured[rung.kind.name].append((rung.m, theirs, ours))

    def seconds(self, rung: Rung) -> float:
        """A candidate may be cubic. Making, sending and judging a case are quadratic."""
        measured = self._measured[rung.kind.name]
        # Each case of about the last size, as the growth from it and its two times.
        recent = [(rung.m / m, *times) for m, *times in measured if 1.5 * m > measured[-1][0]]
        if rung.m > 10_000 and any(theirs > 0.5 for _, theirs, _ in recent):
            return np.inf  # It may hold an m x m matrix, which would now fill the memory.
        guesses = [theirs * growth**3 + ours * growth**2 for growth, theirs, ours in recent]
        return max(guesses, default=0.0)
