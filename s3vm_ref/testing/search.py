"""Try a candidate on many inputs, and shrink the first one that it fails."""

import copy
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import hypothesis
import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity

from ..validation import check_count, check_range
from .component import Case, Component
from .invariants import Invariant, Violation

SHRINK_SECONDS = 20


@dataclass(frozen=True)
class Report:
    cases: int
    non_trivial: int


class CheckFailure(AssertionError):
    """A broken invariant, with the smallest input that was found to break it."""

    def __init__(self, component: Component, case: Case, violation: Violation) -> None:
        self.case, self.invariant = case, violation.invariant
        statement, source = self.invariant.value
        lines = [f"{component.name} breaks {self.invariant.name} ({source}): {statement}."]
        shown = case | {"expected": violation.expected, "actual": violation.actual}
        for name, value in shown.items():
            lines.append(f"  {name:>10}: " + _show(value).replace("\n", "\n" + " " * 14))
        super().__init__("\n".join(lines))


class Hang(Violation):
    """No answer in time. Shrinking that would mean waiting again at every step."""


class _Stop(BaseException):
    """Leaves Hypothesis at once, which an ordinary exception would not."""


def try_case(
    component: Component, candidate: Callable[..., Any], case: Case, tolerance: float | None
) -> bool:
    """Judge the candidate on one input. True if that was a non-trivial one."""
    try:
        try:
            returned = candidate(*copy.deepcopy(case).values())
        except Violation:
            raise
        except Exception as error:
            raise Violation(Invariant.ANSWERS, "an answer", repr(error)) from error
        return component.verify(case, returned, tolerance)
    except Violation as violation:
        raise CheckFailure(component, case, violation) from violation


def for_each_case(
    component: Component, visit: Callable[[Case], object], cases: int, seed: int, extreme: bool
) -> None:
    check_count("cases", cases)

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=cases,
        database=None,
        deadline=None,
        phases=(Phase.generate, Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(component.cases(extreme))
    def drawn(case: Case) -> None:
        visit(case)

    drawn()
    for case in component.rare_cases:
        visit(case)


@dataclass(frozen=True)
class Check:
    """Call it with a candidate. It returns a Report, or raises a CheckFailure."""

    component: Component

    def __call__(
        self,
        candidate: Callable[..., Any],
        *,
        cases: int = 300,
        seed: int = 0,
        tolerance: float | None = None,
        extreme_scales: bool = False,
    ) -> Report:
        if tolerance is not None:
            check_range("tolerance", tolerance, 0, 1)
        passed: list[bool] = []
        failures: list[tuple[float, CheckFailure]] = []

        def visit(case: Case) -> None:
            if failures and time.monotonic() > failures[0][0] + SHRINK_SECONDS:
                raise _Stop
            try:
                passed.append(try_case(self.component, candidate, case, tolerance))
            except CheckFailure as failure:
                failures.append((time.monotonic(), failure))
                if isinstance(failure.__cause__, Hang):
                    raise _Stop from None
                raise

        try:
            for_each_case(self.component, visit, cases, seed, extreme_scales)
        except (Exception, _Stop):
            # Hypothesis has errors of its own for a candidate that fails only now and then.
            if not failures:
                raise
        if failures:
            # Of the smallest inputs, the last that was tried is the simplest.
            raise min((failure for _, failure in reversed(failures)), key=_size)
        return Report(len(passed), sum(passed))


def _size(failure: CheckFailure) -> int:
    return sum(np.size(value) for value in failure.case.values())


def _show(value: object) -> str:
    if isinstance(value, np.ndarray):
        digits = {"float_kind": lambda number: f"{number:.8g}"}
        return np.array2string(value, 86, formatter=digits)  # type: ignore[arg-type]
    return "\n".join(map(_show, value)) if isinstance(value, tuple) else str(value)[:2000]
