"""The one contract that every method keeps. docs/architecture.md has an example."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from typing import Generic

from ..base.arrays import Array
from .memory import Size, one_matrix
from .one_vs_rest import OneVsRest
from .problem import Problem
from .result import Details, Transduction
from .settings import MAX_ROWS, Settings

__all__ = ["Explanation", "Extension", "Method", "OneVsRest", "Problem", "Transduction"]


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
    _: KW_ONLY
    name: str = "unnamed"  # for messages and tables. One in METHODS goes by its key there.
    # What `explain` may give as columns and as sources. A final * stands for a class's name.
    columns: tuple[str, ...] = ()
    sources: tuple[str, ...] = ("svm",)
    extension: Extension = Extension.SVM
    takes_class_weight: bool = False
    memory: Callable[[Size], float] = one_matrix  # in bytes
    max_rows: float = MAX_ROWS  # unless the caller gives another limit
    sample: int = 2000  # unlabeled rows that `label` transduces past that; see docs/models.md
    exact_delta_rows: float = math.inf  # Among more rows, delta is estimated from a sample.
    model_rows: int | None = None  # unlabeled rows from which its model learns, if not all
    # For a method that reads a setting in a way of its own: the settings as it means them.
    adjust: Callable[[Settings], Settings] | None = None
    # For a method that goes wrong in a way of its own: the likely cause of a doubtful result.
    likely_cause: Callable[[Problem, Transduction[Details]], str | None] | None = None

    def __repr__(self) -> str:
        return f"<the method {self.name}>"

    def result_on(self, problem: Problem) -> Transduction[Details]:
        """As `run`, but several methods on one problem share the result."""
        return problem.once(self.run, lambda: self.run(problem))
