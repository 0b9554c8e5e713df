"""Make a failure small: drop rows and columns, or the earlier calls that it does not need."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import compress

import numpy as np

from ...base.arrays import Mask
from .budget import Rung
from .cases import Case
from .dropping import Droppable
from .invariants import Hang, Invariant
from .outcomes import CheckFailure
from .process import Child
from .trial import Trial

# A bug that needs many rows would be tried without each one of them. So with more items than
# MANY_ITEMS, a length of run is given up after MOST_MISSES runs that could not be dropped.
MANY_ITEMS, MOST_MISSES = 64, 8
SHRINK_SECONDS = 10


def explained(trial: Trial, rung: Rung, failure: CheckFailure) -> CheckFailure:
    """The failure made small, or with the earlier calls that it needs, and where it was found."""
    if rung.tier == "replayed":  # It was explained when it was saved.
        return failure
    deadline = time.monotonic() + SHRINK_SECONDS
    # Shrinking would wait for each hang, and a wrong signature fails on every input.
    if isinstance(failure.violation, Hang) or failure.invariant is Invariant.SIGNATURE:
        pass
    elif _fails_what_it_passed(trial):
        failure.remarks.append("It now fails an input that it passed before, so it keeps state.")
    elif _recurs_alone(trial, failure.case):
        small = _shrunk(trial, failure, deadline)
        # The small one may owe something to the calls that shrinking made.
        if small is not failure and _recurs_alone(trial, small.case):
            failure = small
    else:
        failure.earlier = _earlier_calls(trial, failure.case, deadline)
        remark = "This input passes alone, so the candidate keeps state between calls"
        if failure.earlier:
            remark += f": it fails after {len(failure.earlier)} earlier call(s)."
        else:
            remark += ", or is random. The earlier calls did not make it fail again."
        failure.remarks.append(remark)
    if rung.tier != "tiny":
        source = f'"{rung.kind}"' if rung.kind else rung.tier
        failure.remarks.insert(0, f"Found on a case of {rung.m:,} rows, from {source}.")
    return failure


def _fails_what_it_passed(trial: Trial) -> bool:
    """Whether a function, which cannot be restarted, fails its first input however it is asked."""
    if isinstance(trial.candidate, Child) or not trial.history:
        return False
    return _recurs_alone(trial, trial.component.arguments(trial.history[0].build()))


def _shrunk(trial: Trial, failure: CheckFailure, deadline: float) -> CheckFailure:
    """The smallest failure of the same kind that dropping parts of the input leads to."""
    while True:
        before = _size_of(failure)
        for items in (trial.component.rows, *trial.component.other_droppables):
            failure = _without_some(items, trial, failure, deadline)
        if _size_of(failure) == before:
            return failure


def _size_of(failure: CheckFailure) -> int:
    return sum(np.size(value) for value in failure.case.values())


def _without_some(
    items: Droppable, trial: Trial, failure: CheckFailure, deadline: float
) -> CheckFailure:
    """The failure on as few of these items as `_drop_runs` can reach."""
    failures = [failure]  # each smaller than the one before

    def still_fails(keep: Mask) -> bool:
        part = items.keeping(failure.case, keep)
        found = None if part is None else trial.failure_on(part)
        if found is None or found.kind != failure.kind:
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
            if time.monotonic() >= deadline or (misses > MOST_MISSES and len(kept) > MANY_ITEMS):
                break
            fewer = keep.copy()
            fewer[kept[max(0, end - length) : end]] = False
            if fewer.any() and still_fails(fewer):
                keep = fewer
            else:
                misses += 1
        length = min(length, int(keep.sum())) // 2
    return keep


def _recurs_alone(trial: Trial, case: Case) -> bool:
    """Whether the case fails after a fresh start. A function must also fail as it stands now."""
    if not isinstance(trial.candidate, Child) and not trial.failure_on(case):
        return False
    return _fails_after(trial, [], case)


def _earlier_calls(trial: Trial, case: Case, deadline: float) -> list[Case]:
    """A few of the cases so far, after which this one fails. Empty if no attempt makes it fail."""
    history = trial.history
    for suspects in _suspects([rung.m for rung in history], trial.component.size(case)):
        calls = [history[i] for i in suspects]
        if calls and _fails_after(trial, calls, case):
            return _needed_calls(trial, calls, case, deadline)
    return []


def _needed_calls(trial: Trial, calls: Sequence[Rung], case: Case, deadline: float) -> list[Case]:
    def still_fails(keep: Mask) -> bool:
        return _fails_after(trial, list(compress(calls, keep)), case)

    needed = compress(calls, _drop_runs(len(calls), still_fails, deadline))
    return [trial.component.arguments(rung.build()) for rung in needed]


def _suspects(sizes: list[int], m: int) -> Iterator[Sequence[int]]:
    """Sets of earlier calls that a cache may have kept, from the cheapest to try."""
    calls = range(len(sizes))
    of_this_size = [i for i in calls if sizes[i] == m]
    by_size = sorted(calls, key=lambda i: sizes[i])
    yield calls[-1:]  # It may keep the last call,
    yield of_this_size[-1:]  # or the last of each size,
    yield of_this_size[:1]  # or the first of each size,
    yield by_size[-1:]  # or the largest, in a buffer that only grows.
    yield calls


def _fails_after(trial: Trial, calls: Sequence[Rung], case: Case) -> bool:
    """Whether the case fails after a fresh start and these calls, whose results are ignored."""
    if isinstance(trial.candidate, Child):
        trial.candidate.stop()  # The next call starts it afresh.
    else:  # A function cannot be restarted, but an input of another size displaces most caches.
        m = 4 if trial.component.size(case) != 4 else 5
        other = trial.component.tiny_case(np.random.default_rng(0), m, extreme=False)
        trial.failure_on(trial.component.arguments(other))
    for rung in calls:
        trial.failure_on(trial.component.arguments(rung.build()))
    return bool(trial.failure_on(case))
