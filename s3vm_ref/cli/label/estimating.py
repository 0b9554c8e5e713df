"""`label --estimate`: the accuracy on held-out labels, and what it does not show."""

from collections.abc import Iterator
from dataclasses import asdict

from ...advice.estimate import Estimate, estimate_accuracy
from ...advice.interval import Interval
from ...base.quoting import listed
from ...model.induction import Induction
from ...tables.documents.reading import Document
from ..record import Record
from ..terminal import progress_bar
from .task import Task

WIDE = 0.2  # An interval that spans more than this says little.


def report_estimate(task: Task, found: Induction, document: Document, record: Record) -> None:
    names = task.names
    if len(task.y) == len(names):
        record.say(["warning: no label can be held out for --estimate: every class has only one"])
        return
    with record.saying_warnings(), progress_bar("estimating") as progress:
        problem = task.X_labeled, task.y, task.X_unlabeled[~found.extended], task.method
        estimate = estimate_accuracy(*problem, progress=progress, **task.options)

    doubted = [
        {"place": document.place(task.L[row]), "given": names[task.y[row]], "found": names[label]}
        for row, label in estimate.contradicted
    ]
    record.say(_in_words(task, estimate, doubted))
    record.facts["figures"]["estimate"] = {
        "method": asdict(estimate.method),
        "svm": asdict(estimate.svm),
        "commonest": estimate.commonest,
        "held_out": estimate.held_out,
        "untested": estimate.untested,
        "recall": {names[label]: right / held_out for label, right, held_out in estimate.recalls},
        "contradicted": doubted,
    }


def _in_words(task: Task, estimate: Estimate, doubted: list[dict[str, str]]) -> Iterator[str]:
    def figure(name: str, accuracy: Interval) -> str:
        return f"{name} {accuracy.value:.0%} ({accuracy.low:.0%} to {accuracy.high:.0%})"

    both = {task.method: estimate.method, "svm": estimate.svm}  # one entry, if the method is svm
    figures = ", ".join(figure(name, accuracy) for name, accuracy in both.items())
    count = estimate.held_out
    yield f"Accuracy on {count} labels held out in turn, with a 95% interval: {figures}."
    yield from _against_the_commonest_class(task, estimate)

    lowest_first = sorted(estimate.recalls, key=lambda recall: recall.found / recall.held_out)
    recalls = (f"{task.names[c]} {found / n:.0%} ({found} of {n})" for c, found, n in lowest_first)
    yield f"Recall of each class, lowest first: {listed(recalls)}."
    if doubted:
        rows = ("{place} ({given}, but like {found})".format(**doubt) for doubt in doubted)
        yield f"Given labels that the others contradict, and may be wrong: {listed(rows, most=5)}."
    if estimate.method.high - estimate.method.low > WIDE:
        yield "With so few labels the interval is wide: label more rows to narrow it."
    if estimate.untested:
        yield f"{estimate.untested} label(s) could not be held out: a class needs two."
    yield (
        "The estimate is too low if suggested rows are among the labels, and it cannot see a class "
        "that has no label. For an exact interval, use --audit 100."
    )


def _against_the_commonest_class(task: Task, estimate: Estimate) -> Iterator[str]:
    name = task.names[max(estimate.recalls, key=lambda recall: recall.held_out).label]
    always = f"answering the commonest class, {name}, would get {estimate.commonest:.0%}"
    if estimate.method.value > estimate.commonest:
        in_doubt = estimate.method.low <= estimate.commonest
        yield f"Always {always}{', which is within that interval' if in_doubt else ''}."
    elif task.options["class_weight"]:
        yield f"Always {always}. --class-weight gives up accuracy for the recall of rare classes."
    else:
        yield f"warning: {task.method} does not beat the simplest rule: always {always}"
