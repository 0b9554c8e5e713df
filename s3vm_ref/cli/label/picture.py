"""The picture of `label --plot`."""

from pathlib import Path

from ...model.induction import Induction
from .task import Task


def draw(path: Path, task: Task, found: Induction) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    from ...plots import plot_labels, save

    result, names = found.transduction, task.names
    given = task.X_labeled, names[task.y]
    predicted = task.X_unlabeled[~found.extended], names[result.labels]
    with rc_context({"text.parse_math": False}):  # A class named "$5-$9" is no formula.
        figure = Figure(figsize=(7, 5), layout="constrained")
        ax, changed = figure.subplots(), result.labels != result.svm_labels
        plot_labels(*given, *predicted, changed=changed, ax=ax).set_title(task.method)
        save(figure, path)
