from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose

from s3vm_ref import ConvergenceWarning
from s3vm_ref.kernels import linear_kernel
from s3vm_ref.svm import solve_qp, solve_smo, train_svm, train_tsvm
from s3vm_ref.svm.smo import smo
from s3vm_ref.svm.tsvm import Effort, anneal, misranked_pairs, top_positive
from s3vm_ref.testing import exact_s3vm
from s3vm_ref.testing.components.tsvm import COMPONENT as TSVM

from ..helpers import column, gaussian, real_rows
from ..tiny import tiny_cases


def train(case, **options):
    ratio = round(case["C_negative"] / (case["C_positive"] + case["C_negative"]) * 60) / 60
    return train_tsvm(
        case["K"], case["y"], case["C"], C_unlabeled=case["C_negative"], ratio=ratio, **options
    )


def real_problem(u):
    X, y, _ = real_rows("heart-statlog", u=u)
    return gaussian(X), y


def recording(calls):
    def solver(K, y, C, **options):
        calls.append((np.array(y), C, options))
        return solve_smo(K, y, C, **options)

    return solver


@given(tiny_cases("tsvm"))
def test_counts_hold_and_every_switch_lowers_the_objective(case):
    calls = []
    tsvm = train(case, tolerance=1e-10, solver=recording(calls))
    TSVM.verify(case, (tsvm.assigned, tsvm.solution.alpha, tsvm.solution.bias), tolerance=1e-7)
    assert {np.sum(y[len(case["y"]) :] > 0) for y, _, _ in calls[1:]} == {case["positives"]}
    for before, after in pairwise(tsvm.trace):
        assert (before.scale == after.scale) == (before.switched > 0)
        assert not before.switched or after.objective < before.objective


@settings(max_examples=20)
@given(tiny_cases("tsvm", most_rows=10))
def test_the_global_optimum_bounds_the_objective(case):
    best = exact_s3vm(**case)
    TSVM.verify(case, (best.y[len(case["y"]) :], best.alpha, best.bias))
    assert best.primal <= train(case).solution.primal * (1 + 1e-7)


def test_the_boundary_moves_into_the_gap():
    K, y = linear_kernel(column(0, 10, 1, 2, 8.5, 7, 6, 9)), [-1, 1]
    tsvm = train_tsvm(K, y, 100, ratio=2 / 3, tolerance=1e-9)
    assert tsvm.labels.tolist() == tsvm.assigned.tolist() == [-1, -1, 1, 1, 1, 1]
    assert_allclose(
        tsvm.solution.score(linear_kernel(column(4, 0), K[1:2].T / 10)), [0, -2], atol=1e-6
    )


def test_the_schedule_and_the_costs():
    calls, done = [], []
    K, y = linear_kernel(column(0, 1, 2, 9, 3, 4, 5, 8, 7, 6)), [-1, -1, -1, 1]
    tsvm = train_tsvm(K, y, 2, solver=recording(calls), progress=done.append)
    assert_allclose(sorted({step.scale for step in tsvm.trace}), [*1e-5 * 2.0 ** np.arange(17), 1])
    assert tsvm.assigned.tolist() == [-1, -1, -1, 1, 1, -1]  # 6 / 4 + 0.5 rounds down to 2
    assert tsvm.solution.C.tolist() == [2, 2, 2, 2, 2, 2, 2, 6, 6, 2]
    assert_allclose(calls[1][1][4:], 1e-5 * tsvm.solution.C[4:])
    assert [calls[i][2]["tolerance"] for i in (1, -1)] == [1e-2, 1e-3]
    assert calls[2][2]["start"] is not None
    assert_allclose(done, np.arange(1, 19) / 18)


def test_it_starts_from_the_ranking_when_the_svm_sees_one_class():
    K, y = linear_kernel(column(0, 1, 2, 3, 4, 5)), [-1, 1]
    assert train_svm(K, y, 1).labels.tolist() == [1, 1, 1, 1]
    assert train_tsvm(K, y, 1).assigned.tolist() == [-1, -1, 1, 1]


