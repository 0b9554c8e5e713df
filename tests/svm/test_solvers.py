import cvxopt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.svm import SVC

from s3vm_ref.kernels import linear_kernel
from s3vm_ref.svm import Solution, smo, solve_qp, solve_smo, train_svm
from s3vm_ref.svm.dual import with_best_bias
from s3vm_ref.svm.newton import newton_steps
from s3vm_ref.svm.solvers import without_checks
from s3vm_ref.svm.warm_start import warm_start
from s3vm_ref.testing.components.dual import COMPONENT as DUAL
from s3vm_ref.testing.strategies import signs

from ..helpers import column, gaussian, real_rows
from ..tiny import tiny_cases

both_solvers = pytest.mark.parametrize("solve", [solve_qp, solve_smo])


@both_solvers
@pytest.mark.parametrize(
    ("x", "y", "C", "bias", "objective"),
    [
        ((0, 2), [-1, 1], 10, -1, 0.5),
        ((0, 1), [-1, 1], 0.1, -0.05, 0.195),  # no free support vector: the interval's midpoint
        ((0, 1, 3, 4, -2), [-1, -1, 1, 1, 1], 1, 1, 4),  # bounded vectors have no say in the bias
    ],
)
def test_cases_worked_on_paper(solve, x, y, C, bias, objective):
    solution = solve(linear_kernel(column(*x)), y, C)
    assert solution.bias == pytest.approx(bias, abs=1e-5)
    assert (solution.primal, solution.dual) == pytest.approx((objective, objective))


def test_the_certificate_of_a_point_that_is_not_optimal():
    y, C, scores = np.array([-1, 1]), np.array([2.0, 2.0]), np.array([-0.25, 0.75])
    poor = Solution(y, C, np.array([0.25, 0.25]), -0.25, scores)  # x = 0, 2, so w = 0.5
    assert (poor.primal, poor.dual, poor.gap, poor.kkt_violation) == (2.125, 0.375, 1.75, 0.75)
    assert Solution(y, C, np.array([0.0, 1.0]), 0, y * 1.0).kkt_violation == 0.25
    assert Solution(y, C, C, 0, y * 3.0).kkt_violation == 1
    infeasible = Solution(y, C, np.array([1.0, 0.0]), 0, y * 1.0)
    assert infeasible.kkt_violation == 0.25
    assert with_best_bias(y, C, np.array([0.0, 1.0]), np.array([0.0, 4.0])).squared_norm == 4


def test_the_bias_heeds_a_class_whose_costs_are_tiny():
    y, C = np.array([1, -1]), np.array([1e-13, 1])
    assert with_best_bias(y, C, np.zeros(2), np.zeros(2)).bias == -1
    y, C = np.array([1, 1, -1]), np.array([1e-13, 1e-13, 1])
    assert with_best_bias(y, C, np.zeros(3), np.array([5.0, 0, 0])).bias == -1


@pytest.mark.parametrize("shares", [(0.45, 0.45), (0.5001, 0.5), (0.5, 0.5001)])
def test_a_poor_iterate_from_cvxopt_is_refused_whatever_its_status(monkeypatch, shares):
    answer = {"x": cvxopt.matrix([0.5, 0.5]), "status": "unknown"}
    monkeypatch.setattr(cvxopt.solvers, "qp", lambda *_, **__: answer)
    assert solve_qp(np.eye(2), [1, -1], 2).gap == 0
    answer |= {"x": cvxopt.matrix(shares), "status": "optimal"}
    with pytest.raises(ValueError, match="could not be solved accurately"):
        solve_qp(np.eye(2), [1, -1], 2)


@pytest.mark.parametrize(
    ("x", "alpha"),
    [((-1, 1), (0.6, 0.4)), ((100, 102), (0.5 + 1.02e-4, 0.5 + 1e-4))],
    ids=["a gap of 0", "a negative gap"],
)
def test_an_infeasible_iterate_is_refused_though_its_gap_is_not_positive(monkeypatch, x, alpha):
    monkeypatch.setattr(cvxopt.solvers, "qp", lambda *_, **__: {"x": cvxopt.matrix(alpha)})
    with pytest.raises(ValueError, match="could not be solved accurately"):
        solve_qp(linear_kernel(column(*x)), [-1, 1], 1)


