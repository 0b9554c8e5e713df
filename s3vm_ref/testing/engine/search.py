"""Try a candidate on ever larger inputs, and report what it passed and how it failed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ...base.validation import check_choice, check_count, with_default_float_errors
from .budget import BUDGETS, TINY_SECONDS, Allowance, Rung, given, rungs, tiny_rungs
from .component import Component
from .invariants import Hang, Invariant
from .outcomes import CheckFailure, Report
from .precision import is_single
from .shrink import explained
from .trial import Trial
from .user_cases import cases_on

MOST_HANGS = 3  # Each takes the whole timeout, so even a check that keeps going ends after these.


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
        keep_going: bool = False,
        require_all: bool = False,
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
        keep_going      go on after a failure, and show each kind of failure once
        require_all     raise an AssertionError if it is too slow for some of the cases
        """
        __tracebackhide__ = True  # for pytest
        component = self.component.taking(inputs)
        component = component.claiming(sparse=sparse, direct=direct, exact=exact)
        trial = Trial(component, candidate, tolerance)
        report = run_check(trial, cases, seed, extreme_scales, budget, data, keep_going)
        if report.failures:
            first, *others = report.failures
            first.others = others
            # The engine's own frames would bury the candidate's, which are in the cause.
            raise first.with_traceback(None) from first.__cause__
        if require_all and report.skipped:
            raise AssertionError(report)
        return report


@with_default_float_errors
def run_check(
    trial: Trial,
    cases: int,
    seed: int,
    extreme_scales: bool,
    budget: str,
    data: Any,
    keep_going: bool,
) -> Report:
    """The tiny cases, and then the other kinds from their smallest sizes up."""
    component, single = trial.component, is_single(trial.tolerance)
    check_count("cases", cases)
    check_choice("budget", budget, BUDGETS)
    if single and component.claims & {"direct", "exact"}:
        raise ValueError("direct and exact are for a candidate in double precision")
    if data is not None:
        climb(trial, given(component, "your data", cases_on(component, data, seed)), keep_going)
        return trial.report()

    limits = BUDGETS[budget]
    tiny_seconds = TINY_SECONDS * max(1, cases / component.tiny_cases)
    if climb(trial, tiny_rungs(component, cases, seed, extreme_scales), keep_going, tiny_seconds):
        climb(trial, rungs(component, limits, seed, single), keep_going, limits.seconds)
    if budget in ("tiny", "quick"):
        beyond = f"over {limits.most_rows} rows" if limits.most_rows else "the other tiers"
        trial.not_covered.append(f"at this budget: {beyond}")
    unfit = [kind.name for kind in component.fitting_kinds if kind.needs_double]
    if unfit and single and limits.most_rows:
        trial.not_covered.append(f"in single precision: {'; '.join(unfit)}")
    return trial.report()


def climb(
    trial: Trial, ladder: Iterable[Rung], keep_going: bool, seconds: float | None = None
) -> bool:
    """Try each case that fits in the candidate's `seconds`. False if a failure ends the check."""
    allowance = Allowance(float("inf") if seconds is None else seconds, trial.timeout / 2)
    hangs = 0
    last_wait: dict[str, float] = {}  # for each kind, the seconds that its last answer took
    for rung in ladder:
        if seconds is not None and not allowance.admits(rung):
            trial.skip(rung)
            continue
        failure = trial.attempt(rung)
        if failure and isinstance(failure.violation, Hang):
            allowance.close(rung.kind)
            # Twice the rows can take eight times as long. Then it is slow, and not stuck.
            if seconds is not None and last_wait.get(rung.kind, 0) > trial.timeout / 10:
                trial.skip(rung)
                continue
            hangs += 1
        elif trial.calls > 1:  # The first call is free, as it may have to compile.
            allowance.charge(rung, trial.seconds)
            last_wait[rung.kind] = trial.waited
        if failure:
            _record(trial, rung, failure)
            # A wrong signature fails on every input.
            if not keep_going or hangs == MOST_HANGS or failure.invariant is Invariant.SIGNATURE:
                return False
    return True


def _record(trial: Trial, rung: Rung, failure: CheckFailure) -> None:
    """Only the first failure of each kind is made small, and shown."""
    if failure.kind not in trial.failures:
        trial.failures[failure.kind] = explained(trial, rung, failure)
    trial.results.append((rung, trial.failures[failure.kind]))
