import numpy as np
import pytest
from numpy.testing import assert_allclose

from s3vm_ref.kernels import linear_kernel
from s3vm_ref.svm import smo, solve_qp, solve_smo
from s3vm_ref.svm.batch import PAIRS, batch_step

from ..helpers import column, gaussian, real_rows


def slow_pair_step(K, beta, y, low, high):
    """One step as the textbook states it."""
    g = y - K @ beta
    i = max(np.flatnonzero(beta < high), key=g.__getitem__)
    curvature = K[i, i] + K.diagonal() - 2 * K[i]
    j = max(
        np.flatnonzero((beta > low) & (g < g[i])), key=lambda j: (g[i] - g[j]) ** 2 / curvature[j]
    )
    t = min((g[i] - g[j]) / curvature[j], high[i] - beta[i], beta[j] - low[j])
    beta[[i, j]] += t, -t


@pytest.mark.parametrize("sweep", [1, 12])
def test_each_step_takes_the_second_order_pair_to_its_optimum(monkeypatch, sweep):
    monkeypatch.setattr(smo, "SWEEP", sweep)
    rng = np.random.default_rng(0)
    K, y = linear_kernel(rng.normal(size=(40, 6))), np.tile([1, -1], 20)
    C = rng.uniform(0.05, 0.5, 40)
    low, high = np.minimum(0, y * C), np.maximum(0, y * C)
    fast, slow, g = np.zeros(40), np.zeros(40), y * 1.0
    for _ in range(12 // sweep):
        assert not smo.pair_steps(K, K.diagonal(), fast, g, low, high, 1e-9)
    for _ in range(12):
        slow_pair_step(K, slow, y, low, high)
    assert_allclose(fast, slow, atol=1e-9)


@pytest.mark.parametrize("tolerance", [1, 0.3, 0.1, 0.01])
def test_a_loose_solve_meets_its_tolerance_on_every_pair(tolerance):
    X, y, _ = real_rows("ionosphere", 100, u=0)
    found = solve_smo(linear_kernel(X), y, 1, tolerance=tolerance)
    beta, g = y * found.alpha, y - found.scores
    assert g[beta < np.maximum(0, y)].max() - g[beta > np.minimum(0, y)].min() <= tolerance


def test_a_violation_of_just_the_tolerance_needs_no_step():
    assert solve_smo(np.eye(2), [1, -1], 1, tolerance=2).alpha.tolist() == [0, 0]


def test_scores_that_rounding_would_blur_are_refused():
    # K beta is uncertain by about 0.1 here, a tenth of the margin.
    with pytest.raises(ValueError, match="Scale the features"):
        solve_smo(linear_kernel(4e6 * column(0, 1, 2, 3)), [-1, 1, -1, 1], 1)


@pytest.mark.parametrize("kernel", [linear_kernel, gaussian])
def test_a_batch_stays_feasible_and_raises_the_dual(kernel):
    X, y, _ = real_rows("breastw", 300, u=0)  # rich in duplicate rows
    K, beta, g = kernel(X), np.zeros(300), y * 1.0
    low, high, duals = np.minimum(0, y), np.maximum(0, y), [0]
    for _ in range(3):
        batch_step(K, beta, g, low, high, 1e-9)
        assert np.all((low <= beta) & (beta <= high))
        assert_allclose(np.append(g, beta.sum()), np.append(y - K @ beta, 0), atol=1e-9)
        duals.append(y @ beta - beta @ K @ beta / 2)
    assert np.all(np.diff(duals) > 0)


@pytest.mark.parametrize("kernel", [linear_kernel, gaussian])
@pytest.mark.parametrize(
    ("C", "factor", "flips"), [(0.01, 2, 0), (1000, 2, 0), (1, 0.5, 0), (0.1, 1, 130)]
)
def test_many_rows_reach_cvxopts_optimum_from_any_start(kernel, C, factor, flips):
    X, y, _ = real_rows("ionosphere", smo.MANY_ROWS + 10, u=0)
    K = kernel(X)
    start = solve_smo(K, np.append(-y[:flips], y[flips:]), C)
    found = solve_smo(K, y, C * factor, start=start)
    assert found.dual == pytest.approx(solve_qp(K, y, C * factor).dual, rel=1e-7)
    assert_allclose(found.scores, found.score(K), atol=1e-7)


def test_higher_costs_that_bind_no_row_keep_the_solution():
    X, y, _ = real_rows("ionosphere", smo.MANY_ROWS, u=0)
    start = solve_smo(gaussian(X), y, 1e5)
    assert np.array_equal(
        solve_smo(gaussian(X), y, 2e5, start=start, tolerance=1e-3).alpha, start.alpha
    )


def test_the_unchecked_solver_is_exact_by_default():
    X, y, _ = real_rows("ionosphere", 40, u=0)
    assert smo.smo(gaussian(X), y, np.ones(40)).kkt_violation < 1e-8


def test_equal_rows_whose_curvature_is_negative_by_rounding_go_to_their_bounds():
    K = np.array([[1, 1 + 1e-12], [1 + 1e-12, 1]])
    assert solve_smo(K, [1, -1], 3).alpha.tolist() == [3, 3]


@pytest.mark.parametrize(
    ("K", "C", "alpha_sum", "worth_another"),
    [
        (4 * np.eye(100), 1, 2 * PAIRS / 4, True),  # Each pair goes to its own optimum,
        (4 * np.eye(100), 0.01, 2 * PAIRS * 0.01, True),  # or to its bound.
        (4 * np.outer([1, -1] * 50, [1, -1] * 50), 1, 1 / 4, False),  # The first does it all.
    ],
)
def test_batches_go_on_while_their_pairs_leave_each_other_alone(K, C, alpha_sum, worth_another):
    y, beta = np.tile([1.0, -1.0], 50), np.zeros(100)
    low, high = np.minimum(0, y * C), np.maximum(0, y * C)
    assert batch_step(K, beta, y.copy(), low, high, 1e-9) == worth_another
    assert y @ beta == pytest.approx(alpha_sum)
