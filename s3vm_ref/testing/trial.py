"""One candidate under test: call it, judge it, and keep a record."""

import copy
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from ..base.validation import warn
from .component import Component, rows_of
from .invariants import Invariant, Violation
from .outcomes import CheckFailure, Coverage, Report
from .process import Child
from .seeded.kind import Case

clock = time.perf_counter

# A local search is compared with the reference's on so many cases of these sizes.
COMPARISONS, COMPARED_ROWS, MUCH_WORSE = 24, range(40, 131), 1.25


def overwritten(case: Case, arguments: Case) -> list[str]:
    return [name for name in case if not np.array_equal(case[name], arguments[name])]


class Trial:
    def __init__(
        self, component: Component, candidate: Callable[..., Any], tolerance: float | None
    ) -> None:
        self.component, self.candidate, self.tolerance = component, candidate, tolerance
        # What it has passed, each as its size and a way to make it again: large cases are not kept.
        self.history: list[tuple[int, Callable[[], Case]]] = []
        self.seconds = 0.0  # that the last call took
        self.timeout = candidate.timeout if isinstance(candidate, Child) else float("inf")
        self.not_covered: list[str] = []
        self._passed: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._non_trivial = 0
        self._overwritten: set[str] = set()
        self._excesses: list[float] = []

    def judge(self, case: Case) -> tuple[Any, bool]:
        """The answer to one input, and whether that was non-trivial. Or raises a CheckFailure."""
        try:
            returned = self._call(case)
            return returned, self.component.verify(case, returned, self.tolerance)
        except Violation as violation:
            raise CheckFailure(self.component, case, violation) from violation.__cause__

    def failure_on(self, case: Case) -> CheckFailure | None:
        try:
            self.judge(case)
        except CheckFailure as failure:
            return failure
        return None

    def count(self, tier: str, kind: str, make: Callable[[], Case]) -> None:
        """Judge a case that the report counts."""
        case = make()
        returned, non_trivial = self.judge(case)
        m, component = rows_of(case), self.component
        self.history.append((m, make))
        self._passed[tier].append((m, kind))
        self._non_trivial += non_trivial
        worthwhile = m in COMPARED_ROWS or tier == "your data"
        if component.excess and worthwhile and len(self._excesses) < COMPARISONS:
            answer = component.answer(case, returned)
            self._excesses.append(component.excess(component.with_matrix(case), answer))

    def _call(self, case: Case) -> Any:
        arguments, start = copy.deepcopy(case), clock()
        try:
            returned = self.candidate(*arguments.values())
        except Violation:
            raise
        except Exception as error:
            raise Violation(Invariant.ANSWERS, "an answer", repr(error)) from error
        self.seconds = clock() - start
        if isinstance(self.candidate, Child):
            self.seconds = self.candidate.seconds
            self._overwritten.update(self.candidate.overwritten)
        self._overwritten.update(overwritten(case, arguments))
        return returned

    def report(self) -> Report:
        if self._overwritten:
            names = " and ".join(sorted(self._overwritten))
            message = (
                f"the candidate overwrites its input {names}, which its callers may still need"
            )
            warn(message, UserWarning)
        covered = []
        for tier, cases in self._passed.items():
            sizes, kinds = zip(*cases)
            covered.append(Coverage(tier, sizes, tuple(filter(None, dict.fromkeys(kinds)))))
        counts = len(self.history), self._non_trivial
        return Report(*counts, tuple(covered), tuple(self.not_covered), self._notes())

    def _notes(self) -> tuple[str, ...]:
        # Any local search is unlucky now and then.
        worse = [excess for excess in self._excesses if excess > MUCH_WORSE]
        if len(worse) <= len(self._excesses) / 5:
            return ()
        return (
            f"its local optimum is much worse than the reference's on {len(worse)} of "
            f"{len(self._excesses)} cases, with up to {max(worse):.3g} times the objective",
        )
