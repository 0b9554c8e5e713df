import numpy as np
import pytest
from hypothesis import Phase, find, settings
from scipy.sparse.csgraph import connected_components

from s3vm_ref.kernels import distances
from s3vm_ref.structure import single_linkage
from s3vm_ref.testing import COMPONENTS, Check
from s3vm_ref.testing.components.propagation.inputs import propagation_cases
from s3vm_ref.testing.components.s3vm_us.inputs import s3vm_us_cases
from s3vm_ref.testing.strategies import problems

from ..selection.test_paper_rules import run_us


def on_the_threshold(case):
    choice = run_us(**case)
    return case["epsilon"] > 0 and np.any(
        choice.S & (abs(choice.t) == case["epsilon"] * len(case["D"]))
    )


def tied(problem):
    heights = single_linkage(distances(problem.X)).heights
    return np.any(np.diff(heights[heights > 0]) == 0)


HARD_CASES = {
    "ties": (problems(), tied),
    "duplicates": (problems(), lambda p: 1 < len(np.unique(p.X, axis=0)) < len(p.X)),
    "chains": (problems(), lambda p: p.X.shape[1] == 1 and len(np.unique(p.X)) > 6),
    "imbalance": (problems(), lambda p: abs(p.y.sum()) >= 3),
    "disconnected": (propagation_cases(), lambda case: connected_components(case["W"])[0] > 1),
    "threshold": (s3vm_us_cases(), on_the_threshold),
    "tiny": (problems(extreme_scales=True), lambda p: 0 < p.X.max() < 1e-9),
    "huge": (problems(extreme_scales=True), lambda p: p.X.max() > 1e9),
}


@pytest.mark.parametrize("name", HARD_CASES)
def test_a_hard_case_is_among_the_first_hundred(name):
    strategy, is_hard = HARD_CASES[name]
    assert is_hard(
        find(strategy, is_hard, settings=settings(max_examples=100, phases=[Phase.generate]))
    )


@pytest.mark.parametrize("name", ["dual", "tsvm", "kmeans", "linkage", "paths", "propagation"])
def test_the_reference_passes_its_own_check_at_every_scale(name):
    report = Check(COMPONENTS[name])(
        COMPONENTS[name].reference, cases=60, extreme_scales=True, budget="tiny"
    )
    assert report.non_trivial > 5