def test_cvxopts_step_beyond_a_bound_is_clipped(monkeypatch):
    monkeypatch.setattr(cvxopt.solvers, "qp", lambda *_, **__: {"x": cvxopt.matrix([1.01, 1.01])})
    assert solve_qp(np.eye(2), [1, -1], 0.5).alpha.tolist() == [0.5, 0.5]


@given(tiny_cases("dual", extreme=True))
def test_both_solvers_are_feasible_optimal_and_agree(case):
    plain, fast = solve_qp(**case), solve_smo(**case)
    for solution in (plain, fast):
        DUAL.verify(case, (solution.alpha, solution.bias), tolerance=1e-7)
        assert np.all((solution.alpha >= 0) & (solution.alpha <= case["C"]))
        assert solution.kkt_violation < 1e-4
    assert fast.dual == pytest.approx(plain.dual, rel=1e-7)
    assert_allclose(fast.scores, plain.scores, atol=1e-3)


@given(tiny_cases("dual"), st.data())
def test_a_warm_start_is_feasible_and_leads_to_the_same_optimum(case, data):
    K, m = case["K"], len(case["y"])
    start = solve_smo(**case)
    y = case["y"] * np.append([1, 1], data.draw(signs(m - 2)))
    C = case["C"] * np.append(1, np.full(m - 1, data.draw(st.sampled_from([1, 2, 0.3]))))
    beta, g = warm_start(K, y, C, start)
    assert_allclose(g, y - K @ beta, atol=1e-9)
    warm = solve_smo(K, y, C, start=start)
    DUAL.verify({"K": K, "y": y, "C": C}, (warm.alpha, warm.bias), tolerance=1e-7)


def test_a_warm_start_keeps_bounds_and_empties_the_widest_margin_first():
    y, ones = np.array([1, 1, -1, -1]), np.ones(4)
    start = Solution(y, ones, ones, 0.0, np.array([0.2, 0.9, -0.5, -0.5]))
    assert warm_start(np.eye(4), y, 2 * ones, start)[0].tolist() == [2, 2, -2, -2]
    assert warm_start(np.eye(4), y, np.array([1.5, 1.5, 1, 1]), start)[0].tolist() == [
        1.5,
        0.5,
        -1,
        -1,
    ]


def test_a_warm_start_updates_the_gradient_when_few_rows_change():
    K, y = linear_kernel(column(*range(1, 11))), np.repeat([-1, 1], 5)
    beta, g = warm_start(K, y, np.full(10, 20.0), solve_smo(K, y, 10))
    assert np.count_nonzero(beta) == 2
    assert_allclose(g, y - K @ beta, atol=1e-9)


@pytest.mark.parametrize("rank", [3, 20])
def test_newton_steps_end_at_the_optimum_of_the_rows_that_stay_free(rank):
    rng = np.random.default_rng(rank)
    K, y = linear_kernel(rng.normal(size=(16, rank))), np.tile([1, -1], 8)
    low, high, beta = np.minimum(0, y), np.maximum(0, y), y / 2
    g, before = y - K @ beta, y @ beta - beta @ K @ beta / 2
    newton_steps(K, beta, g, low, high, np.arange(16))
    free = (low < beta) & (beta < high)
    assert 1 < free.sum() < 16
    assert np.ptp(g[free]) < 1e-4
    assert_allclose(g, y - K @ beta, atol=1e-9)
    assert beta.sum() == pytest.approx(0, abs=1e-9)
    assert y @ beta - beta @ K @ beta / 2 > before


def test_newton_steps_leave_an_optimum_alone():
    y, beta, g = np.array([1, 1, -1, -1]), np.array([1.0, 1, -1, -1]), np.zeros(4)
    newton_steps(np.eye(4), beta, g, np.minimum(0, 2 * y), np.maximum(0, 2 * y), np.arange(4))
    assert (beta.tolist(), g.tolist()) == (y.tolist(), [0] * 4)


def test_smo_does_not_crawl_on_a_low_rank_kernel_with_a_large_cost(monkeypatch):
    X, y, _ = real_rows("heart-statlog", 100, u=0)
    monkeypatch.setattr(smo, "MAX_STEPS_PER_ROW", 15)
    assert solve_smo(linear_kernel(X), y, 100).kkt_violation < 1e-8
    monkeypatch.setattr(smo, "MOST_FREE_ROWS", 0)
    with pytest.raises(ValueError, match="Scale the features"):
        solve_smo(linear_kernel(X), y, 100)


