"""Blend: regressions on kernels that the unlabeled rows shape, guarded by their agreement."""

import math
from collections.abc import Mapping

import numpy as np

from ...base.arrays import Array, Floats, Ints
from ...blend import sizes
from ...blend.graph import different_rows, graph_of_distances, graph_of_rows
from ...blend.graph_kernel import columns_at_once
from ...blend.guard import Weighing, by_evidence
from ...blend.minimax import minimax_distances
from ...blend.six_kernels import Kernels, make_kernels
from ...blend.transforms import principal
from ...textbook.beyond.blend import COMPONENTS
from ..contract import Explanation, Method
from ..geometry import DELTA_SAMPLE, Geometry
from ..kernel import Given
from ..memory import Size, matrix_bytes
from ..problem import Problem
from ..result import Transduction

# Rough sizes. `tests/benchmarks/blend_at_scale.py growth` compares the forecast with a real run.
EDGE_BYTES_A_NODE, NEIGHBOUR_BYTES_A_ROW = 1000, 400


def run(problem: Problem) -> Transduction[Weighing]:
    settings, y, svm_scores = problem.settings, problem.y, problem.svm_scores
    weights: Floats | str | None
    if isinstance(settings.class_weight, Mapping):
        weights = settings.class_weights(problem.classes, y)
    else:
        weights = settings.class_weight
    kernels, minimax = kernels_and_minimax(problem.geometry, y)
    last_phase = problem.geometry.meter.phase(1)
    found = by_evidence(svm_scores, y, kernels, minimax, problem.known_shares, weights, last_phase)
    return problem.answer(found.scores, found.selected, found.F, evidence=found.F, details=found)


def kernels_and_minimax(geometry: Geometry, y: Ints) -> tuple[Kernels, Floats]:
    """The kernels, and the minimax distance from each unlabeled row to each class."""
    X, l, seed, phase = geometry.X, len(y), geometry.settings.seed, geometry.meter.phase
    different, numbers = different_rows(X, l, seed)
    if isinstance(geometry.settings.kernel_kind, Given):  # The rows give only their distances.
        D = geometry.distances()
        graph = graph_of_distances(D[np.ix_(different, different)], numbers)
    else:
        D = None
        graph = graph_of_rows(principal(X, seed)[different], numbers, l, phase(0.25))
    minimax = minimax_distances(graph, y)[l:]
    return make_kernels(X, D, graph, l, seed, phase(0.4)), minimax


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
    m, l, n = size.rows, size.labeled, sizes.node_count(size.rows, size.labeled)
    matrices = 4 * matrix_bytes(sizes.landmark_count(m)) + 11 * matrix_bytes(l)
    # For a node of the graph: its kernel, the arrays of a solve, and its edges.
    graph = n * (4 * l + 6 * 4 * min(l, columns_at_once(n)) + EDGE_BYTES_A_NODE)
    # For any row: copies of its features and its components, its scores, and its neighbours.
    components = min(COMPONENTS, size.sparse_columns or size.features)
    numbers_a_row = 2 * size.features + 2 * components + 8 * size.classes
    return matrices + graph + m * (8 * numbers_a_row + NEIGHBOUR_BYTES_A_ROW)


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
