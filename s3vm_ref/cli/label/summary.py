"""A result in words, and as figures for `--report`. Labels here are positions in `names`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...base.arrays import Array, Ints
from ...base.quoting import listed
from ...model.induction import Induction
from ...pipeline.contract import Explanation
from ...tables.features.columns import Columns
from ...tables.labels.classes import class_codes
from .task import Task

MOST_SENTENCES = 5  # of a method, which may have one for each class


def in_words(
    task: Task, found: Induction, explanation: Explanation, earlier: Sequence[str] | None
) -> list[str]:
    if len(found.labels) == 0:
        return ["warning: every row has a label already; see --label-column and --unlabeled"]
    result, lines = found.transduction, []
    if found.extended.any():
        lines.append(
            f"Transduced a sample of {len(result.labels):,} unlabeled rows, and extended their "
            f"labels to the other {found.extended.sum():,}; --sample sets the size."
        )
    sentences = explanation.sentences
    lines += sentences if len(sentences) <= MOST_SENTENCES else sentences[:1]
    outcome = f"{task.method} changed {_overruled(found)} of the SVM's labels."
    lines.append(f"{outcome} {predicted_counts(found.labels, task.names)}")
    if since := _since_earlier_run(task, found, earlier):
        changed, compared = since["changed"], since["compared"]
        lines.append(f"{changed:,} of {compared:,} predictions changed since the earlier run.")
    return lines


def predicted_counts(labels: Ints, names: Array) -> str:
    counts = zip(names, np.bincount(labels, minlength=len(names)))
    return f"Predicted: {listed((f'{name} ({count})' for name, count in counts), most=12)}."


def facts(task: Task, found: Induction, earlier: Sequence[str] | None) -> dict[str, Any]:
    def by_class(labels: Ints) -> dict[str, int]:
        return dict(zip(task.names, np.bincount(labels, minlength=len(task.names)).tolist()))

    columns = task.examples.columns
    used = columns.names if isinstance(columns, Columns) else list(map(int, columns.indices))
    return {
        "columns": {
            "label": task.examples.label_column,
            "used": used,
            "features": columns.width,
        },
        "figures": {
            "labeled": by_class(task.y),
            "predicted": by_class(found.labels),
            "extended": int(found.extended.sum()),
            "changed_from_svm": _overruled(found),
            "since_earlier_run": _since_earlier_run(task, found, earlier),
            "estimate": None,
        },
    }


def _overruled(found: Induction) -> int:
    return int(np.sum(found.labels != found.svm_labels))


def _since_earlier_run(
    task: Task, found: Induction, earlier: Sequence[str] | None
) -> dict[str, int] | None:
    """How many unlabeled rows have an `earlier` prediction, and how many of those changed."""
    if earlier is None:
        return None
    _, codes = class_codes(earlier, task.examples.classes.names, markers=())
    before = codes[task.U]  # -1 for a row without a prediction
    changed = (before >= 0) & (before != found.labels)
    return {"changed": int(changed.sum()), "compared": int(np.sum(before >= 0))}
