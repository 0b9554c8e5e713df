"""Blend: regressions on kernels that the unlabeled rows shape, guarded by their agreement."""

import numpy as np

from ...base.arrays import Array
from ...selection.by_evidence import Weighing, by_evidence
from ...structure.gaps import gaps
from ...structure.shapes import plain_shapes, whitened_shapes
from ..contract import Explanation, Method
from ..cost import growing_time
from ..kernel import Given
from ..problem import Problem
from ..result import Transduction


def run(problem: Problem) -> Transduction[Weighing]:
    geometry, y, phase = problem.geometry, problem.y, problem.geometry.meter.phase
    hops = gaps(geometry.tree, y)
    kernels = plain_shapes(geometry.D, len(y), phase(0.45))
    if not isinstance(geometry.kernel, Given):
        kernels |= whitened_shapes(geometry.X, len(y), phase(0.8))
    found = by_evidence(problem.svm_scores, y, kernels, hops, problem.known_shares, phase(1))
    return problem.answer(found.scores, found.selected, found.F, evidence=found.F, details=found)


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


METHOD = Method(
    run,
    explain,
    matrices=2,
    columns=("proposal", "lead", "needed"),
    sources=("svm", "blend"),
    takes_class_weight=True,
    seconds=growing_time(squared=2, cubed=4),
)
