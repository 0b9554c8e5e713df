"""Compare what a student's function returned with the right answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...base.arrays import Floats
from ..exercises.definition import Part

# Of the largest number in a value. The examples are chosen so that a mistake makes far more
# difference, and a solver that stops at its usual accuracy makes less.
RELATIVE_ERROR = 5e-3
ABSOLUTE_ERROR = 1e-4  # for a value that is all 0


@dataclass(frozen=True)
class Comparison:
    yours: Mapping[str, Any]
    right: Mapping[str, Any]
    wrong: list[str]  # the names of the values that differ

    @property
    def agrees(self) -> bool:
        return not self.wrong


def compare(part: Part, arguments: Mapping[str, Any], yours: Any, right: Any) -> Comparison:
    """`yours` and `right` are what two versions of the part's function returned."""
    right_values = _values(part, arguments, right)
    try:
        your_values = _values(part, arguments, yours)
    except (TypeError, ValueError, LookupError):  # It has not even the form of an answer.
        return Comparison({"the result": yours}, {"the result": right}, ["the result"])
    wrong = [
        name
        for name, value in right_values.items()
        if name not in part.shown_only and not close(your_values[name], value)
    ]
    return Comparison(your_values, right_values, wrong)


def close(yours: Floats, right: Floats) -> bool:
    allowed = RELATIVE_ERROR * np.max(abs(right), initial=0) + ABSOLUTE_ERROR
    return yours.shape == right.shape and bool(np.all(abs(yours - right) <= allowed))


def _values(part: Part, arguments: Mapping[str, Any], returned: Any) -> dict[str, Floats]:
    with np.errstate(all="ignore"):  # A wild answer simply fails its comparison.
        values = part.read(returned, **arguments)
    # Casting only "same_kind" refuses text and None, which would otherwise become numbers.
    return {
        name: np.asarray(value).astype(np.float64, casting="same_kind")
        for name, value in values.items()
    }
