"""A result in words. Labels here are positions in `names`."""

import numpy as np

from ...advice.estimate import Estimate
from ...advice.interval import Interval
from ...base.arrays import Array, Ints
from ...model.induction import Induction
from ...pipeline.contract import Explanation

WIDE = 0.2  # An interval that spans more than this says little.


def summary(method: str, found: Induction, explanation: Explanation, names: Array) -> list[str]:
    if len(found.labels) == 0:
        return ["warning: every row has a label already; see --label-column and --unlabeled"]
    result, lines = found.transduction, []
    if found.extended.any():
        lines.append(
            f"Transduced a sample of {len(result.labels):,} unlabeled rows, and extended their "
            f"labels to the other {found.extended.sum():,}; --sample sets the size."
        )
    changed = np.sum(result.labels != result.svm_labels)
    outcome = f"{method} changed {changed} of the SVM's labels."
    return [*lines, *explanation.sentences, f"{outcome} {predicted_counts(found.labels, names)}"]


def predicted_counts(labels: Ints, names: Array) -> str:
    counts = zip(names, np.bincount(labels, minlength=len(names)))
    return f"Predicted: {', '.join(f'{name} ({count})' for name, count in counts)}."


def estimate_in_words(method: str, estimate: Estimate) -> str:
    def figure(name: str, accuracy: Interval) -> str:
        return f"{name} {accuracy.value:.0%} ({accuracy.low:.0%} to {accuracy.high:.0%})"

    both = {method: estimate.method, "svm": estimate.svm}
    figures = ", ".join(figure(name, accuracy) for name, accuracy in both.items())
    lines = [
        f"Accuracy on {estimate.held_out} labels held out in turn, with a 95% interval: {figures}."
    ]
    if estimate.method.high - estimate.method.low > WIDE:
        lines.append("With so few labels the interval is wide: label more rows to narrow it.")
    if estimate.untested:
        lines.append(f"{estimate.untested} label(s) could not be held out: a class needs two.")
    return "\n".join(lines)
