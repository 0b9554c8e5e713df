"""Say why each row got its label, as columns and in words. Labels here are positions in `names`."""

import numpy as np

from ..arrays import Array
from ..pipeline import METHODS, Transduction


def sources(method: str, result: Transduction, names: Array) -> Array:
    return METHODS[method].explain(result, names).source


def deciding_values(method: str, result: Transduction, names: Array) -> dict[str, Array]:
    return {"svm": names[result.svm_labels], **METHODS[method].explain(result, names).columns}


def summary(method: str, result: Transduction, names: Array) -> str:
    if len(result.labels) == 0:
        return "warning: every row has a label already; see --label-column and --unlabeled"
    changed = np.sum(result.labels != result.svm_labels)
    counts = ", ".join(f"{name} ({np.sum(result.labels == c)})" for c, name in enumerate(names))
    outcome = f"{method} changed {changed} of the SVM's labels. Predicted: {counts}."
    return "\n".join([*METHODS[method].explain(result, names).sentences, outcome])
