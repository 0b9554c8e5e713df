"""How a check ends: a report of what was covered, or a failure that fits on a screen."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .component import Component, rows_of
from .invariants import Violation
from .seeded.kind import Case

WIDTH, MOST_LINES = 100, 8  # for one value of a failure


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
class Report:
    cases: int
    non_trivial: int
    covered: tuple[Coverage, ...] = ()
    not_covered: tuple[str, ...] = ()  # what the budget or the precision left out, and why
    notes: tuple[str, ...] = ()  # what is allowed, but worth knowing

    def __str__(self) -> str:
        lines = [f"  {coverage}" for coverage in self.covered]
        lines += [f"Not covered, {what}." for what in self.not_covered]
        lines += [f"Note: {note}." for note in self.notes]
        return "\n".join(textwrap.fill(line, WIDTH, subsequent_indent="    ") for line in lines)


class CheckFailure(AssertionError):
    """A broken invariant, with the smallest input that was found to break it.

    `rows` are those that are wrong, if some can be named. If the candidate fails only after other
    calls, `earlier` holds their inputs.
    """

    def __init__(self, component: Component, case: Case, violation: Violation) -> None:
        super().__init__()
        self.name, self.case, self.violation = component.name, case, violation
        self.invariant, self.rows = violation.invariant, violation.rows
        self.earlier: Sequence[Case] = ()
        self.remarks: list[str] = []

    def __str__(self) -> str:
        statement, source = self.invariant.value
        lines = [f"{self.name} breaks {self.invariant.name} ({source}): {statement}."]
        shown = dict(self.case)
        if self.rows:
            which = _show(np.array(self.rows))
            shown["wrong rows"] = f"{which} ({len(self.rows):,} of {rows_of(self.case):,})"
        shown |= {"expected": self.violation.expected, "actual": self.violation.actual}
        for name, value in shown.items():
            lines.append(f"  {name:>10}: " + _show(value).replace("\n", "\n" + " " * 14))
        return "\n".join(lines + [textwrap.fill(remark, WIDTH) for remark in self.remarks])


def _show(value: object) -> str:
    if isinstance(value, Mapping) and 0 < len(value) <= 3:
        return "\n".join(f"{name} = {_show(part)}" for name, part in value.items())
    if not isinstance(value, np.ndarray):
        lines = str(value).splitlines()[-MOST_LINES:]  # A traceback ends with its cause.
        return "\n".join(line[: 2 * WIDTH] for line in lines)
    if value.shape[1:] == (1,):
        return f"{_show(value[:, 0])} (one column)"
    digits = {"float_kind": lambda number: f"{number:.8g}"}
    for threshold, edge in ((100, 3), (0, 3 if value.ndim == 1 else 1)):
        text = np.array2string(
            value,
            WIDTH - 14,
            formatter=digits,  # type: ignore[arg-type]
            threshold=threshold,
            edgeitems=edge,
        )
        if text.count("\n") < MOST_LINES:
            break
    return (
        f"{text} ({' x '.join(map(str, value.shape))})"
        if value.ndim > 1 and "..." in text
        else text
    )
