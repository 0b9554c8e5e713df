"""What an exercise consists of."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

# What a function returned, as numbers with names: for the SVM, {"alpha": ..., "b": ...}.
Values: TypeAlias = Mapping[str, Any]

WORKED_EXAMPLE = "the worked example"
ODD_INPUTS = "odd inputs"
CASES = 300  # the number of odd inputs, as in `s3vm-ref check`


@dataclass(frozen=True)
class Example:
    """An input that is small enough to work by hand, and has one right answer."""

    story: str  # what the input is
    arguments: Mapping[str, Any]  # in the order of the function's parameters
    working: str = ""  # how the right answer comes about


@dataclass(frozen=True)
class Part:
    """One function on a few examples. It earns a point if it gets them all right."""

    function: str
    read: Callable[..., Values]  # takes what the function returned, then its arguments by name
    examples: Sequence[Example]
    title: str = ""  # if it is not the name of the function
    shown_only: Sequence[str] = ()  # values that help the student, and are not compared
    reminder: str = ""  # what the symbols in the examples' working mean
    # Common mistakes: the words for each, and a version of the function that makes it.
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.title or self.function


@dataclass(frozen=True)
class Exercise:
    """A starter's functions, and the inputs on which they are graded."""

    name: str
    worked_example: Example  # the one that the chapter works by hand. It is for `main`.
    main: Part  # the function that uses all the others. It needs no examples if the starter has it.
    helpers: Sequence[Part] = ()  # Each follows those that it calls.
    # The last part tries odd inputs. Either this component of `s3vm-ref check` supplies them,
    component: str = ""
    check_options: Mapping[str, str] = field(default_factory=dict)
    # or this draws arguments from a random generator, and the textbook has the right answers.
    draw: Callable[[np.random.Generator], Mapping[str, Any]] | None = None
    # What to look at in an odd input that fails, given its arguments by name.
    hints: Callable[..., Iterable[str]] = lambda **_: ()
    answer_file: str = ""  # inside s3vm_ref, if the answer is not in the paper's part of textbook/

    @cached_property
    def parts(self) -> list[Part]:
        """In the order in which they are graded."""
        main = self.main
        first = Part(
            main.function, main.read, [self.worked_example], WORKED_EXAMPLE, main.shown_only
        )
        return [part for part in (first, *self.helpers, main) if part.examples]

    @property
    def part_names(self) -> list[str]:
        return [*(part.name for part in self.parts), ODD_INPUTS]

    @property
    def function(self) -> str:
        return self.main.function

    @property
    def stem(self) -> str:
        """The name, as Python needs it in the name of a file."""
        return self.name.replace("-", "_")


def named(*names: str) -> Callable[..., Values]:
    """The `read` of a function that returns one array or number, or else a tuple of them."""

    def read(returned: Any, **_: Any) -> Values:
        values = [returned] if len(names) == 1 else returned
        return dict(zip(names, values, strict=True))

    return read
