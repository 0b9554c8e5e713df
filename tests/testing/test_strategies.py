import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist

from s3vm_ref.kernels import distances
from s3vm_ref.structure import single_linkage
from s3vm_ref.testing import COMPONENTS, Check
from s3vm_ref.testing.strategies import problems

from ..selection.test_paper_rules import run_us
from ..tiny import tiny_cases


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
    "disconnected": (
        tiny_cases("propagation"),
        lambda case: connected_components(case["W"])[0] > 1,
    ),
    "threshold": (tiny_cases("s3vm-us"), on_the_threshold),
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


@given(problems(ties=False, real=False) | problems(ties=False, real=True))
def test_without_ties_no_two_distances_are_equal(problem):
    apart = np.sort(pdist(problem.X))
    assert np.all(np.diff(apart, prepend=0) > 9e-7 * apart)


@given(problems(real=True), problems(ties=False))
def test_coordinates_are_whole_unless_real_ones_are_asked_for(real, whole):
    assert np.all(real.X % 1 != 0)
    assert np.all(whole.X % 1 == 0)


@given(problems(classes=4, min_labeled=5, min_unlabeled=9, dimensions=5, truth=True))
def test_sizes_classes_and_the_hidden_truth(problem):
    assert problem.X_labeled.shape in ((5, 5), (6, 5))
    assert 9 <= len(problem.X_unlabeled) == len(problem.truth) <= 14
    assert set(problem.truth) <= set(problem.y) == {0, 1, 2, 3}
