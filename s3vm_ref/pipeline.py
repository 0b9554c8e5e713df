"""`transduce`: validate once, train the SVM and the S3VM, and choose between their labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Mask, Rows, stack
from .geometry import measure
from .methods import METHODS
from .multiclass import against_rest, best_class, combine, positive_classes
from .selection.choice import Choice
from .settings import Settings
from .structure.propagation import Propagation, propagate
from .two_class import Progress, TwoClassProblem, part_of
from .validation import as_classes, as_rows, check_choice


@dataclass(frozen=True)
class Transduction:
    """Every array has one entry for each unlabeled row. Labels are the caller's own values."""

    labels: Array
    svm_labels: Array
    s3vm_labels: Array | None  # the S3VM's proposal, for the methods that train one
    selected: Mask  # True where the method chose that proposal, or propagation's label
    # The rule's intermediate values, by the class that was +1. Two classes make one entry.
    choices: Mapping[Any, Choice] = field(default_factory=dict)
    propagation: Propagation | None = None  # for method="propagation"


def transduce(
    X_labeled: Rows,
    y_labeled: ArrayLike,
    X_unlabeled: Rows,
    method: str = "s3vm-us",
    *,
    kernel: str = Settings.kernel,
    C: float = Settings.C,
    width: float | None = None,
    graph_width: float | None = None,
    k: int = Settings.k,
    eta: float = Settings.eta,
    epsilon: float = Settings.epsilon,
    seed: int = Settings.seed,
    solver: str = Settings.solver,
    max_rows: int = Settings.max_rows,
    progress: Progress | None = None,
) -> Transduction:
    """Label the rows of X_unlabeled. Features may be sparse, and are not scaled here.

    method       "s3vm-us", "s3vm-c", "s3vm-p", "tsvm", "svm", "propagation", "s4vm" or "consensus"
    kernel, C    "gaussian" or "linear", and the cost of a margin violation
    width        of the Gaussian kernel; by default delta, the mean distance between rows
    graph_width  of the propagation graph; by default delta / 4, or `width` for "propagation"
    k, eta, epsilon  the parameters of S3VM-c, S3VM-p and S3VM-us
    seed         for k-means and for S4VM's starts; nothing else is random
    solver       "smo" or "cvxopt", for the S3VM's inner solves
    max_rows     more rows than this are refused, because memory grows as their square
    progress     is called with the share of the work that is done
    """
    graph_width = width if graph_width is None and method == "propagation" else graph_width
    settings = Settings(kernel, C, width, graph_width, k, eta, epsilon, seed, solver, max_rows)
    return compare(X_labeled, y_labeled, X_unlabeled, [method], settings, progress)[method]


def compare(
    X_labeled: Rows,
    y_labeled: ArrayLike,
    X_unlabeled: Rows,
    methods: Sequence[str],
    settings: Settings,
    progress: Progress | None = None,
) -> dict[str, Transduction]:
    """Run several methods, which share their distances, their SVM and their TSVM."""
    for method in methods:
        check_choice("method", method, METHODS)
    X_labeled, X_unlabeled = as_rows("X_labeled", X_labeled), as_rows("X_unlabeled", X_unlabeled)
    classes, y = as_classes("y_labeled", y_labeled)
    _check_shapes(X_labeled, len(y), X_unlabeled, len(classes))
    check_size(len(y) + X_unlabeled.shape[0], methods, settings.max_rows)

    needs = {METHODS[method].needs for method in methods}
    geometry = measure(stack(X_labeled, X_unlabeled), needs, settings)
    report, positives = progress or (lambda done: None), positive_classes(len(classes))
    problems = {
        c: TwoClassProblem(
            geometry, against_rest(y, c), settings, part_of(report, i, len(positives))
        )
        for i, c in enumerate(positives)
    }
    svm = best_class([problem.svm.scores for problem in problems.values()])

    def run(name: str) -> Transduction:
        method = METHODS[name]
        if name == "propagation":
            assert geometry.W is not None
            spread = propagate(geometry.W, classes[y])
            labels = np.where(spread.reached, spread.labels, classes[svm])
            return Transduction(labels, classes[svm], None, spread.reached, propagation=spread)
        if method.propose is None:
            return Transduction(classes[svm], classes[svm], None, np.zeros(len(svm), dtype=bool))
        s3vm = best_class([method.propose(problem) for problem in problems.values()])
        if method.guard is None:
            return Transduction(classes[s3vm], classes[svm], classes[s3vm], np.ones(len(svm), bool))
        choices = {
            classes.tolist()[c]: method.guard(problem, against_rest(svm, c), against_rest(s3vm, c))
            for c, problem in problems.items()
        }
        final, selected = combine(list(choices.values()), svm, s3vm)
        return Transduction(classes[final], classes[svm], classes[s3vm], selected, choices)

    results = {name: run(name) for name in methods}
    report(1.0)
    return results


def check_size(m: int, methods: Sequence[str], max_rows: int, limit_name: str = "max_rows") -> None:
    """Refuse a problem that is too large, before anything of size m x m exists."""
    if m > max_rows:
        matrices = 4 if any(METHODS[method].needs == "graph" for method in methods) else 1
        raise ValueError(
            f"{m:,} rows would take about {matrices * 8 * m**2 / 1e9:,.3g} GB of memory, and "
            f"{limit_name} is {max_rows:,}: use a sample of the rows, or raise that limit"
        )


def _check_shapes(X_labeled: Rows, labels: int, X_unlabeled: Rows, classes: int) -> None:
    (l, d), d_unlabeled = X_labeled.shape, X_unlabeled.shape[1]
    if l != labels:
        raise ValueError(f"X_labeled has {l} rows, but y_labeled has {labels} labels")
    if d != d_unlabeled:
        raise ValueError(f"X_labeled has {d} columns, but X_unlabeled has {d_unlabeled}")
    if classes < 2:
        raise ValueError(f"y_labeled must hold at least two classes, but has {classes} class")
