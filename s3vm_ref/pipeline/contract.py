"""The one contract that every method keeps."""

from collections.abc import Callable
from dataclasses import dataclass

from ..base.arrays import Array
from .problem import Problem, Side
from .result import Transduction

__all__ = ["Explanation", "Method", "Problem", "Side", "Transduction"]


@dataclass(frozen=True)
class Explanation:
    """Why the unlabeled rows got their labels."""

    source: Array  # for each row, the name of what decided it
    columns: dict[str, Array]  # for each row, the values that decided it
    sentences: list[str]


@dataclass(frozen=True)
class Method:
    # Scores the unlabeled rows for each class, and hands those scores to `Problem.answer`.
    run: Callable[[Problem], Transduction]
    # Gets a result whose classes are 0, 1, 2 and so on, and the name of each.
    explain: Callable[[Transduction, Array], Explanation]
    matrices: int = 1  # of size m x m, at the peak
    sample: int = 2000  # unlabeled rows to transduce in a large table; see docs/models.md
