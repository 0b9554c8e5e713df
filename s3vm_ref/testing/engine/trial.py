"""One candidate under test: call it, judge it, and keep a record."""

from collections.abc import Callable
from typing import Any

from ...base.validation import check_range, warn
from .budget import TIERS, Rung
from .calling import call, copied_arguments, overwritten
from .cases import Case
from .component import Answer, Component
from .invariants import Violation
from .outcomes import CheckFailure, Coverage, KindResult, Report
from .process import Child
from .stopwatch import Stopwatch

# A local search is compared with the reference's on so many cases of these sizes.
COMPARISONS, COMPARED_ROWS = 24, range(40, 131)
MUCH_WORSE = 1.25  # times the reference's objective


class Trial:
    def __init__(
        self, component: Component, candidate: Callable[..., Any], tolerance: float | None
    ) -> None:
        if tolerance is not None:
            check_range("tolerance", tolerance, 0, 1)
        self.component, self.candidate, self.tolerance = component, candidate, tolerance
        self.timeout = candidate.timeout if isinstance(candidate, Child) else float("inf")
        self.calls = 0
        self.processor_seconds = 0.0  # of the last call, in all its threads
        self.waited = 0.0  # the seconds on the clock for it
        # Each case so far: "passed", "skipped", or the first failure of the same kind as its own.
        self.results: list[tuple[Rung, str | CheckFailure]] = []
        self.failures: dict[str, CheckFailure] = {}  # by kind
        self.not_covered: list[str] = []
        self._non_trivial = 0
        self._overwritten: set[str] = set()
        self._returned: set[str] = set()  # the names of its outputs
        self._excesses: list[float] = []

    @property
    def seconds(self) -> float:
        """The last call's processor time, in which threads that run at once count once."""
        return min(self.processor_seconds, self.waited)

    @property
    def history(self) -> list[Rung]:
        """The cases that it has passed."""
        return [rung for rung, result in self.results if result == "passed"]

    def judge(self, case: Case, only_form: bool = False) -> tuple[Answer, bool]:
        """The answer to one input, and whether that was non-trivial. Or raises a CheckFailure.

        With `only_form`, any answer of the right shape passes.
        """
        answer = {}
        try:
            answer = self.component.answer(case, self._call(case))
            if only_form:
                return answer, False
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

    def attempt(self, rung: Rung) -> CheckFailure | None:
        """Judge a case. If it passes, count it for the report."""
        component = self.component
        case = component.arguments(rung.build())
        try:
            answer, non_trivial = self.judge(case)
        except CheckFailure as failure:
            return failure
        self.results.append((rung, "passed"))
        self._non_trivial += non_trivial
        self._returned.update(answer)
        is_compared = rung.m in COMPARED_ROWS or rung.tier == "your data"
        if component.excess and is_compared and len(self._excesses) < COMPARISONS:
            self._excesses.append(component.excess(component.with_matrix(case), answer))
        return None

    def skip(self, rung: Rung) -> None:
        self.results.append((rung, "skipped"))

    def _call(self, case: Case) -> Any:
        self.calls += 1
        if isinstance(self.candidate, Child):
            child, watch = self.candidate, Stopwatch()
            try:
                reply = child(*case.values())
            except Violation:  # A program that has ended cannot be asked for its processor time.
                self.processor_seconds = self.waited = watch.elapsed
                raise
            self.processor_seconds, self.waited = child.seconds, child.waited
            self._overwritten.update(child.overwritten)
            return reply
        arguments, watch = copied_arguments(self.component, case), Stopwatch()
        try:
            returned = call(self.component, self.candidate, arguments)
        finally:
            self.processor_seconds, self.waited = watch.processor_seconds, watch.elapsed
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
        skipped = [rung for rung, result in self.results if result == "skipped"]
        return Report(
            cases=len(self.history),
            non_trivial=self._non_trivial,
            covered=self._covered(),
            not_covered=(*_for_lack_of_time(skipped), *self.not_covered, *unseen),
            notes=self._notes(),
            skipped=len(skipped),
            failures=tuple(self.failures.values()),
            kinds=self._by_kind(),
        )

    def _covered(self) -> tuple[Coverage, ...]:
        covered = []
        for tier in dict.fromkeys([*TIERS, *(rung.tier for rung in self.history)]):
            if passed := [rung for rung in self.history if rung.tier == tier]:
                kinds = dict.fromkeys(rung.kind for rung in passed if rung.kind)
                covered.append(Coverage(tier, tuple(rung.m for rung in passed), tuple(kinds)))
        return tuple(covered)

    def _by_kind(self) -> tuple[KindResult, ...]:
        results: dict[tuple[str, str], list[str | CheckFailure]] = {}
        for rung, result in self.results:
            results.setdefault((rung.tier, rung.kind), []).append(result)
        return tuple(
            KindResult(
                *names,
                passed=own.count("passed"),
                skipped=own.count("skipped"),
                failures=tuple(one for one in own if isinstance(one, CheckFailure)),
            )
            for names, own in results.items()
        )

    def _notes(self) -> tuple[str, ...]:
        """A note if the candidate's local optimum is often much worse than the reference's."""
        # Any local search is unlucky now and then.
        worse = [excess for excess in self._excesses if excess > MUCH_WORSE]
        if len(worse) <= len(self._excesses) / 5:
            return ()
        return (
            f"its local optimum is much worse than the reference's on {len(worse)} of "
            f"{len(self._excesses)} cases, with up to {max(worse):.3g} times the objective",
        )


def _for_lack_of_time(skipped: list[Rung]) -> list[str]:
    if not skipped:
        return []
    # In reverse, so that each kind ends up with the first size that was skipped.
    least = {rung.kind or "tiny cases": rung.m for rung in reversed(skipped)}
    kinds = "; ".join(f"{name} from {m:,} rows" for name, m in sorted(least.items()))
    return [f"for lack of time: {kinds}"]
