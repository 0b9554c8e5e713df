"""`trace`: make the run that `transduce` makes, and keep what it computes on the way."""

import html
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Array, Floats, Ints, Rows, exact, sign, stack
from ..base.extras import is_installed, require
from ..base.progress import Meter, Progress
from ..base.validation import check_choice, with_default_float_errors
from ..pipeline import Settings, Transduction
from ..pipeline.limits import check_rows
from ..pipeline.methods.propagation import expected_shares
from ..pipeline.problem import Problem
from ..pipeline.transduction import as_data, make_problem, run_on, settings_for
from ..structure.dendrogram import Dendrogram
from ..structure.lloyd import Assignment
from ..structure.propagation import propagation_steps
from ..svm.dual import Solution
from .steps import (
    Algorithm1,
    Algorithm2,
    Algorithm3,
    GraphStep,
    KernelStep,
    Solve,
    SVMStep,
    TSVMStep,
)

TRACED = ("svm", "tsvm", "s3vm-c", "s3vm-p", "s3vm-us", "propagation")
MOST_ROWS = 5000  # A trace keeps up to two m x m matrices, of 200 MB each at this size.
MOST_CLASSES = 30  # A page has a column of scores for each.
MOST_SWEEPS, SETTLED = 100, 1e-4  # A page shows scores to two or three digits.


@dataclass(frozen=True, repr=False)
class Trace:
    """A run, with its steps in order. A step that the method does not have is None."""

    method: str
    settings: Settings
    X: Rows  # all m rows, the labeled ones first
    y: Ints  # -1 and +1 for the two `result.classes`; for propagation, the place among those
    result: Transduction[Any]  # what `transduce` returns
    kernel: KernelStep | None = None
    svm: SVMStep | None = None
    tsvm: TSVMStep | None = None
    graph: GraphStep | None = None
    rule: Algorithm1 | Algorithm2 | Algorithm3 | None = None

    @property
    def labels(self) -> Array:
        """Those of `transduce`."""
        return self.result.labels

    def page(
        self,
        follow: int | Sequence[int] = (),
        *,
        numbers: ArrayLike | None = None,
        classes: ArrayLike | None = None,
        title: str = "",
        notes: Sequence[str] = (),
    ) -> str:
        """The run as one HTML page that needs no other file. Needs the [trace] extra.

        As in the paper, the rows are numbered 1 to m with the labeled ones first, unless you give
        their `numbers`. The rows in `follow`, up to 8, are followed through every step. By default
        they are one whose label changed, and one whose label did not. `classes` has other names
        for those of `result.classes`, and `notes` are shown above the rows.
        """
        require("trace", "a trace's page")
        from .page import Page, render

        return render(Page(self, follow, numbers, classes), title, notes)

    def __repr__(self) -> str:
        changed = np.sum(self.labels != self.result.svm_labels)
        return f"<Trace of {self.method}: {changed} of {len(self.labels)} labels are not the SVM's>"

    def _repr_html_(self) -> str | None:
        """For a notebook. In a frame, the page's style and the notebook's keep apart."""
        if not is_installed("trace"):
            return None
        size = 'style="width: 100%; height: 80vh; border: 1px solid #ccc"'
        # Without this base, a link within the page would load the notebook into the frame.
        page = self.page().replace("<head>", '<head><base href="about:srcdoc">', 1)
        return f'<iframe {size} srcdoc="{html.escape(page)}"></iframe>'


@with_default_float_errors
def trace(
    X_labeled: Rows,
    y_labeled: ArrayLike,
    X_unlabeled: Rows,
    method: str = "s3vm-us",
    *,
    progress: Progress | None = None,
    **options: Any,
) -> Trace:
    """Run `transduce`, with its options, and return every step. It takes up to 5,000 rows.

    `method` is one of the paper's five, for two classes, or "propagation", for up to 30.
    """
    check_choice("method", method, TRACED)
    settings = settings_for(method, **options)
    X_labeled, classes, y, X_unlabeled = as_data(X_labeled, y_labeled, X_unlabeled, settings)
    _check_traceable(method, len(y), X_unlabeled.shape[0], len(classes))
    check_rows(method, settings, len(y), X_unlabeled.shape[0])
    X = stack(X_labeled, X_unlabeled)
    observed: list[Any] = []  # The run adds each SVM's Solution, and each Assignment of k-means.
    problem = make_problem([method], X, classes, y, settings, progress)
    problem.geometry.observe = observed.append
    result = run_on(problem, method)
    problem.geometry.meter = Meter(None)  # The caller has been told that the work is done.

    if method == "propagation":
        return Trace(method, settings, X, y, result, graph=_graph(problem, result))
    geometry, binary = problem.geometry, problem.binaries[0]
    return Trace(
        method,
        settings,
        X,
        binary.y,
        result,
        kernel=KernelStep(geometry.delta, geometry.kernel.width, geometry.K),
        svm=_svm(binary.baseline, problem.svm_scores[:, 1]),
        tsvm=None if method == "svm" else _tsvm(problem, observed),
        graph=_graph(problem, result) if method == "s3vm-p" else None,
        rule=_rule(method, problem, result, observed),
    )


