"""Try a candidate on tier after tier of inputs, and shrink the first one that it fails."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from ...base.validation import check_choice, check_count, check_range, with_default_float_errors
from . import trial as trials
from .budget import BUDGETS, Budget, Forecast, Rung, rungs
from .cases import Case
from .component import Component
from .drawing import for_each_drawn
from .invariants import Hang, Invariant
from .outcomes import CheckFailure, Report
from .precision import is_single
from .shrink import earlier_calls, recurs_alone, shrink, size_of
from .trial import Trial
from .user_cases import cases_on

SHRINK_SECONDS = 10


@dataclass(frozen=True)
class Check:
    """Call it with a candidate. It returns a Report, or raises a CheckFailure."""

    component: Component

    def __call__(
        self,
        candidate: Callable[..., Any],
        *,
        cases: int = Component.tiny_cases,
        seed: int = 0,
        tolerance: float | None = None,
        extreme_scales: bool = False,
        budget: str = "default",
        inputs: str = "matrix",
        data: Any = None,
        sparse: bool = False,
        direct: bool = False,
        exact: bool = False,
    ) -> Report:
        """Check the candidate. docs/checking.md has each component's arguments.

        cases           the number of tiny cases, which come before the larger ones
        tolerance       FLOAT32 for a candidate that computes in single precision
        extreme_scales  also try tiny cases of very small and very large data
        budget          "tiny", "quick", "default" or "thorough"
        inputs          "rows" for a candidate that takes X, and makes K, D or W itself
        data            your own data in place of ours: X, (X, y), or a dict of the arguments
        sparse          give X or W as a SciPy CSR matrix
        direct          it solves equation 1 directly, so try graphs too weak for an iteration
        exact           it keeps its kernel in double precision, so hold it to that
        """
        __tracebackhide__ = True  # for pytest
        component = self.component.taking(inputs)
        component = component.claiming(sparse=sparse, direct=direct, exact=exact)
        try:
            return run_check(
                component, candidate, cases, seed, tolerance, extreme_scales, budget, data
            )
        except CheckFailure as failure:
            # The engine's own frames would bury the candidate's, which are in the cause.
            raise failure.with_traceback(None) from failure.__cause__


@with_default_float_errors
def run_check(
    component: Component,
    candidate: Callable[..., Any],
    cases: int,
    seed: int,
    tolerance: float | None,
    extreme_scales: bool,
    budget: str,
    data: Any,
) -> Report:
    """The tiny cases, the rare ones, and then the seeded kinds from their smallest sizes up."""
    check_count("cases", cases)
    check_choice("budget", budget, BUDGETS)
    if tolerance is not None:
        check_range("tolerance", tolerance, 0, 1)
    if is_single(tolerance) and component.claims & {"direct", "exact"}:
        raise ValueError("direct and exact are for a candidate in double precision")
    limits = BUDGETS[budget]
    trial = Trial(component, candidate, tolerance)
    if data is not None:
        _each(trial, "your data", cases_on(component, data, seed))
        return trial.report()

    began, seconds = trials.clock(), limits.allowance("tiny", spent=0)
    _tiny(trial, cases, seed, extreme_scales, seconds * max(1, cases / component.tiny_cases))
    spent = min(seconds, trials.clock() - began)  # More tiny cases cost the others nothing.
    began = trials.clock()
    _each(trial, "tiny", map(component.arguments, component.rare_cases))
    spent += trials.clock() - began
    _climb(trial, rungs(component, limits, seed, is_single(tolerance)), limits, spent)
    if budget in ("tiny", "quick"):
        beyond = f"over {limits.most_rows} rows" if limits.most_rows else "the other tiers"
        trial.not_covered.append(f"at this budget: {beyond}")
    unfit = [kind.name for kind in component.fitting_kinds if kind.needs_double]
    if unfit and is_single(tolerance) and limits.most_rows:
        trial.not_covered.append(f"in single precision: {'; '.join(unfit)}")
    return trial.report()


def try_case(
    component: Component, candidate: Callable[..., Any], case: Case, tolerance: float | None
) -> bool:
    """Judge a candidate on one input. True if that was a non-trivial one."""
    return Trial(component, candidate, tolerance).judge(case)[1]


class _Stop(BaseException):
    """Leaves Hypothesis at once, which an ordinary exception would not."""


def for_each_case(
    component: Component, visit: Callable[[Case], object], cases: int, seed: int, extreme: bool
) -> None:
    """Visit tiny cases. If a visit raises, visit simpler and simpler ones."""
    strategy = component.cases(extreme_scales=extreme)
    for_each_drawn(strategy, lambda case: visit(component.arguments(case)), cases, seed)


def _tiny(trial: Trial, cases: int, seed: int, extreme: bool, seconds: float) -> None:
    """Try tiny cases for at most `seconds`. After a failure, Hypothesis looks for a simpler one."""
    failures: list[CheckFailure] = []
    times: list[float] = []  # of the candidate's calls
    deadline = float("inf")  # for shrinking

    def visit(case: Case) -> None:
        """A CheckFailure that leaves here makes Hypothesis shrink the case. _Stop ends it all."""
        nonlocal deadline
        out_of_time = sum(times[1:]) > seconds  # The first call is free, as it may have to compile.
        if trials.clock() >= deadline or (out_of_time and not failures):
            raise _Stop
        try:
            if failures:  # Hypothesis is shrinking, and the report does not count those cases.
                trial.judge(case)
            else:
                trial.count(tier="tiny", kind="", make=lambda: case)
                times.append(trial.seconds)
        except CheckFailure as failure:
            failures.append(failure)
            # Shrinking would wait for each hang, and a wrong signature fails on every input.
            if isinstance(failure.violation, Hang) or failure.invariant is Invariant.SIGNATURE:
                raise _Stop from None
            # Nor can an input be shrunk if it fails only after other calls.
            if len(failures) == 1 and not _stands_alone(trial, failure):
                raise _Stop from None
            deadline = min(deadline, trials.clock() + SHRINK_SECONDS)
            raise

    try:
        for_each_case(trial.component, visit, cases, seed, extreme)
    except _Stop:
        if not failures:
            trial.skipped = cases - len(trial.history)
            trial.not_covered.append(f"for lack of time: {trial.skipped} tiny cases")
    except Exception:
        # Hypothesis has errors of its own for a candidate that fails only now and then.
        if not failures:
            raise
    if failures:
        # Of the smallest inputs, the last that was tried is the simplest.
        raise _confirmed(trial, min(reversed(failures), key=size_of), failures[0])


def _each(trial: Trial, tier: str, cases: Iterable[Case]) -> None:
    for case in cases:
        try:
            trial.count(tier, kind="", make=case.copy)
        except CheckFailure as failure:
            raise _shrunk_and_placed(trial, failure, tier) from failure.__cause__


def _climb(trial: Trial, all_rungs: Sequence[Rung], budget: Budget, spent: float) -> None:
    """Try each kind at ever larger sizes, for as long as the next one is forecast to fit."""
    start, forecast = trials.clock() - spent, Forecast()

    def attempt(rungs: Iterable[Rung], seconds: float, longest: float) -> list[Rung]:
        """Returns those that did not fit, and the larger ones of their kinds."""
        deadline, left = trials.clock() + seconds, list[Rung]()
        for rung in rungs:
            began, expected = trials.clock(), forecast.seconds(rung)
            fits = expected <= min(deadline - began, longest, trial.timeout / 2)
            skipped_a_smaller = any(other.kind is rung.kind for other in left)
            if skipped_a_smaller or not fits:
                left.append(rung)
                continue
            if not _answers(trial, rung, expected):
                left.append(rung)
            forecast.add(rung, trial.seconds, trials.clock() - began)
        return left

    left: list[Rung] = []
    for tier, in_tier in groupby(all_rungs, lambda rung: rung.kind.tier):
        seconds = budget.allowance(tier, trials.clock() - start)
        # One kind that is slow must leave time for the others, and for the largest sizes.
        left += attempt(in_tier, seconds, seconds if tier == "large" else seconds / 3)
    spare = start + budget.seconds - trials.clock()
    left = attempt(sorted(left, key=lambda rung: rung.m), spare, spare)
    if left:
        trial.skipped += len(left)
        least = {rung.kind.name: rung.m for rung in reversed(left)}
        kinds = "; ".join(f"{name} from {m:,} rows" for name, m in sorted(least.items()))
        trial.not_covered.append(f"for lack of time: {kinds}")


def _answers(trial: Trial, rung: Rung, expected: float) -> bool:
    """False if it runs out of time, having been slow already. A fast candidate would be stuck."""
    try:
        trial.count(rung.kind.tier, rung.kind.name, lambda: trial.component.arguments(rung.build()))
    except CheckFailure as failure:
        if isinstance(failure.violation, Hang) and expected > trial.timeout / 10:
            return False
        raise _shrunk_and_placed(trial, failure, f'"{rung.kind.name}"') from failure.__cause__
    return True


def _shrunk_and_placed(trial: Trial, failure: CheckFailure, source: str) -> CheckFailure:
    """Shrink the failure if it recurs alone, and note where it was found."""
    found = f"Found on a case of {trial.component.size(failure.case):,} rows, from {source}."
    if not isinstance(failure.violation, Hang) and _stands_alone(trial, failure):
        failure = _confirmed(
            trial, shrink(trial, failure, trials.clock() + SHRINK_SECONDS), failure
        )
    failure.remarks.insert(0, found)
    return failure


def _confirmed(trial: Trial, small: CheckFailure, first: CheckFailure) -> CheckFailure:
    """The small failure, unless it owes something to the calls that shrinking made."""
    hang = isinstance(small.violation, Hang)
    return small if small is not first and (hang or recurs_alone(trial, small.case)) else first


def _stands_alone(trial: Trial, failure: CheckFailure) -> bool:
    """Whether the input fails alone. If not, record on the failure the earlier calls it needs."""
    if recurs_alone(trial, failure.case):
        return True
    failure.earlier = earlier_calls(trial, failure.case, trials.clock() + SHRINK_SECONDS)
    remark = "This input passes alone, so the candidate keeps state between calls"
    if failure.earlier:
        remark += f": it fails after {len(failure.earlier)} earlier call(s)."
    else:
        remark += ", or is random. The earlier calls did not make it fail again."
    failure.remarks.append(remark)
    return False
