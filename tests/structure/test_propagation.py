from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from s3vm_ref.kernels import distances, gaussian_kernel
from s3vm_ref.structure import propagate, propagation_steps, walks
from s3vm_ref.testing.components.propagation import COMPONENT as PROPAGATION
from s3vm_ref.testing.strategies import graphs, problems
from s3vm_ref.textbook.propagation import harmonic

from ..helpers import column
from ..tiny import tiny_cases

# The tutorial's nine points and printed matrices. Its 3rd, 5th and 9th rows are labeled.
POINTS = np.array(
    [[5.4, 4.8, 5.1, 5.7, 5.7, 5.9, 6.9, 6.4, 6.7], [3.9, 3.0, 3.3, 2.8, 3.0, 3.2, 3.2, 2.7, 3.0]]
).T
LABELED_FIRST = [2, 4, 8, 0, 1, 3, 5, 6, 7]
TUTORIAL_W = [
    [100, 0, 6, 0, 0, 1, 0, 0, 0],
    [0, 100, 32, 0, 1, 0, 0, 0, 0],
    [6, 32, 100, 2, 6, 2, 0, 0, 0],
    [0, 0, 2, 100, 78, 29, 0, 4, 0],
    [0, 1, 6, 78, 100, 61, 0, 3, 0],
    [1, 0, 2, 29, 61, 100, 0, 4, 1],
    [0, 0, 0, 0, 0, 0, 100, 4, 61],
    [0, 0, 0, 4, 3, 4, 4, 100, 32],
    [0, 0, 0, 0, 0, 1, 61, 32, 100],
]
ONE_COLUMN_STEP = [
    [36, 48, 100, 23, 0, 25, 22, 27, 0],
    [32, 26, 0, 54, 100, 50, 22, 28, 0],
    [33, 26, 0, 23, 0, 25, 56, 46, 100],
]
TEN_ROW_STEPS = [
    [58, 93, 100, 4, 0, 4, 1, 2, 0],
    [24, 5, 0, 91, 100, 89, 2, 22, 0],
    [18, 2, 0, 5, 0, 7, 97, 76, 100],
]
W = gaussian_kernel(distances(POINTS[LABELED_FIRST]), 0.4)


def iterate(number, *arguments, **options):
    return next(islice(propagation_steps(*arguments, **options), number, None))


def test_the_tutorials_weights():
    assert_allclose(100 * gaussian_kernel(distances(POINTS), 0.4), TUTORIAL_W, atol=0.5)


@pytest.mark.parametrize(
    ("normalise", "steps", "printed"),
    [("columns", 1, ONE_COLUMN_STEP), ("rows", 10, TEN_ROW_STEPS)],
)
def test_the_tutorials_iterates(normalise, steps, printed):
    Y = iterate(steps, W, [1, 2, 3], normalise=normalise, start=[0.33, 0.33, 0.34])
    # Two printed decimals allow 0.5; one printed entry is itself rounded the wrong way, by 0.02.
    assert_allclose(100 * Y, np.transpose(printed)[LABELED_FIRST], atol=0.53)


def test_the_tutorials_harmonic_solution():
    found = propagate(W, ["a", "b", "c"])
    assert_allclose(found.F[0], [0.820, 0.171, 0.009], atol=5e-4)
    assert "".join(found.labels) == "aabbcc"
    assert_allclose(iterate(0, W, [1, 2, 3])[3:], 1 / 3)


@given(tiny_cases("propagation", extreme=True))
def test_each_row_is_the_weighted_mean_of_its_neighbours(case):
    found = propagate(**case)
    PROPAGATION.verify(case, found.F, tolerance=1e-12)
    assert_allclose(found.F.sum(axis=1), found.reached)


@given(problems(max_unlabeled=6), st.data())
def test_it_is_equation_1_and_the_limit_of_the_iteration(problem, data):
    W, l = data.draw(graphs(problem.X, connected=True)) + 0.1, problem.l
    laplacian, F_l = np.diag(W.sum(axis=1)) - W, np.c_[problem.y < 0, problem.y > 0]
    F = propagate(W, problem.y).F
    assert_allclose(F, np.linalg.solve(laplacian[l:, l:], W[l:, :l] @ F_l))
    assert_allclose(F, iterate(500, W, problem.y)[l:], atol=1e-6)


def test_rows_that_no_label_reaches_are_reported():
    found = propagate(np.kron(np.eye(2), np.ones((2, 2))), ["a", "b"], class_mass=True)
    assert (found.reached.tolist(), found.F.tolist()) == ([False] * 2, [[0, 0]] * 2)


@pytest.mark.parametrize("far", [7, 8, 20])
def test_a_remote_cluster_is_solved_accurately(far):
    W = gaussian_kernel(distances(column(0, 1, far, far + 0.5)), 1)
    exits = W[2:, :2].sum(axis=0)
    assert_allclose(propagate(W, ["a", "b"]).F, [exits / exits.sum()] * 2, rtol=1e-9)


def test_one_label_all_labels_and_a_certain_start():
    assert propagate(W, ["a"]).labels.tolist() == ["a"] * 8
    assert propagate(W, [1, 2, 3] * 3).F.shape == (0, 3)
    assert iterate(0, W, [1, 2], start=[0, 1])[-1].tolist() == [0, 1]


def test_class_mass_normalisation():
    plain, scaled = (propagate(W, [1, 2, 2], class_mass=flag).F for flag in (False, True))
    assert_allclose(scaled, plain / plain.sum(axis=0) * [2 / 5, 3 / 5] * 6)


@pytest.mark.parametrize("run", [propagate, propagation_steps])
@pytest.mark.parametrize(
    ("W", "y", "message"),
    [
        ([[0, -1], [-1, 0]], [1], r"W\[0, 1\] = -1 is negative"),
        ([[0, 1], [2, 0]], [1], r"W\[0, 1\] = 1 but W\[1, 0\] = 2"),
        (np.eye(2), [1, 2, 3], "y must label 1 to 2 rows"),
        (np.eye(2), [], "y must label"),
    ],
)
def test_bad_graphs_are_refused(run, W, y, message):
    with pytest.raises(ValueError, match=message):
        run(W, y)


@pytest.mark.parametrize(
    "bad", [{"start": [1]}, {"start": [1, 1]}, {"start": [2, -1]}, {"normalise": "both"}]
)
def test_bad_options_are_refused(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        propagation_steps(W, [1, 2], **bad)


@pytest.mark.parametrize("block", [1, 7, 128])
def test_blocks_of_any_size_solve_equation_1_and_leave_the_callers_graph(monkeypatch, block):
    monkeypatch.setattr(walks, "LARGE_BLOCK", block)
    X = np.random.default_rng(0).normal(size=(150, 2))
    X[20::40] += 1000  # cut off from every label, in several blocks
    W = gaussian_kernel(distances(X), 1)
    before, found = W.copy(), propagate(W, [0, 1, 2])
    assert_allclose(found.F, harmonic(before, np.eye(3)), atol=1e-10)
    assert np.flatnonzero(~found.reached).tolist() == [17, 57, 97, 137]
    assert np.array_equal(W, before)


def test_progress_is_the_share_of_blocks_that_are_done():
    rows, done = 2 * walks.SMALL_BLOCK, []
    walks.eliminate(np.ones((rows, rows)), np.ones((rows, 1)), done.append)
    assert done == [0.5, 1]
