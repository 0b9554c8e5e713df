"""Label propagation alone. It scores all classes at once."""

from dataclasses import replace

import numpy as np

from ...base.arrays import Array, Floats, Mask
from ...structure.propagation import Propagation, sharpened
from ..contract import Explanation, Extension, Method, Problem, Transduction
from ..diagnostics import shares_advice
from ..settings import Settings


def run(problem: Problem) -> Transduction[Propagation]:
    """A row that no label reaches gets the SVM's scores. Confidence comes from the sum of both."""
    spread = problem.propagation if problem.settings.graph_width else among_neighbours(problem)
    scores = np.where(spread.reached[:, None], spread.F, problem.svm_scores)
    return problem.answer(
        scores, spread.reached, evidence=problem.svm_scores + spread.F, details=spread
    )


def among_neighbours(problem: Problem) -> Propagation:
    """Without a given width. No one width suits all rows, so each is joined to its nearest."""
    W, width = problem.geometry.neighbour_graph()
    spread = problem.propagate(W)
    return replace(sharpened(spread, expected_shares(problem, spread.reached)), width=width)


def expected_shares(problem: Problem, reached: Mask) -> Floats:
    """Each class's share of the reached rows: as the caller asks, or else as the SVM predicts."""
    if problem.asked_shares is not None:
        return problem.asked_shares
    # A few labels show the shares less well than the SVM's predictions do.
    predicted = problem.svm_scores.argmax(axis=1)[reached]
    return np.bincount(predicted, minlength=len(problem.classes)) / max(1, len(predicted))


def explain(result: Transduction[Propagation], names: Array) -> Explanation:
    reached, unreached = result.selected, np.sum(~result.selected)
    return Explanation(
        np.where(reached, "propagation", "svm"),
        {f"score_{name}": np.where(reached, F, 0) for name, F in zip(names, result.scores.T)},
        [f"No label reached {unreached} of {len(reached)} rows; such rows get the SVM's label."],
    )


def adjust(settings: Settings) -> Settings:
    """The graph is this method's only kernel, so `width` is its width too."""
    if settings.width is None or settings.graph_width is not None:
        return settings
    return replace(settings, graph_width=settings.width)


def likely_cause(problem: Problem, result: Transduction[Propagation]) -> str | None:
    if problem.settings.graph_width is None:
        return None
    if not result.details.reached.all():
        return "The graph's kernel is too narrow to reach every row: use a wider graph"
    if problem.asked_shares is not None:
        return shares_advice(problem)
    return "Wide graphs favour one class: give no width, or use class mass normalisation"


METHOD = Method(
    run,
    explain,
    columns=("score_*",),
    sources=("svm", "propagation"),
    extension=Extension.NEIGHBOURS,
    adjust=adjust,
    likely_cause=likely_cause,
)
