"""One candidate under test: call it, judge it, and keep a record."""

import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from ...base.validation import warn
from .calling import call, copied_arguments, overwritten
from .cases import Case
from .component import Answer, Component
from .invariants import Violation
from .outcomes import CheckFailure, Coverage, Report
from .process import Child

clock = time.perf_counter

# A local search is compared with the reference's on so many cases of these sizes.
COMPARISONS, COMPARED_ROWS = 24, range(40, 131)
MUCH_WORSE = 1.25  # times the reference's objective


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
        self.skipped = 0  # cases for which there was no time
        self._passed: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._non_trivial = 0
        self._overwritten: set[str] = set()
        self._returned: set[str] = set()  # the names of its outputs
        self._excesses: list[float] = []

    def judge(self, case: Case) -> tuple[Answer, bool]:
        """The answer to one input, and whether that was non-trivial. Or raises a CheckFailure."""
        answer = {}
        try:
            answer = self.component.answer(case, self._call(case))
            return answer, self.component.verify(case, answer, self.tolerance)
        except Violation as violation:
            failure = CheckFailure(self.component, case, violation)
            failure.answer = answer
            raise failure from violation.__cause__

    def failure_on(self, case: Case) -> CheckFailure | None:
        try:
            self.judge(case)
        except CheckFailure as failure:
            return failure
        return None

    def count(self, tier: str, kind: str, make: Callable[[], Case]) -> None:
        """Judge a case, and count it for the report. `make` is kept, to build the case again."""
        case = make()
        answer, non_trivial = self.judge(case)
        m, component = self.component.size(case), self.component
        self.history.append((m, make))
        self._passed[tier].append((m, kind))
        self._non_trivial += non_trivial
        self._returned.update(answer)
        worthwhile = m in COMPARED_ROWS or tier == "your data"
        if component.excess and worthwhile and len(self._excesses) < COMPARISONS:
            self._excesses.append(component.excess(component.with_matrix(case), answer))

    def _call(self, case: Case) -> Any:
        if isinstance(self.candidate, Child):
            reply = self.candidate(*case.values())
            self.seconds = self.candidate.seconds
            self._overwritten.update(self.candidate.overwritten)
            return reply
        arguments = copied_arguments(self.component, case)
        start = clock()
        returned = call(self.component, self.candidate, arguments)
        self.seconds = clock() - start
        self._overwritten.update(overwritten(case, arguments))
        return returned

    def report(self) -> Report:
        if self._overwritten:
            names = " and ".join(sorted(self._overwritten))
            message = (
                f"the candidate overwrites its input {names}, which its callers may still need"
            )
            warn(message, UserWarning)
        unjudged = self.component.unjudged_without
        unseen = [
            f"without {name}: {unjudged[name]}" for name in unjudged if name not in self._returned
        ]
        covered = []
        for tier, cases in self._passed.items():
            sizes, kinds = zip(*cases)
            named_kinds = tuple(kind for kind in dict.fromkeys(kinds) if kind)
            covered.append(Coverage(tier, sizes, named_kinds))
        return Report(
            cases=len(self.history),
            non_trivial=self._non_trivial,
            covered=tuple(covered),
            not_covered=(*self.not_covered, *unseen),
            notes=self._notes(),
            skipped=self.skipped,
        )

    def _notes(self) -> tuple[str, ...]:
        # Any local search is unlucky now and then.
        worse = [excess for excess in self._excesses if excess > MUCH_WORSE]
        if len(worse) <= len(self._excesses) / 5:
            return ()
        return (
            f"its local optimum is much worse than the reference's on {len(worse)} of "
            f"{len(self._excesses)} cases, with up to {max(worse):.3g} times the objective",
        )