@both_solvers
@pytest.mark.parametrize("kernel", [linear_kernel, gaussian])
@pytest.mark.parametrize("C", [0.01, 10])
def test_scores_match_scikit_learn(solve, kernel, C):
    X, y, _ = real_rows("ionosphere", 100)
    K = kernel(X)
    theirs = SVC(C=C, kernel="precomputed", tol=1e-9).fit(K[:100, :100], y)
    ours = train_svm(K, y, C, solver=solve)
    assert_allclose(ours.scores, theirs.decision_function(K[100:, :100]), atol=1e-3)
    assert ours.labels.tolist() == theirs.predict(K[100:, :100]).tolist()


@both_solvers
def test_a_badly_scaled_problem_is_solved_well_or_refused(solve):
    x, y = column(1, 2, 3, 4), [-1, 1, -1, 1]
    assert solve(linear_kernel(1e5 * x), y, 1).primal == pytest.approx(8 / 3, rel=1e-5)
    for scale in (1e8, 1e100):
        with pytest.raises(ValueError, match="Scale the features"):
            solve(linear_kernel(scale * x), y, 1)


@both_solvers
@pytest.mark.parametrize(
    ("K", "y", "C", "message"),
    [
        ([[1, 5], [5, 1]], [1, -1], 1, "not positive semidefinite"),
        ([[1, 0], [0.5, 1]], [1, -1], 1, r"not symmetric: K\[0, 1\]"),
        ([[1, np.nan], [np.nan, 1]], [1, -1], 1, r"K\[0, 1\] = nan is not finite"),
        (np.eye(2), [1, -1], [1, np.inf], "C must be positive and finite.*row 1"),
        (np.eye(2), [1, -1], 0, "C must be positive"),
        (np.eye(2), [1, 1], 1, "both classes"),
        (np.eye(2), [1, 0], 1, "entry 1 is 0"),
        (np.eye(3), [1, -1], 1, "must match"),
        (np.ones((2, 3)), [1, -1], 1, "square"),
    ],
)
def test_bad_problems_are_refused(solve, K, y, C, message):
    with pytest.raises(ValueError, match=message):
        solve(K, y, C)


def test_smo_refuses_a_bad_start_or_tolerance():
    with pytest.raises(ValueError, match="start solves a problem of 2 rows"):
        solve_smo(np.eye(3), [1, -1, 1], 1, start=solve_smo(np.eye(2), [1, -1], 1))
    with pytest.raises(ValueError, match="tolerance"):
        solve_smo(np.eye(2), [1, -1], 1, tolerance=0)


def test_cvxopt_stays_silent_and_its_global_options_alone(capfd):
    solve_qp(np.eye(2, dtype=np.float32), np.array([1, -1], dtype=np.int8), 1)
    assert capfd.readouterr() == ("", "")
    assert cvxopt.solvers.options == {}


def test_the_svm_takes_a_cost_for_each_labeled_row():
    X, y, _ = real_rows("ionosphere", 100)
    K, costs = gaussian(X), np.where(y > 0, 0.5, 3)
    theirs = SVC(kernel="precomputed", tol=1e-9).fit(K[:100, :100], y, sample_weight=costs)
    assert_allclose(
        train_svm(K, y, costs).scores, theirs.decision_function(K[100:, :100]), atol=1e-3
    )
    with pytest.raises(ValueError, match="y and C must match"):
        train_svm(K, y, costs[1:])


def test_the_bias_heeds_a_cost_that_is_lost_in_the_sum_of_the_others():
    y, C = np.array([1, -1]), np.array([1, 1e-20])
    assert with_best_bias(y, C, np.zeros(2), np.zeros(2)).bias == 1


@both_solvers
def test_a_search_checks_the_kernel_before_it_drops_the_checks(solve):
    with pytest.raises(ValueError, match="not positive semidefinite"):
        without_checks(solve, np.array([[1.0, 5], [5, 1]]))


def test_a_warm_start_reads_only_the_rows_that_did_not_grow_with_the_rest():
    y, C = np.tile([1, -1], 5), np.full(10, 3.0)
    start = solve_smo(np.eye(10) / 8, y, C)  # Every alpha is on its bound.
    K, costs = np.eye(10) / 8, np.append([7, 7], 2 * C[2:])
    K[2:] = np.nan
    beta, g = warm_start(K, y, costs, start)
    assert_allclose((beta, g), (y * costs, y - y * costs / 8))
