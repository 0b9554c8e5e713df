"""The columns that `label` adds to the file."""

from argparse import Namespace
from typing import Any

import numpy as np

from ...advice.suggestions import suggest
from ...base.arrays import Array, Ints
from ...model.induction import Induction
from ...pipeline.contract import Explanation
from .task import Task


def added_columns(
    args: Namespace, task: Task, found: Induction, explanation: Explanation
) -> dict[str, Array]:
    L, U, names = task.L, task.U, task.names
    transduced = U[~found.extended]

    def column(rows: Ints, values: Any, elsewhere: Any = None) -> Array:
        """A cell for each row of the file: `values` in these rows, and `elsewhere` in the rest."""
        cells = np.full(len(L) + len(U), None)
        cells[:] = elsewhere
        cells[rows] = values
        return cells

    predicted = column(L, names[task.y])
    predicted[U] = names[found.labels]
    source = column(L, "given", elsewhere="extended")
    source[transduced] = explanation.source
    added = {"predicted": predicted, "source": source}
    if args.confidence:
        added["confidence"] = column(U, found.confidence)
    if args.suggest:
        rows = suggest(task.X_unlabeled, found, args.suggest, seed=args.seed)
        added["label_next"] = column(U[rows], np.arange(1, len(rows) + 1))
    if args.explain:
        added["svm"] = column(U, names[found.svm_labels])
        added |= {name: column(transduced, values) for name, values in explanation.columns.items()}
    return added
