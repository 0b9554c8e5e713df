"""A case is one input for a candidate. A kind of case is built from a seed, at many sizes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from numpy.random import Generator

Case: TypeAlias = dict[str, Any]  # a candidate's arguments, by name
T = TypeVar("T")

# On, below and above the powers of two, where blocks end and narrow integers overflow; and far
# enough above them that the unlabeled rows alone pass them too.
EVERY_SIZE = (
    *(23, 31, 32, 33, 47, 63, 64, 65, 100, 127, 128, 129, 200, 255, 256, 257, 300),
    *(512, 513, 700, 1024, 1025, 1300, 2311, 4097),
)

# Each size is at most about twice the last, so that the time of the next can be forecast.
LARGE = (30, 50, 80, 150, 290, 600, 1201)
MEDIUM = (25, 40, 70, 125, 250, 400)
SMALL = (24, 36, 50, 75, 100)
# Past 2^15 and 2^16, for the components that hold no m x m matrix.
MANY_ROWS = 70_001
UP_TO_5000 = (40, 100, 250, 600, 1300, 2600, 5000)
HUGE = (*UP_TO_5000, 10_000, 20_000, 40_000, MANY_ROWS, 140_000)


@dataclass(frozen=True)
class Kind:
    """`build` gives a case of m rows. It has the rows X in place of K, D or W, if it can."""

    tier: str  # "tiny", "real", "hard" or "large"
    name: str
    sizes: Sequence[int]  # ascending
    build: Callable[[Generator, int], Case]
    needs_double: bool = False  # Single precision cannot hold its input, or its answer.
    needs_matrix: bool = False  # No rows give its matrix.
    needs_rows: bool = False  # It tests how the candidate makes its own matrix.
    needs_claim: str = ""  # It is only for a candidate that makes this claim, one of CLAIMS.
    # Each makes a case from the built one, and they are sent in a row. `dict` leaves it as it is.
    variations: Sequence[Callable[[Case], Case]] = (dict,)


def repeated(sizes: Sequence[int], times: int) -> list[int]:
    """For a kind that draws one of several forms, or whose single case may well miss its bug."""
    return sorted(list(sizes) * times)


def pick(rng: Generator, *options: T) -> T:
    """An option that is listed twice is twice as likely."""
    return options[rng.integers(len(options))]


def one_in(times: int, rng: Generator) -> bool:
    return bool(rng.integers(times) == 0)


def rows_in(case: Case) -> int:
    """The number of rows, m, of a case that has the rows X or a matrix of them."""
    return next(len(case[name]) for name in ("X", "K", "D", "W") if name in case)
