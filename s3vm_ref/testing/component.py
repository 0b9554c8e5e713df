"""What it takes to check one algorithm."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from hypothesis.strategies import SearchStrategy

from ..arrays import Floats
from ..experiments.data import load
from ..kernels import default_width, distances, gaussian_kernel
from .invariants import Invariant, Violation
from .strategies import Problem

Case: TypeAlias = dict[str, Any]  # a candidate's arguments, in order
Answer: TypeAlias = dict[str, Floats]

REAL_SET = "wdbc"


@dataclass(frozen=True)
class Component:
    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    shapes: Callable[..., Sequence[tuple[int, ...]]]  # of the outputs, given the inputs
    cases: Callable[[bool], SearchStrategy[Case]]  # given whether to include extreme scales
    real_case: Callable[[Problem], Case]
    reference: Callable[..., Any]
    # Given the inputs, the outputs and a tolerance: raises a Violation, or says if the case was
    # non-trivial. It works from the definitions, so that it also tests the reference.
    judge: Callable[..., bool]
    non_trivial: str
    tolerance: float = 1e-6
    rare_cases: Sequence[Case] = ()  # too particular to be drawn

    def named(self, returned: Any) -> Mapping[str, Any]:
        """A candidate's return value, by the name of each output."""
        if isinstance(returned, Mapping):
            return returned
        values = [returned] if len(self.outputs) == 1 else returned
        fits = isinstance(values, (tuple, list)) and len(values) == len(self.outputs)
        Invariant.WELL_FORMED.require(fits, f"a tuple ({', '.join(self.outputs)})", returned)
        return dict(zip(self.outputs, values))

    def verify(self, case: Case, returned: Any, tolerance: float | None = None) -> bool:
        named, answer = self.named(returned), {}
        for name, shape in zip(self.outputs, self.shapes(**case)):
            expected = f"{name}: finite numbers of shape {shape}"
            try:
                answer[name] = value = np.asarray(named[name]).astype(
                    np.float64, casting="same_kind"
                )
            except (KeyError, TypeError, ValueError):
                raise Violation(Invariant.WELL_FORMED, expected, named) from None
            Invariant.WELL_FORMED.require(value.shape == shape, expected, f"shape {value.shape}")
            Invariant.WELL_FORMED.require(np.isfinite(value).all(), expected, value)
        with np.errstate(over="ignore", invalid="ignore"):  # A wild answer fails its comparison.
            tolerance = self.tolerance if tolerance is None else tolerance
            return bool(self.judge(**case, **answer, tolerance=tolerance))


def real_problem() -> Problem:
    """A bundled set with 10 labels, on which candidates are timed."""
    data = load(REAL_SET).as_in_paper()
    L, U = data.split(10, 0)
    return Problem(data.X[np.append(L, U)], data.y[L])


def real_kernel(problem: Problem) -> Floats:
    D = distances(problem.X)
    return gaussian_kernel(D, default_width(D))