def check_row_count(m: int) -> None:
    if m > MOST_ROWS:
        raise ValueError(f"a trace takes up to {MOST_ROWS:,} rows, not {m:,}: use a sample")


def _check_traceable(method: str, l: int, u: int, classes: int) -> None:
    check_row_count(l + u)
    if u == 0:
        raise ValueError("there is no unlabeled row, so there is nothing to trace")
    if classes > MOST_CLASSES:
        raise ValueError(f"a trace takes up to {MOST_CLASSES} classes, not {classes:,}")
    if classes > 2 and method != "propagation":
        advice = "keep the rows of two, or trace propagation"
        raise ValueError(f"a trace of {method} takes two classes, not {classes}: {advice}")


def _svm(solution: Solution, scores: Floats) -> SVMStep:
    return SVMStep(solution.C, solution.alpha, solution.bias, scores, sign(scores))


def _tsvm(problem: Problem, observed: list[Any]) -> TSVMStep:
    binary, l = problem.binaries[0], len(problem.y)
    fit, r, C = binary.fits[binary.ratio], binary.ratio, problem.settings.C
    # The first solution is the SVM on the labeled rows. The others have the assigned labels too.
    solutions = [one for one in observed if isinstance(one, Solution)][1:]
    # The rows switched after a solve are those whose label differs in the next. The last has none.
    next_labels = [one.y for one in solutions[1:]] + [solutions[-1].y]
    solves = tuple(
        Solve(
            step.scale,
            C_positive=step.scale * C * float((1 - r) / r),
            C_negative=step.scale * C,
            objective=step.objective,
            to_positive=np.flatnonzero(labels > solution.y),
            to_negative=np.flatnonzero(labels < solution.y),
            solution=solution,
        )
        for step, solution, labels in zip(fit.trace, solutions, next_labels)
    )
    return TSVMStep(float(r), solutions[0].y[l:], solves, fit.assigned, fit.scores, fit.labels)


def _graph(problem: Problem, result: Transduction[Any]) -> GraphStep:
    """The record of label propagation. The run has written over its W, so that is made again."""
    geometry = problem.geometry
    is_propagation_alone = result.s3vm_labels is None  # and not as a part of S3VM-p
    if is_propagation_alone and problem.settings.graph_width is None:
        width, W, spread = None, geometry.neighbour_graph()[0], result.details
        shares: Floats | None = expected_shares(problem, spread.reached)
    else:
        width, W, spread = geometry.graph_width, geometry.graph(), problem.propagation
        shares = problem.asked_shares
    # If the run fitted its scores to shares, then solve again for the scores before that.
    limit = spread.F if shares is None else problem.propagate(W.copy()).F
    steps = propagation_steps(W, problem.y)
    sweeps = [next(steps), next(steps)]
    while len(sweeps) <= MOST_SWEEPS and abs(sweeps[-1] - sweeps[-2]).max() > SETTLED:
        sweeps.append(next(steps))
    by_columns = propagation_steps(W, problem.y, normalise="columns")
    _start, column_sweep = next(by_columns), next(by_columns)
    return GraphStep(width, W, tuple(sweeps), column_sweep, limit, shares, spread.F, spread.reached)


def _rule(
    method: str, problem: Problem, result: Transduction[Any], observed: list[Any]
) -> Algorithm1 | Algorithm2 | Algorithm3 | None:
    if method in ("svm", "tsvm"):
        return None
    settings = problem.settings
    (choice,) = result.details.choices.values()  # Two classes make one problem, with one choice.
    if method == "s3vm-c":
        assignments = tuple(one for one in observed if isinstance(one, Assignment))
        return Algorithm1(**vars(choice), assignments=assignments)
    if method == "s3vm-p":
        return Algorithm2(**vars(choice), quota=math.floor(exact(settings.eta) * len(choice.h)))
    tree = problem.geometry.tree
    threshold = float(exact(settings.epsilon) * tree.m)
    hops = _hops(tree, problem.geometry.distances())
    return Algorithm3(**vars(choice), tree=tree, hops=hops, threshold=threshold)


def _hops(tree: Dendrogram, D: Floats) -> Ints:
    """For each merge, the two closest rows of its two clusters."""
    hops = []
    for left, right in tree.merged_rows():
        between = D[np.ix_(left, right)]
        i, j = np.unravel_index(between.argmin(), between.shape)
        hops.append((left[i], right[j]))
    return np.array(hops)
