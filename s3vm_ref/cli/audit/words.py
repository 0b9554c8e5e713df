"""An audit's verdict in words."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ...advice.audit import AuditPlan, Verdict
from ...base.arrays import Ints
from ...base.quoting import listed
from ...tables.audit.answers import agree_by_chance, places
from ...tables.audit.files import CheckedFile
from ...tables.cells.meanings import quoted
from ...tables.layout.table import Table

MOST_TABULATED = 8  # classes; a table of more is wider than a screen
NAME_WIDTH = 12


def about_answers(file: CheckedFile, table: Table) -> Iterator[str]:
    """Notes on the rows that were skipped, or answered in an unexpected way."""
    result, answered = file.result, file.answers >= 0
    if (skipped := result.marked & ~answered).any():
        yield (
            f"warning: {skipped.sum()} of the {result.marked.sum()} marked rows have no label "
            f"({places(table, skipped)}). A skipped row counts against every claim, so fill them in"
        )
    if (new := file.answers >= len(result.names)).any():  # New classes are numbered last.
        counts = Counter(file.answers[new].tolist())
        classes = listed(f"{quoted(file.names[code])} ({count})" for code, count in counts.items())
        yield (
            f"warning: new class among the checked rows: {classes}, on {places(table, new)}. It "
            "had no label, so no other row can have got it: run label again on the final file"
        )
    if agree_by_chance(result, file.answers):
        yield (
            "warning: the answers agree with the predictions no better than by chance. Unless the "
            "method has failed, they are in the wrong rows, or do not name each row's class"
        )
    others = answered & ~result.marked & ~result.given
    if others.sum() > result.marked.sum() and np.all((file.answers == result.labels)[answered]):
        yield "warning: every answer equals the prediction. If they were copied, the audit is void"
    if others.any():
        yield (
            f"{others.sum()} row(s) that were not marked have a label now. They keep it, but are "
            "no evidence, since they were not drawn at random."
        )
    if (changed := result.given & answered & (file.answers != result.labels)).any():
        yield f"Given labels that were changed, and are kept so: {places(table, changed)}."


def verdict_in_words(method: str, plan: AuditPlan, verdict: Verdict) -> Iterator[str]:
    rows, disputed = len(plan.labels), int(plan.disputed.sum())
    drawn = int(plan.disputed[plan.rows].sum())  # of the disputed rows
    sure = f"{100 * (1 - verdict.risk):g}%"
    yield f"Checked {len(plan.rows) - len(verdict.skipped):,} of the {rows:,} predicted rows."
    if disputed:
        yield (
            f"{method} and the SVM differ on {disputed:,} rows. Of the {drawn:,} that were drawn, "
            f"{method} was right on {verdict.wins:,} and the SVM on {verdict.losses:,}."
        )
    if not disputed:
        yield "Verdict: every label is the SVM's, so there was nothing to choose."
    elif drawn == disputed and len(verdict.skipped) == 0:
        yield "Verdict: all of those were checked, so the result is nowhere worse than the SVM's."
    elif verdict.trusted:
        yield (
            f"Verdict: {method}'s labels are kept. With {sure} confidence, they beat the SVM's on "
            "the rows that were not checked."
        )
    else:
        yield f"Verdict: back to the SVM's labels, as the draw does not show that {method} wins."
        if lead := verdict.lead:
            yield (
                f"That drops a lead of {100 * lead.value:+.1f} points, with a {sure} interval from "
                f"{_down(lead.low):+.1f} to {_up(lead.high):+.1f}. An audit of about "
                f"{verdict.rows_to_settle:,} rows would settle it."
            )

    accuracy, gain = verdict.accuracy, verdict.gain
    yield (
        f"Accuracy of the final labels: {accuracy.value:.1%}, with a {sure} interval from "
        f"{_down(accuracy.low):.1f}% to {_up(accuracy.high):.1f}%."
    )
    bounds = (
        f", from {_down(gain.low):+.1f} to {_up(gain.high):+.1f}" if gain.low < gain.high else ""
    )
    yield f"Gain over the SVM, with your corrections: {100 * gain.value:+.1f} points{bounds}."


def _down(share: float) -> float:
    """In percent, to one decimal. An interval is rounded outwards, so that it still holds."""
    return math.floor(round(1000 * share, 6)) / 10


def _up(share: float) -> float:
    return math.ceil(round(1000 * share, 6)) / 10


def confusion(file: CheckedFile, trusted: bool) -> Counter[tuple[int, int]]:
    """How many marked rows have each true class and each class in the labels that were kept."""
    checked = file.result.marked & (file.answers >= 0)
    kept = file.result.labels if trusted else file.result.baseline
    return Counter(zip(file.answers[checked].tolist(), kept[checked].tolist()))


def confusion_table(counts: Counter[tuple[int, int]], names: Sequence[str]) -> list[str]:
    classes = sorted({code for pair in counts for code in pair})
    if len(classes) > MOST_TABULATED:
        errors = [
            f"{names[true]} as {names[predicted]} ({count})"
            for (true, predicted), count in counts.most_common()
            if true != predicted
        ]
        return [f"Confusion among the checked rows: {listed(errors) or 'none'}."]

    rows = [["true \\ predicted", *(_shortened(names[code]) for code in classes)]]
    rows += [[names[true], *(str(counts[true, code]) for code in classes)] for true in classes]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return [
        "Confusion among the checked rows, where disputed ones have more than their share:",
        *("  " + "  ".join(map(str.rjust, row, widths)) for row in rows),
    ]


def _shortened(name: str) -> str:
    return name if len(name) <= NAME_WIDTH else name[: NAME_WIDTH - 3] + "..."


def certified_in_words(certified: Ints, target: float, plan: AuditPlan) -> str:
    goal = f"{100 * target:g}%"
    if len(certified) == 0:
        return f"Rows certified at {goal}: none. That takes more checked rows, or a lower --target."
    return (
        f"Rows certified at {goal}: {len(certified):,} of {len(plan.labels):,}, the undisputed "
        f"ones with a confidence of {plan.confidence[certified].min():g} or more. Together they "
        f"are at least {goal} right, and column 'review' says no for them."
    )