def test_ranking_and_pairing():
    assert top_positive(np.zeros(40), 2).tolist() == [1, 1] + [-1] * 38
    assigned, scores = np.array([1, 1, 1, -1, -1, -1]), np.array([1, 0, 2, 3, 5, 2.00005])
    assert misranked_pairs(assigned, scores).tolist() == [[1, 4], [0, 3]]
    assert misranked_pairs(np.array([1, -1]), np.array([0, 1.5e-4])).tolist() == [[0, 1]]
    assert misranked_pairs(np.array([1, -1]), np.array([0, 1e-4])).tolist() == []


def test_a_cap_warns_and_leaves_a_consistent_result():
    K, y = real_problem(150)
    with pytest.warns(ConvergenceWarning, match="max_solves=1") as caught:
        tsvm = train_tsvm(K, y, 10, max_solves=1)
    assert caught[0].filename == __file__
    assert [step.switched for step in tsvm.trace] == [0] * 18
    assert tsvm.assigned.tolist() == tsvm.solution.y[10:].tolist()


def test_a_solve_that_fails_to_lower_the_objective_tightens_the_next():
    calls, X = [], np.random.default_rng(0).normal(size=(200, 2))
    X[:8] = [[1, 1], [1, -1], [-1, -1], [-1, 1]] * 2  # No line separates these, so f is flat.
    tsvm = train_tsvm(linear_kernel(X), [1, -1] * 4, 1, tolerance=0.1, solver=recording(calls))
    tolerances, stalls = [options["tolerance"] for _, _, options in calls[1:]], 0
    for i, (first, second) in enumerate(pairwise(tsvm.trace), 1):
        if first.scale == second.scale and second.switched:
            stalled = second.objective >= first.objective
            assert tolerances[i + 1] == tolerances[i] / (10 if stalled else 1)
            stalls += stalled
    assert stalls > 0
    assert len(misranked_pairs(tsvm.assigned, tsvm.scores)) == 0


@pytest.mark.parametrize(
    "bad",
    [
        {"C": 0},
        {"ratio": 0},
        {"ratio": 1},
        {"C_unlabeled": 0},
        {"max_pairs": 0},
        {"max_solves": 0},
        {"tolerance": -1},
    ],
)
def test_bad_arguments_are_named(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} must"):
        train_tsvm(np.eye(3), [1, -1], solver=solve_qp, **{"C": 1} | bad)


def test_a_cycle_at_an_equal_objective_is_tightened_away():
    def solver(K, y, C, *, start=None, tolerance=1e-9):
        """Misranks the two unlabeled rows, whatever their labels, for as long as it is loose."""
        solution = solve_smo(K, y, C)
        return replace(solution, scores=-y * 1.0) if tolerance > 1e-5 else solution

    tsvm = train_tsvm(np.eye(4), [1, -1], 1, solver=solver, max_solves=10)
    assert tsvm.trace[0].objective == tsvm.trace[1].objective
    assert tsvm.labels.tolist() == tsvm.assigned.tolist()


def test_each_labeled_row_can_have_its_own_cost():
    (K, y), costs = real_problem(30), np.linspace(0.1, 1, 10)
    fit = anneal(K, y, costs, 2, Fraction(1, 2), smo, Effort(), lambda _: None)
    exact = solve_qp(K, np.append(y, fit.assigned), np.append(costs, [2] * 30))
    assert_allclose(fit.solution.scores, exact.scores, atol=0.01)


@pytest.mark.filterwarnings("error")
def test_a_cap_that_leaves_no_pair_gives_no_warning():
    K = linear_kernel(column(0, 10, 1, 9))
    assert train_tsvm(K, [-1, 1], 1, max_solves=1).assigned.tolist() == [-1, 1]
