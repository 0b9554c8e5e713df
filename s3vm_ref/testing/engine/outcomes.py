"""How a check ends: a report of what was covered, or a failure that fits on a screen."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.arrays import Array
from .cases import Case
from .component import Answer, Component
from .invariants import Invariant, Violation

WIDTH, MOST_LINES = 100, 8  # for one value of a failure
MOST_TEXT_LINES = 40  # for a traceback
MOST_ENTRIES, MOST_DIFFERENCES = 100, 4  # Of a longer answer, we show where it differs.
INDENT = 14  # of a value, after its name


@dataclass(frozen=True)
class Coverage:
    """The cases that a candidate passed in one tier."""

    tier: str
    sizes: tuple[int, ...]  # the rows of each
    kinds: tuple[str, ...]

    def __str__(self) -> str:
        least, most = min(self.sizes), max(self.sizes)
        rows = f"{least:,} to {most:,}" if least < most else f"{most:,}"
        kinds = f" ({'; '.join(self.kinds)})" if self.kinds else ""
        return f"{self.tier}: {len(self.sizes)} cases of {rows} rows{kinds}"


@dataclass(frozen=True)
class KindResult:
    """How the cases of one kind went."""

    tier: str
    kind: str
    passed: int
    skipped: int
    failures: tuple["CheckFailure", ...]  # for each case that failed, the first like it


@dataclass(frozen=True)
class Report:
    """What a candidate passed. Print it, and read what it does not cover."""

    cases: int
    non_trivial: int
    covered: tuple[Coverage, ...] = ()
    not_covered: tuple[str, ...] = ()  # what the budget or the precision left out, and why
    notes: tuple[str, ...] = ()  # what is allowed, but worth knowing
    skipped: int = 0  # the cases of the budget for which there was no time
    failures: tuple["CheckFailure", ...] = ()  # the first of each kind; `check_*` raises them
    kinds: tuple[KindResult, ...] = ()  # the counts for each kind of input

    @property
    def extent(self) -> str:
        """How many cases it passed, and of how many if some were skipped."""
        if not self.skipped:
            return f"{self.cases} cases"
        return f"only {self.cases} of {self.cases + self.skipped} cases (for lack of time)"

    def details(self) -> str:
        """All that the report prints after its first line."""
        lines = [f"  {coverage}" for coverage in self.covered]
        lines += [f"Not covered, {what}." for what in self.not_covered]
        lines += [f"Note: {note}." for note in self.notes]
        return "\n".join(textwrap.fill(line, WIDTH, subsequent_indent="    ") for line in lines)

    def __str__(self) -> str:
        return f"Passed on {self.extent}.\n{self.details()}"


class CheckFailure(AssertionError):
    """A broken invariant, with the smallest input that was found to break it.

    `case` is that input, and `answer` the candidate's outputs for it, if they were well formed.
    `rows` are those that are wrong, if some can be named. If the candidate fails only after other
    calls, `earlier` holds their inputs. With `keep_going`, `others` has the further failures.
    """

    def __init__(self, component: Component, case: Case, violation: Violation) -> None:
        super().__init__()
        self.name, self.case, self.violation = component.name, case, violation
        self.invariant, self.rows = violation.invariant, violation.rows
        self.answer: Answer = {}
        self.earlier: Sequence[Case] = ()
        self.remarks: list[str] = []
        self.others: Sequence[CheckFailure] = ()
        self._component = component

    @property
    def kind(self) -> str:
        """The invariant's name. For a candidate that gave no answer, it also says how."""
        symptom = self.violation.symptom
        return f"{self.invariant.name}: {symptom}" if symptom else self.invariant.name

    @cached_property
    def right_answer(self) -> Answer:
        """The reference's values of the same outputs. Others may be as right."""
        right = self._component.answer(self.case, self._component.reference(**self.case))
        return {name: right[name] for name in self.answer if name in right}

    def __str__(self) -> str:
        statement, source = self.invariant.value
        lines = [f"{self._component} breaks {self.invariant.name} ({source}): {statement}."]
        shown = {} if self.invariant is Invariant.SIGNATURE else dict(self.case)
        if self.answer:
            shown["yours"], shown["a right one"] = self._side_by_side()
        if self.rows:
            which, m = _show(np.array(self.rows)), self._component.size(self.case)
            shown["wrong rows"] = f"{which} ({len(self.rows):,} of {m:,})"
        shown |= {"expected": self.violation.expected, "actual": self.violation.actual}
        for name, value in shown.items():
            lines.append(f"{name:>12}: " + _show(value).replace("\n", "\n" + " " * INDENT))
        lines += [textwrap.fill(remark, WIDTH) for remark in self.remarks]
        return "\n\n".join(["\n".join(lines), *map(str, self.others)])

    def _side_by_side(self) -> tuple[Case, Case]:
        """Both answers. A long output is cut to the wrong rows, and those that differ most."""
        yours, right, m = Case(), Case(), self._component.size(self.case)
        for name, ours in self.right_answer.items():
            theirs = self.answer[name]
            if ours.size > MOST_ENTRIES:
                # The output has a line for each of the m - 1 merges, or each row from `first` on.
                first = 0 if len(ours) == m - 1 else m - len(ours)
                difference = abs(theirs - ours).reshape(len(ours), -1).max(axis=1)
                is_wrong = np.isin(first + np.arange(len(ours)), self.rows)
                # The wrong rows sort first, and then those with the largest difference.
                worst = np.lexsort((-difference, ~is_wrong))[:MOST_DIFFERENCES]
                places = np.sort(worst[difference[worst] > 0])
                if len(places) == 0:
                    yours[name] = right[name] = "the same in both"
                    continue
                name, theirs, ours = (
                    f"{name} at rows {first + places}",
                    theirs[places],
                    ours[places],
                )
            yours[name], right[name] = theirs, ours
        return yours, right


def _show(value: object) -> str:
    if isinstance(value, Mapping) and 0 < len(value) <= 2 * MOST_LINES:
        return "\n".join(f"{name} = {_show(part)}" for name, part in value.items())
    if not isinstance(value, np.ndarray):
        lines = str(value).splitlines()[-MOST_TEXT_LINES:]  # A traceback ends with its cause.
        return "\n".join(line[: 2 * WIDTH] for line in lines)
    if value.shape[1:] == (1,):
        return f"{_show(value[:, 0])} (one column)"
    text = _array_text(value, most_entries=MOST_ENTRIES, at_each_end=3)
    if text.count("\n") >= MOST_LINES:
        text = _array_text(value, most_entries=0, at_each_end=3 if value.ndim == 1 else 1)
    if value.ndim > 1 and "..." in text:
        text += f" ({' x '.join(map(str, value.shape))})"
    return text


def _array_text(array: Array, most_entries: int, at_each_end: int) -> str:
    """An array with more entries is shown by its ends alone."""
    return np.array2string(
        array,
        WIDTH - INDENT,
        formatter={"float_kind": lambda number: f"{number:.8g}"},
        threshold=most_entries,
        edgeitems=at_each_end,
    )
