"""Blend: regressions on kernels that the unlabeled rows shape, guarded by their agreement."""

import math
from collections.abc import Mapping

import numpy as np

from ...base.arrays import Array, Floats, Ints
from ...blend.graph_kernel import columns_at_once
from ...blend.guard import Weighing, by_evidence
from ...blend.minimax import gaps
from ...blend.shapes import Family, Shapes
from ...blend.space import SMALL, landmark_count, space_of_distances, space_of_rows
from ...blend.trial import promising
from ...blend.views import PLAIN, View, can_whiten, views_of
from ..contract import Explanation, Method
from ..geometry import DELTA_SAMPLE, Geometry
from ..kernel import Given
from ..memory import Size, matrix_bytes
from ..problem import Problem
from ..result import Transduction

MOST_GRAPH_ROWS = 200_000  # Any further rows read the graph, but do not help to make it.
MOST_GRAPH_ENTRIES = 200_000_000  # rows times labels: a graph's kernel then takes 800 MB

# Rough costs. `tests/benchmarks/blend_at_scale.py growth` compares the forecast with a real run.
EDGE_BYTES_A_NODE, NEIGHBOUR_BYTES_A_ROW = 1000, 400


def run(problem: Problem) -> Transduction[Weighing]:
    settings, y, svm_scores = problem.settings, problem.y, problem.svm_scores
    weights: Floats | str | None
    if isinstance(settings.class_weight, Mapping):
        weights = settings.class_weights(problem.classes, y)
    else:
        weights = settings.class_weight
    shapes, class_gaps = shapes_and_gaps(problem.geometry, y)
    last_phase = problem.geometry.meter.phase(1)
    found = by_evidence(
        svm_scores, y, shapes, class_gaps, problem.known_shares, weights, last_phase
    )
    return problem.answer(found.scores, found.selected, found.F, evidence=found.F, details=found)


def shapes_and_gaps(geometry: Geometry, y: Ints) -> tuple[Shapes, Floats]:
    """The kernels, and the gap between each unlabeled row and each class."""
    X, l, phase = geometry.X, len(y), geometry.meter.phase
    m, rng = X.shape[0], np.random.default_rng(geometry.settings.seed)
    is_given = isinstance(geometry.settings.kernel_kind, Given)
    n = m if is_given else graph_rows(m, l)
    places = np.arange(l, m)  # Unlabeled row i is at X[places[i]].
    if n < m:  # The graph takes the first n rows, so shuffle the unlabeled ones.
        places = rng.permutation(places)
        row_at_place = l + np.argsort(places)
        X = X[np.append(np.arange(l), row_at_place)]

    views = [View(X, PLAIN)] if is_given else views_of(X, rng, phase(0.05))
    if not is_given and m > SMALL:
        views = promising(views, y, rng)

    # The gaps are measured in the first view, which is the plain one unless that was dropped.
    first, *others = views
    if is_given or m <= SMALL:
        space = space_of_distances(geometry.distances(), rng)
    else:
        space = space_of_rows(first.rows, n, rng, phase(0.2))
    class_gaps = gaps(space, y)[places]
    families = [Family.of(space, first.powers, l, rng, phase(0.25))]
    for view in others:
        space = space_of_rows(view.rows, n, rng, phase(0.3))
        families.append(Family.of(space, view.powers, l, rng, phase(0.4)))
    return Shapes(families, places), class_gaps


def graph_rows(m: int, l: int) -> int:
    """How many of m rows make the graph, if l of them are labeled."""
    return min(m, MOST_GRAPH_ROWS, max(MOST_GRAPH_ENTRIES // l, l + SMALL))


def explain(result: Transduction[Weighing], names: Array) -> Explanation:
    found = result.details
    ranked = sorted(found.weights.items(), key=lambda item: -item[1])
    weights = ", ".join(f"{kernel} {weight:.0%}" for kernel, weight in ranked if weight > 0.005)
    disputed = np.sum(result.s3vm_labels != result.svm_labels)
    return Explanation(
        np.where(result.selected, "blend", "svm"),
        {
            "proposal": names[result.s3vm_labels],
            "lead": found.lead.round(4),
            "needed": np.where(found.barred, np.inf, found.needed.round(4)),
        },
        [
            f"The given labels weighed the kernels: {weights}.",
            f"The blend disputed {disputed} of the SVM's {len(result.labels)} labels, "
            f"and had the lead that it needed for {result.selected.sum()}.",
        ],
    )


def memory(size: Size) -> float:
    """In bytes: 8 for a number, or 4 in a graph's arrays."""
    m, l, n = size.rows, size.labeled, graph_rows(size.rows, size.labeled)
    distances = matrix_bytes(m) if m <= SMALL else 0
    matrices = 4 * matrix_bytes(landmark_count(n)) + 11 * matrix_bytes(l)
    # For a row of the graph: two kernels, the arrays of a solve, and its edges.
    graphs = n * (2 * 4 * l + 6 * 4 * min(l, columns_at_once(n)) + EDGE_BYTES_A_NODE)
    # For any row: copies of its features, its scores and gaps, and its neighbours.
    whitened_columns = size.sparse_columns if can_whiten(m, size.sparse_columns) else 0
    numbers_a_row = 4 * size.features + 2 * whitened_columns + 8 * size.classes
    rows = m * (8 * numbers_a_row + NEIGHBOUR_BYTES_A_ROW)
    return distances + matrices + graphs + rows


METHOD = Method(
    run,
    explain,
    columns=("proposal", "lead", "needed"),
    sources=("svm", "blend"),
    takes_class_weight=True,
    memory=memory,
    max_rows=math.inf,
    exact_delta_rows=DELTA_SAMPLE,
    model_rows=5000,  # docs/blend.md has what that costs in accuracy.
)
