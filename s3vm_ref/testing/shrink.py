"""Make a failure small: drop rows and columns, or the earlier calls that it does not need."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..base.arrays import Ints, Mask
from . import trial as trials
from .component import PARAMETERS, rows_of
from .judges.geometry import kernel_matrix
from .judges.graphs import longest_walk
from .judges.trees import Leaves
from .outcomes import CheckFailure
from .process import Child
from .seeded.graphs import LONGEST_WALK
from .seeded.kind import Case
from .seeded.machines import positive_share, tsvm_costs
from .seeded.trees import merges
from .trial import Trial


def shrink(trial: Trial, failure: CheckFailure, deadline: float) -> CheckFailure:
    """The smallest failure of the same invariant that dropping parts of the input leads to."""
    walk = max(LONGEST_WALK, _walk(failure.case))

    def drop(count: int, part: Callable[[Case, Mask], Case | None]) -> None:
        whole = failure.case

        def still_fails(keep: Mask) -> bool:
            nonlocal failure
            # A graph that has lost its links would be too much for a right program too.
            if (case := part(whole, keep)) is None or _walk(case) > walk:
                return False
            found = trial.failure_on(case)
            if found and found.invariant is failure.invariant:
                failure = found
            return failure is found

        _drop_runs(count, still_fails, deadline)

    size = np.inf
    while size > (size := size_of(failure)):
        drop(rows_of(failure.case), _with_rows)
        if "centres" in failure.case:
            drop(len(failure.case["centres"]), lambda c, keep: c | {"centres": c["centres"][keep]})
        if "X" in failure.case:
            drop(failure.case["X"].shape[1], _with_columns)
    return failure


def size_of(failure: CheckFailure) -> int:
    return sum(np.size(value) for value in failure.case.values())


def _drop_runs(count: int, still_fails: Callable[[Mask], bool], deadline: float) -> Mask:
    """Drop runs of the items, long ones first, wherever the failure stays. Returns those kept."""
    keep, length = np.ones(count, dtype=bool), count // 2
    while length:
        kept, misses = np.flatnonzero(keep), 0
        for end in range(len(kept), 0, -length):
            # A bug that needs many rows would otherwise be tried without each one of them.
            if trials.clock() >= deadline or (misses > 8 and len(kept) > 64):
                break
            fewer = keep.copy()
            fewer[kept[max(0, end - length) : end]] = False
            if fewer.any() and still_fails(fewer):
                keep = fewer
            else:
                misses += 1
        length = min(length, int(keep.sum())) // 2
    return keep


def _walk(case: Case) -> float:
    if "W" in case:
        return longest_walk(case["W"], len(case["y"]))
    if "width" in case and "kernel" not in case:
        return longest_walk(kernel_matrix(case["X"], case["width"]), len(case["y"]))
    return 0


def _with_rows(case: Case, keep: Mask) -> Case | None:
    """The case on some of its rows, unless that leaves no valid input."""
    l, part = len(case.get("y", ())), dict(case)
    for name, value in case.items():
        if name in PARAMETERS:
            part[name] = value[np.ix_(keep, keep)]
        elif name in ("X", "y", "C", "clusters") and np.ndim(value):
            part[name] = value[keep[: len(value)]]
        elif name in ("y_svm", "y_s3vm"):
            part[name] = value[keep[l:]]
    u = int(keep[l:].sum())
    if keep.sum() < 2 or (l and len(np.unique(part["y"])) < 2) or (l < len(keep) and u == 0):
        return None
    if l and case["y"].min() >= 0:
        part["y"] = _renumbered(part["y"])
    if "Z" in case:
        tree = Leaves.of_merges(case["Z"], case["Z"][:, 2])
        places = np.flatnonzero(keep[tree.order])
        gaps = np.maximum.reduceat(tree.gaps[: places[-1]], places[:-1])
        part["Z"] = merges(Leaves(_renumbered(tree.order[places]), gaps))
    if "positives" in case:
        r = positive_share(case["C_positive"], case["C_negative"])
        part["positives"] = tsvm_costs(u, case["C"], case["C_negative"], r)["positives"]
    return part if _enough_rows(part) else None


def _with_columns(case: Case, keep: Mask) -> Case | None:
    narrower: Case = {name: case[name][:, keep].copy() for name in ("X", "centres") if name in case}
    return case | narrower if _enough_rows(narrower) else None


def _enough_rows(case: Case) -> bool:
    return "centres" not in case or len(np.unique(case["X"], axis=0)) >= len(case["centres"])


def _renumbered(values: Ints) -> Ints:
    return np.unique(values, return_inverse=True)[1]


def recurs_alone(trial: Trial, case: Case) -> bool:
    in_process = not isinstance(trial.candidate, Child)
    return (not in_process or bool(trial.failure_on(case))) and _fails_after(trial, [], case)


def earlier_calls(trial: Trial, case: Case, deadline: float) -> list[Case]:
    """Few of the cases so far, after which this one fails. None, if no attempt makes it fail."""
    for suspects in _suspects([m for m, _ in trial.history], rows_of(case)):
        calls = [trial.history[i][1] for i in suspects]
        if calls and _fails_after(trial, calls, case):
            break
    else:
        return []

    def still_fails(keep: Mask) -> bool:
        return _fails_after(trial, [calls[i] for i in np.flatnonzero(keep)], case)

    return [calls[i]() for i in np.flatnonzero(_drop_runs(len(calls), still_fails, deadline))]


def _suspects(sizes: list[int], m: int) -> Iterator[Sequence[int]]:
    """The last call; the last and the first of the same size; the largest; and all of them."""
    calls = range(len(sizes))
    alike = [i for i in calls if sizes[i] == m]
    yield from (calls[-1:], alike[-1:], alike[:1], sorted(calls, key=sizes.__getitem__)[-1:], calls)


def _fails_after(trial: Trial, calls: Sequence[Callable[[], Case]], case: Case) -> bool:
    if isinstance(trial.candidate, Child):
        trial.candidate.stop()  # The next call starts it afresh.
    else:  # A function cannot be restarted, but an input of another size displaces most caches.
        calls = [*[make for m, make in trial.history if m != rows_of(case)][:1], *calls]
    for make in calls:
        trial.failure_on(make())
    return bool(trial.failure_on(case))
