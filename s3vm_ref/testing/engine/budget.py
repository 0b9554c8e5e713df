"""What to try, and how much of it the candidate has time for.

A kind is one recipe for inputs, such as "far from the origin". A tier is a group of kinds: tiny,
real, hard or large. Only the candidate's own processor time counts, so neither a busy machine nor a
slow judge changes which cases run.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from .cases import Case, Kind
from .component import Component
from .tiny import FEWEST_ROWS, MOST_ROWS

TIERS = ("tiny", "real", "hard", "large")
TINY_SECONDS = 15  # for a component's usual number of tiny cases


@dataclass(frozen=True)
class Budget:
    seconds: float  # for the cases that are not tiny
    most_rows: float  # of such a case
    row_factor: int = 1  # multiplies each component's own limit on the rows
    repeats: int = 1  # of each kind at each size


BUDGETS = {
    "tiny": Budget(0, most_rows=0),
    "quick": Budget(20, most_rows=300),
    "default": Budget(60, most_rows=np.inf),
    "thorough": Budget(1200, most_rows=np.inf, row_factor=2, repeats=4),
}


@dataclass(frozen=True)
class Rung:
    """One case of m rows, which `build` makes. It is the same whichever others are run."""

    tier: str
    kind: str
    m: int
    build: Callable[[], Case]


def ladder(kinds: Iterable[Kind], most_rows: float, seed: int, repeats: int = 1) -> list[Rung]:
    """Each kind at each of its sizes, from the smallest. A case's variations follow it at once."""
    rungs = []
    for kind in kinds:
        for position, m in enumerate(kind.sizes):
            if m > most_rows:
                continue
            for repeat in range(repeats):
                # NumPy takes no negative seed, and Python's hash of a name differs between runs.
                seeds = (zlib.crc32(kind.name.encode()), seed % 2**64, position, repeat)
                for vary in kind.variations:
                    build = partial(_built, kind, m, seeds, vary)
                    rungs.append(Rung(kind.tier, kind.name, m, build))
    return sorted(rungs, key=lambda rung: rung.m)


def _built(kind: Kind, m: int, seeds: tuple[int, ...], vary: Callable[[Case], Case]) -> Case:
    return vary(kind.build(np.random.default_rng(seeds), m))


def given(component: Component, tier: str, cases: Iterable[Case]) -> list[Rung]:
    """Rungs for cases that are already made."""
    return [Rung(tier, "", component.size(case), case.copy) for case in cases]


def tiny_rungs(component: Component, cases: int, seed: int, extreme: bool) -> list[Rung]:
    """So many tiny cases, spread evenly over their sizes, and then the component's rare ones."""
    sizes = np.linspace(FEWEST_ROWS, MOST_ROWS + 1, cases, endpoint=False).astype(int).tolist()
    kind = Kind("tiny", "", sizes, partial(component.tiny_case, extreme=extreme))
    return ladder([kind], MOST_ROWS, seed) + given(component, "tiny", component.rare_cases)


def rungs(component: Component, budget: Budget, seed: int, single: bool) -> list[Rung]:
    """The cases of one check that are not tiny."""
    kinds = [kind for kind in component.fitting_kinds if not (single and kind.needs_double)]
    most_rows = min(budget.most_rows, budget.row_factor * component.most_rows)
    return ladder(kinds, most_rows, seed, budget.repeats)


class Allowance:
    """The seconds that a candidate has left, and a forecast of what each case will take."""

    def __init__(self, seconds: float, longest: float) -> None:
        self.left, self.longest = seconds, longest  # in all, and for one case
        self._measured: dict[str, list[tuple[int, float]]] = defaultdict(list)
        self._closed: set[str] = set()  # the kinds of which no more is tried

    def admits(self, rung: Rung) -> bool:
        """A case may take half of what is left, so that a slow kind leaves time for others."""
        if self._forecast(rung) > min(self.left / 2, self.longest):
            self.close(rung.kind)
        return rung.kind not in self._closed

    def close(self, kind: str) -> None:
        self._closed.add(kind)

    def charge(self, rung: Rung, seconds: float) -> None:
        self.left -= seconds
        self._measured[rung.kind].append((rung.m, seconds))

    def _forecast(self, rung: Rung) -> float:
        """The seconds that a case will take if time grows as m^3 from its kind's last size."""
        measured = self._measured[rung.kind]
        if not measured:
            return 0.0
        m = measured[-1][0]
        seconds = float(np.median([taken for size, taken in measured if size == m]))
        if rung.m > 10_000 and seconds > 0.5:
            return np.inf  # It may hold an m x m matrix, which would now fill the memory.
        return seconds * (rung.m / m) ** 3
