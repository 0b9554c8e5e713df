"""The result of grading one hand-in."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

WIDTH = 100  # of a report


@dataclass(frozen=True)
class Fault:
    part: str
    summary: str  # one line
    details: str  # what a student needs in order to find the mistake


@dataclass(frozen=True)
class Grade:
    parts: Sequence[str]
    passed: Sequence[str]
    faults: Sequence[Fault]  # in the order of the parts. A part with neither was not tried.

    def headline(self, name: str) -> str:
        verdict = "FAILED" if self.faults else "PASSED"
        return f"{verdict}: {name} gets {len(self.passed)} of {len(self.parts)} parts right."

    def report(self, name: str) -> str:
        """The verdict, a line for each part, and then each fault in full."""
        marks = dict.fromkeys(self.parts, "not tried") | dict.fromkeys(self.passed, "right")
        marks |= {fault.part: "wrong" for fault in self.faults}
        lines = [self.headline(name), *(f"  {marks[part]:<9}  {part}" for part in self.parts)]
        for i, fault in enumerate(self.faults):
            lines += ["", *textwrap.wrap(f"* {fault.part}: {fault.summary}", WIDTH)]
            # One error often stops several parts. The last of them is the nearest to its cause.
            if all(later.summary != fault.summary for later in self.faults[i + 1 :]):
                lines += textwrap.indent(fault.details, "  ").splitlines()
        return "\n".join(lines)
