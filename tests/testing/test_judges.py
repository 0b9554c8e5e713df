"""Each judge passes the reference's answer, and refuses it once it is moved."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from s3vm_ref.testing import COMPONENTS, FLOAT32, Invariant
from s3vm_ref.testing.components.dual import COMPONENT as DUAL
from s3vm_ref.testing.components.kmeans import COMPONENT as KMEANS
from s3vm_ref.testing.components.linkage import COMPONENT as LINKAGE
from s3vm_ref.testing.components.linkage.leaves import Leaves, merges
from s3vm_ref.testing.components.propagation import COMPONENT as PROPAGATION
from s3vm_ref.testing.components.propagation.judge import harmonic_scores
from s3vm_ref.testing.components.s3vm_p.judge import support
from s3vm_ref.testing.components.tsvm import COMPONENT as TSVM
from s3vm_ref.testing.engine.budget import BUDGETS, rungs
from s3vm_ref.testing.engine.invariants import Violation
from s3vm_ref.testing.engine.matrices import distance_matrix, kernel_matrix
from s3vm_ref.testing.engine.precision import Precision
from s3vm_ref.textbook import kernels, linkage, propagation

from ..helpers import column
from ..tiny import tiny_cases


def broken(component, case, returned, tolerance=None):
    with pytest.raises(Violation) as caught:
        component.verify(case, returned, tolerance)
    return caught.value


def move_dual(case, answer, rng):
    free = (answer["alpha"] > 0.05 * case["C"]) & (answer["alpha"] < 0.95 * case["C"])
    assume(free.any())  # Otherwise the bias has a whole interval.
    answer["bias"] += rng.choice([-0.1, 0.1])


def move_tsvm(case, answer, rng):
    answer["alpha"] *= rng.choice([0.9, 1.1])


def move_kmeans(case, answer, rng):
    X, clusters = case["X"], answer["clusters"]
    row = rng.integers(len(X))
    farthest = clusters[np.linalg.norm(X - X[row], axis=1).argmax()]
    # It joins a cluster whose mean stays farther off than that of the cluster which it leaves.
    joined = np.vstack([X[clusters == farthest], X[row]]).mean(axis=0)
    left = X[(clusters == clusters[row]) & (np.arange(len(X)) != row)]
    assume(len(left) and farthest != clusters[row])
    assume(np.linalg.norm(X[row] - joined) > 1.01 * np.linalg.norm(X[row] - left.mean(axis=0)))
    clusters[row] = farthest


def move_linkage(case, answer, rng):
    heights = answer["Z"][rng.integers(len(answer["Z"])) :, 2]
    assume(heights.any())
    heights *= 1 + 1e-4


def move_paths(case, answer, rng):
    answer[rng.choice(["p", "n"])][rng.integers(len(answer["p"]))] += rng.choice([-1, 1])


def move_propagation(case, answer, rng):
    answer["F"].flat[rng.integers(answer["F"].size)] += rng.choice([-1e-4, 1e-4])


def move_labels(case, answer, rng):
    row = rng.integers(len(answer["labels"]))
    if "W" in case:  # Rows of equal confidence are interchangeable.
        h = support(case["y_s3vm"], case["y"], case["W"], Precision(0))[0]
        assume(np.isinf(h[row]) or np.sum(abs(np.append(h, 0) - h[row]) < 1e-4) == 1)
    answer["labels"][row] *= -1


@pytest.mark.parametrize("name", [name for name in COMPONENTS if name != "method"])
@settings(max_examples=25)
@given(data=st.data(), seed=st.integers(0, 999))
def test_an_answer_moved_by_well_over_the_tolerance_is_refused(name, data, seed):
    component = COMPONENTS[name]
    seeded = [rung for rung in rungs(component, BUDGETS["quick"], seed, False) if rung.m <= 65]
    case = data.draw(tiny_cases(name) | st.sampled_from(seeded).map(lambda r: r.build()))
    case = component.arguments(case)
    answer = component.answer(case, component.reference(**case))
    component.verify(case, answer)
    move = globals().get(f"move_{name}", move_labels)  # The three rules share move_labels.
    move(case, answer, np.random.default_rng(seed))
    broken(component, case, answer)


@pytest.mark.parametrize("tolerance", [None, FLOAT32])
def test_multipliers_half_as_large_again_are_refused_under_large_costs(tolerance):
    X = np.random.default_rng(0).normal(size=(400, 2))
    y = np.where(X[:, 0] > 0, 1, -1)
    case = {"K": kernel_matrix(X + np.c_[y, y], 2), "y": y, "C": np.full(400, 100.0)}
    alpha, bias = DUAL.reference(**case)
    assert broken(DUAL, case, (1.5 * alpha, 1.5 * bias), tolerance).invariant is Invariant.NO_GAP


@pytest.mark.parametrize("F", [[[42, -7]] * 2, [[0.5, 0.5]] * 2, [[0, 1.047]] * 2])
def test_scores_with_no_residual_are_refused_on_a_remote_pair(F):
    case = {"W": kernel_matrix(column(0, 1, 7, 7.5), 1), "y": np.array([0, 1])}
    PROPAGATION.verify(case, PROPAGATION.reference(**case))
    assert broken(PROPAGATION, case, F).rows == [2, 3]


def test_a_misranked_pair_is_left_if_joachims_leaves_it():
    """f(x) = x, so the positive at 1.2 has no slack, though the negative at 1.3 is above it."""
    X = column(-1, 1, 1.2, 1.3)
    costs = {"C": 10.0, "C_positive": 0.01, "C_negative": 0.01, "positives": 1}
    case = {"K": X @ X.T, "y": np.array([-1, 1])} | costs

    def answer(K):
        return [1, -1], *DUAL.reference(K, np.array([-1, 1, 1, -1]), np.array([10, 10, 0.01, 0.01]))

    assert TSVM.verify(case, answer(case["K"]))
    X = column(-1, 1, 0.2, 0.3)
    violation = broken(TSVM, case | {"K": X @ X.T}, answer(X @ X.T))
    assert (violation.invariant, violation.rows) == (Invariant.NO_SWITCH, [2, 3])


def test_another_fixed_point_is_refused_unless_a_tie_or_an_empty_cluster_excuses_it():
    X, other = column(0, 1, 10, 11, 20, 21), [0, 0, 0, 0, 1, 1]
    assert broken(KMEANS, {"X": X, "centres": column(0, 10)}, other).invariant is Invariant.LLOYD
    assert KMEANS.verify({"X": X, "centres": column(0, 10)}, [1, 1, 0, 0, 0, 0])
    for centres in (column(0, 20), column(0, 10, 99)):
        KMEANS.verify({"X": X, "centres": centres}, other)


def test_merges_in_the_wrong_order_are_refused_though_their_heights_are_close():
    case, Z = {"D": distance_matrix(column(0, 1 + 1e-8, 2 + 1e-8))}, [[0, 1, 1, 2], [2, 3, 1, 3]]
    assert broken(LINKAGE, case, Z).invariant is Invariant.COPHENETIC
    LINKAGE.verify(case, Z, FLOAT32)


@given(tiny_cases("linkage", inputs="rows"))
def test_the_judges_geometry_is_the_textbooks(case):
    X = case["X"]
    D = kernels.distances(X, X)
    assert_allclose(distance_matrix(X), D, rtol=1e-14)
    W, y = kernels.gaussian_kernel(D, D.max() + 1), np.array([0, 1])
    assert_allclose(kernel_matrix(X, D.max() + 1), W)
    assert_allclose(harmonic_scores(W, y).F, propagation.harmonic(W, np.eye(2)))
    plain, ours = np.array(linkage.single_linkage(D)), merges(Leaves.of_distances(D))
    trees = [Leaves.of_merges(Z, Z[:, 2]) for Z in (plain, ours)]
    for row in range(len(X)):
        assert_array_equal(*(tree.joins(row) for tree in trees))
