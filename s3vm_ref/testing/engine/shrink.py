"""Make a failure small: drop rows and columns, or the earlier calls that it does not need."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress

import numpy as np

from ...base.arrays import Mask
from . import trial as trials
from .cases import Case
from .dropping import Droppable
from .outcomes import CheckFailure
from .process import Child
from .trial import Trial

# A bug that needs many rows would be tried without each one of them. So with more items than
# MANY_ITEMS, a length of run is given up after MOST_MISSES runs that could not be dropped.
MANY_ITEMS, MOST_MISSES = 64, 8


def shrink(trial: Trial, failure: CheckFailure, deadline: float) -> CheckFailure:
    """The smallest failure of the same invariant that dropping parts of the input leads to."""
    while True:
        before = size_of(failure)
        for items in (trial.component.rows, *trial.component.other_droppables):
            failure = _without_some(items, trial, failure, deadline)
        if size_of(failure) == before:
            return failure


def size_of(failure: CheckFailure) -> int:
    return sum(np.size(value) for value in failure.case.values())


def _without_some(
    items: Droppable, trial: Trial, failure: CheckFailure, deadline: float
) -> CheckFailure:
    failures = [failure]  # each smaller than the one before

    def still_fails(keep: Mask) -> bool:
        part = items.keeping(failure.case, keep)
        found = None if part is None else trial.failure_on(part)
        if found is None or found.invariant is not failure.invariant:
            return False
        failures.append(found)
        return True

    _drop_runs(items.count(failure.case), still_fails, deadline)
    return failures[-1]


def _drop_runs(count: int, still_fails: Callable[[Mask], bool], deadline: float) -> Mask:
    """Drop runs of the items, long ones first, wherever the failure stays. Returns those kept."""
    keep, length = np.ones(count, dtype=bool), count // 2
    while length:
        kept, misses = np.flatnonzero(keep), 0
        for end in range(len(kept), 0, -length):
            if trials.clock() >= deadline or (misses > MOST_MISSES and len(kept) > MANY_ITEMS):
                break
            fewer = keep.copy()
            fewer[kept[max(0, end - length) : end]] = False
            if fewer.any() and still_fails(fewer):
                keep = fewer
            else:
                misses += 1
        length = min(length, int(keep.sum())) // 2
    return keep


def recurs_alone(trial: Trial, case: Case) -> bool:
    """Whether the case fails without any particular call before it."""
    if not isinstance(trial.candidate, Child) and not trial.failure_on(case):
        return False
    return _fails_after(trial, [], case)


def earlier_calls(trial: Trial, case: Case, deadline: float) -> list[Case]:
    """A few of the cases so far, after which this one fails. Empty if no attempt makes it fail."""
    for suspects in _suspects([m for m, _ in trial.history], trial.component.size(case)):
        calls = [trial.history[i][1] for i in suspects]
        if calls and _fails_after(trial, calls, case):
            return _needed_calls(trial, calls, case, deadline)
    return []


def _needed_calls(
    trial: Trial, calls: Sequence[Callable[[], Case]], case: Case, deadline: float
) -> list[Case]:
    def still_fails(keep: Mask) -> bool:
        return _fails_after(trial, list(compress(calls, keep)), case)

    return [make() for make in compress(calls, _drop_runs(len(calls), still_fails, deadline))]


def _suspects(sizes: list[int], m: int) -> Iterator[Sequence[int]]:
    """Sets of earlier calls that a cache may have kept, from the cheapest to try."""
    calls = range(len(sizes))
    of_this_size = [i for i in calls if sizes[i] == m]
    by_size = sorted(calls, key=lambda i: sizes[i])
    yield calls[-1:]
    yield of_this_size[-1:]
    yield of_this_size[:1]
    yield by_size[-1:]
    yield calls


def _fails_after(trial: Trial, calls: Sequence[Callable[[], Case]], case: Case) -> bool:
    if isinstance(trial.candidate, Child):
        trial.candidate.stop()  # The next call starts it afresh.
    else:  # A function cannot be restarted, but an input of another size displaces most caches.
        of_other_sizes = [make for m, make in trial.history if m != trial.component.size(case)]
        calls = [*of_other_sizes[:1], *calls]
    for make in calls:
        trial.failure_on(make())
    return bool(trial.failure_on(case))
