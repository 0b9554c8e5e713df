"""The one contract that every method keeps. docs/architecture.md has an example."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from typing import Generic

from ..base.arrays import Array
from .cost import Cost, Size, growing_time, matrix_bytes
from .problem import Problem
from .result import Details, Transduction
from .settings import Settings
from .side import Side

__all__ = ["Explanation", "Extension", "Method", "Problem", "Side", "Transduction"]

USUAL_TIME = growing_time(squared=1.0)  # about that of TSVM


@dataclass(frozen=True)
class Explanation:
    """Why the unlabeled rows got their labels."""

    source: Array  # for each row, the name of what decided it
    columns: dict[str, Array]  # for each row, the values that decided it
    sentences: list[str]


class Extension(Enum):
    """How a method's labels reach the rows that it has not seen."""

    SVM = auto()  # by an SVM that is trained on those labels
    NEIGHBOURS = auto()  # by the weighted mean of the scores of the rows nearby


@dataclass(frozen=True)
class Method(Generic[Details]):
    """All that the rest of the package knows of a method."""

    # Scores the unlabeled rows for each class, and hands those scores to `Problem.answer`.
    run: Callable[[Problem], Transduction[Details]]
    # Gets a result whose classes are 0, 1, 2 and so on, and the name of each.
    explain: Callable[[Transduction[Details], Array], Explanation]
    # How many m x m matrices it holds at once. With none, `max_rows` limits only the labeled rows.
    matrices: int = 1
    sample: int = 2000  # unlabeled rows to transduce in a large table; see docs/models.md
    _: KW_ONLY
    # What `explain` may give as columns and as sources. A final * stands for a class's name.
    columns: tuple[str, ...] = ()
    sources: tuple[str, ...] = ("svm",)
    extension: Extension = Extension.SVM
    takes_class_weight: bool = False
    memory: Callable[[Size], float] | None = None  # in bytes, if `matrices` does not tell it
    seconds: Callable[[Size], float] = USUAL_TIME
    # For a method that reads a setting in a way of its own: the settings as it means them.
    adjust: Callable[[Settings], Settings] | None = None
    # For a method that goes wrong in a way of its own: the likely cause of a doubtful result.
    likely_cause: Callable[[Problem, Transduction[Details]], str | None] | None = None

    def cost(self, size: Size) -> Cost:
        memory = self.memory(size) if self.memory else self.matrices * matrix_bytes(size.rows)
        return Cost(memory, self.seconds(size))
