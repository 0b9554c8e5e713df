"""What `compare` returns: a table for a pull request, a picture, and JSON."""

import json
import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from ...plots import COLOURS
from ...testing import CheckFailure
from .summary import Range, Summary

FORMAT = 1
WIDTH = 100  # of a line of text


@dataclass(frozen=True)
class Comparison:
    """Print it for a table in Markdown, and the verdict."""

    method: str
    sets: tuple[Summary, ...]  # the figures of each data set
    overall: Summary | None  # those of all together, unless a failure ended the run
    passed: bool
    verdict: str  # why, in words
    failure: CheckFailure | None = None  # an answer that `check` would refuse

    def __str__(self) -> str:
        verdict = textwrap.fill(f"{'PASSED' if self.passed else 'FAILED'}: {self.verdict}", WIDTH)
        if self.overall is None:
            return f"{verdict}\n\n```\n{self.failure}\n```"
        rows = [_cells(summary) for summary in self._summaries]
        columns = [name for name in rows[0] if any(row[name] for row in rows)]
        lines = [
            columns,
            ["---"] * len(columns),
            *([row[name] for name in columns] for row in rows),
        ]
        table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        return f"{table}\n\n{self._key(columns)}\n\n{verdict}"

    def as_json(self) -> str:
        """The same figures, with null for one that cannot be known."""
        record = {
            "format": FORMAT,
            "method": self.method,
            "passed": self.passed,
            "verdict": self.verdict,
            "failure": self.failure and str(self.failure),
            "sets": [_record(summary) for summary in self.sets],
            "overall": self.overall and _record(self.overall),
        }
        return json.dumps(record, indent=1, allow_nan=False) + "\n"

    def figure(self) -> Figure:
        """A panel for each column of the table, and a line for each data set."""
        summaries = self._summaries
        agreement = [Range(*np.multiply(100, one.agreement)) for one in summaries]
        panels = {  # Each has its figures, and their value for a program that equals the reference.
            "time ratio, with quartiles": ([one.time_ratio for one in summaries], 1),
            "equal labels, %": (agreement, 100),
            "accuracy difference, points": ([one.accuracy_difference for one in summaries], 0),
            "objective ratio": ([one.objective_ratio for one in summaries], 1),
        }
        panels = {
            title: (ranges, same)
            for title, (ranges, same) in panels.items()
            if not np.isnan(ranges).all()
        }
        with rc_context({"text.parse_math": False}):  # The name of a user's set is no formula.
            figure = Figure(figsize=(11, 1.5 + 0.3 * len(summaries)), layout="constrained")
            figure.suptitle(f"{self.method}: the candidate against the reference")
            if not panels:  # It failed on the first data set.
                return figure
            axes = figure.subplots(1, len(panels), sharey=True)
            names = [summary.name for summary in summaries]
            for ax, (title, (ranges, same)) in zip(axes, panels.items()):
                value, low, high = np.transpose(ranges)
                ax.axvline(same, color="0.3", lw=0.8)
                ax.hlines(names, low, high, color=COLOURS[0])
                ax.plot(value, names, "o", color=COLOURS[0], ms=4.5)
                ax.set_xlabel(title)
                ax.grid(axis="y", color="0.92")
            axes[0].set_xscale("log", base=2)
            axes[0].xaxis.set_major_formatter("{x:.3g}")
            axes[0].invert_yaxis()
        return figure

    @property
    def _summaries(self) -> list[Summary]:
        return [*self.sets, self.overall] if self.overall else [*self.sets]

    def _key(self, columns: list[str]) -> str:
        """The sentences under the table, which say how to read these columns."""
        sentences = [
            f"The candidate's {self.method} against the reference's, on "
            f"{sum(len(summary.measured) for summary in self.sets)} splits, counted "
            "once for each kernel and number of labels.",
            "Time is processor time, with its quartiles; below 1 the candidate is faster.",
            "Other brackets hold 95% intervals.",
        ]
        if self.method.startswith("s3vm"):
            sentences.append("Labels are counted on the rows where either side leaves the SVM.")
        if "Over the optimum" in columns:
            sentences.append(
                "The last column has the candidate's and the reference's TSVM objective, over the "
                "proved optimum of a small problem."
            )
        return textwrap.fill(" ".join(sentences), WIDTH)


def _cells(summary: Summary) -> dict[str, str]:
    """A line of the table. A cell is empty if its figure cannot be known."""
    agreement = (
        f"{summary.agreement.value:.1%} of {summary.counted:,}" if summary.counted else "no rows"
    )
    theirs, ours = ("?" if np.isnan(one) else f"{one:.3f}" for one in summary.above_optimum)
    return {
        "Data set": summary.name.replace("|", r"\|"),
        "Time ratio": _range(summary.time_ratio, ".3g"),
        "Equal labels": agreement,
        "Accuracy difference": _range(summary.accuracy_difference, "+.2f"),
        "Objective ratio": _range(summary.objective_ratio, ".3f"),
        "Over the optimum": "" if ours == "?" else f"{theirs} / {ours}",
    }


def _range(figure: Range, form: str) -> str:
    if np.isnan(figure.value):
        return ""
    return f"{figure.value:{form}} ({figure.low:{form}} to {figure.high:{form}})"


def _record(summary: Summary) -> dict[str, Any]:
    def known(value: float) -> float | None:
        return None if np.isnan(value) else float(value)

    record = {"name": summary.name, "splits": len(summary.measured), "counted": summary.counted}
    for name in (
        "time_ratio",
        "agreement",
        "accuracy_difference",
        "objective_ratio",
        "above_optimum",
    ):
        parts = getattr(summary, name)._asdict()
        record[name] = {part: known(value) for part, value in parts.items()}
    return record
