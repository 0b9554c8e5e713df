"""Put a fault into words from which a student can find it."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..exercises.definition import Example, Part
from .comparison import Comparison, close
from .grades import WIDTH, Fault
from .worker import Reply

MOST_PRINTED_LINES = 12
MISSING = "NameError: there is no function named"

ODD_OPENING = (
    "Your code gets the examples right. An invariant is a statement that every right answer "
    "satisfies, and here is the smallest input found on which yours does not. There may be more "
    "right answers than the one shown. Rows are numbered among all m, the labeled ones first."
)

# Errors whose own words do not help a student, by a part of those words.
ADVICE = {
    "Rank(A) < p": (
        "This is cvxopt, the solver, saying that it could not solve a system of equations. "
        "Usually P has a negative eigenvalue, so that there is no bowl to find the bottom of. "
        "Check that P is Q, and not -Q. Chapter 1 lists the other causes."
    ),
    "domain error": "cvxopt says this if it meets a NaN, or if P has a negative eigenvalue.",
    "must be a 'd'": "cvxopt wants floats, and y holds integers. Multiply it by 1.0.",
    "Singular matrix": "The matrix has no inverse. Print it, and compare it with the working.",
}


def explain_error(
    part: str, reply: Reply, function: str = "", example: Example | None = None
) -> Fault:
    """The fault for code that returned nothing: its error, the call, and any advice."""
    if reply.error.startswith("NotImplementedError: write "):  # A starter's "write solve_dual".
        return Fault(part, f"{reply.error.split()[-1]} is not written yet", "")
    if reply.error.startswith(MISSING):
        return Fault(part, reply.error.removeprefix("NameError: "), "")
    lines = _describe(function, example) if example else []
    lines += reply.where.splitlines()
    lines += [_fill(advice) for words, advice in ADVICE.items() if words in reply.error]
    if example and example.working:
        lines.append(_fill(f"The working: {example.working}"))
    return Fault(part, reply.error, "\n".join(lines + _printed(reply.printed)))


def explain_values(
    part: Part, example: Example, comparison: Comparison, mistakes: Sequence[str], printed: str
) -> Fault:
    """The student's function returned something wrong."""
    lines = _describe(part.function, example)
    for name, yours in comparison.yours.items():
        right = comparison.right[name]
        if name in part.shown_only:
            lines.append(f"{name}:")
        elif name in comparison.wrong:
            lines.append(f"{name}: wrong. {_resemblance(yours, right)}".strip())
        else:
            lines.append(f"{name}: right.")
            continue
        lines += [_beside("  yours ", _tidy(yours)), _beside("  right ", _tidy(right))]
    if part.reminder:
        lines.append(_fill(f"Recall: {part.reminder}"))
    if example.working:
        lines.append(_fill(f"The working: {example.working}"))
    lines += [_fill(f"One way to get your answer: {words}.") for words in mistakes]

    # The summary has only the first value that was shown in full.
    first = next(name for name in comparison.yours if name in [*comparison.wrong, *part.shown_only])
    yours, right = (
        _one_line(_tidy(values[first])) for values in (comparison.yours, comparison.right)
    )
    summary = f"{first} is {yours}, and should be {right}"
    return Fault(part.name, summary, "\n".join(lines + _printed(printed)))


def explain_odd_input(
    part: str, invariant: str, failure: str, hints: Sequence[str], printed: str
) -> Fault:
    lines = [_fill(ODD_OPENING), failure, *map(_fill, hints), *_printed(printed)]
    return Fault(part, f"it breaks the invariant {invariant}", "\n".join(lines))


def _describe(function: str, example: Example) -> list[str]:
    lines = [_fill(example.story), f"The call was {function}({', '.join(example.arguments)}), with"]
    return lines + [_beside(f"  {name} = ", value) for name, value in example.arguments.items()]


def _resemblance(yours: Any, right: Any) -> str:
    """How a wrong value is related to the right one, if that is simple."""
    if not isinstance(yours, np.ndarray) or not isinstance(right, np.ndarray):
        return "It has not the form that the starter asks for."
    if yours.shape != right.shape:
        return f"Its shape is {yours.shape}, and should be {right.shape}."
    if not np.isfinite(yours).all():
        return "Look for a division by 0, or the mean of nothing."
    if close(yours, -right):
        return "Its sign is the wrong way round."
    # With fewer than three different numbers, any of the relations below could be chance.
    if len(np.unique(right.round(4))) < 3:
        return ""
    if close(yours, right**2):
        return "It is the square of the right one."
    # The multiple and the shift that fit best, by least squares.
    factor, shift = np.sum(yours * right) / np.sum(right**2), np.mean(yours - right)
    if factor > 0 and close(yours, factor * right):
        return f"It is {factor:.3g} times the right one."
    if close(yours, right + shift):
        return f"Every entry is off by {shift:+.3g}."
    return ""


def _tidy(value: Any) -> Any:
    """A solver's 1e-13 becomes the 0 that it stands for. Adding 0 turns -0.0 into 0.0."""
    if isinstance(value, tuple):
        return tuple(map(_tidy, value))
    return np.asarray(value.round(6) + 0) if isinstance(value, np.ndarray) else value


def _show(value: Any) -> str:
    """An argument or an answer as text, cut short if it is long."""
    if isinstance(value, tuple):
        return f"({', '.join(map(_one_line, value))})"
    if isinstance(value, float):
        return _number(value)
    if isinstance(value, np.ndarray):
        # The entries of a matrix get one width, so that its columns line up.
        width = max(map(len, map(_number, value.flat)), default=0) if value.ndim > 1 else 0
        return np.array2string(
            value, WIDTH - 20, formatter={"all": lambda x: _number(x).rjust(width)}, threshold=150
        )
    return textwrap.shorten(repr(value), 3 * WIDTH)


def _number(value: Any) -> str:
    return f"{float(value):.5g}"


def _one_line(value: Any) -> str:
    return textwrap.shorten(_show(value), 60, placeholder=" ...").replace("[ ", "[")


def _beside(title: str, value: Any) -> str:
    return title + _show(value).replace("\n", "\n" + " " * len(title))


def _printed(text: str) -> list[str]:
    lines = text.splitlines()[-MOST_PRINTED_LINES:]
    return ["Your code printed:", *(f"  {line}" for line in lines)] if lines else []


def _fill(text: str) -> str:
    return textwrap.fill(text, WIDTH - 4)
