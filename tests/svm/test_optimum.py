"""Both forms of branch and bound, against trying every labeling."""

from itertools import combinations, count

import numpy as np
import pytest
from hypothesis import given, settings

from s3vm_ref.svm import solve_smo, train_tsvm
from s3vm_ref.svm.optimum import search
from s3vm_ref.svm.optimum.bounds import LookAhead, NodeBatch
from s3vm_ref.testing import exact_s3vm
from s3vm_ref.textbook.beyond.optimum import branch_and_bound, train
from s3vm_ref.textbook.tsvm import balance

from ..helpers import gaussian, real_rows
from ..tiny import tiny_cases


def least_objective(K, y, C, C_positive, C_negative, positives):
    u, objectives = len(K) - len(y), []
    for rows in combinations(range(u), positives):
        assigned = np.where(np.isin(np.arange(u), rows), 1, -1)
        costs = np.append(np.full(len(y), C), np.where(assigned > 0, C_positive, C_negative))
        objectives.append(solve_smo(K, np.append(y, assigned), costs).primal)
    return min(objectives)


def real_problem(name, u, C=10.0):
    X, y, _ = real_rows(name, u=u)
    return gaussian(X), y, C, *balance(y, u, C)


def stopped_after(batches, problem):
    calls = count()
    return search.BranchAndBound(*problem).run(lambda: next(calls) >= batches, lambda _: None)


@settings(max_examples=40)
@given(tiny_cases("tsvm", most_rows=12))
def test_both_forms_find_the_least_objective(case):
    least, best = least_objective(**case), exact_s3vm(**case)
    assigned, objective = branch_and_bound(**case)
    assert best.proved
    assert (best.primal, objective) == pytest.approx((least, least), rel=1e-5)
    assert np.sum(best.y[len(case["y"]) :] > 0) == np.sum(assigned > 0) == case["positives"]


@settings(max_examples=30)
@given(tiny_cases("tsvm", extreme=True, most_rows=13))
def test_a_stopped_search_has_the_optimum_between_its_bound_and_its_objective(case):
    least = least_objective(**case)
    for batches in (0, 1, 2, 3, 5):
        found = stopped_after(batches, case.values())
        assert found.lower_bound <= least <= found.primal * (1 + 1e-6)


@pytest.mark.parametrize("name", ["diabetes", "german", "house-votes", "australian"])
@pytest.mark.parametrize("C", [0.3, 10.0])
def test_the_bounds_alone_lead_to_the_optimum(name, C, monkeypatch):
    """Without guesses, a good labeling is found only if no bound has cut it off."""
    problem = real_problem(name, 12, C)
    least = branch_and_bound(*problem)[1]
    monkeypatch.setattr(search, "misranked_pairs", lambda *_: [])
    monkeypatch.setattr(search.BranchAndBound, "_self_trained", lambda *_: np.zeros(12))
    bounds = []
    for batches in (1, 4, 7, 10, 10_000):
        found = stopped_after(batches, problem)
        bounds.append(found.lower_bound)
    assert bounds == sorted(bounds)
    assert bounds[-1] <= least == pytest.approx(found.primal, rel=1e-5)


@pytest.mark.parametrize("C", [0.1, 10.0])
def test_no_look_ahead_passes_the_objective_that_it_bounds(C):
    K, y, *_ = real_problem("diabetes", 12)
    costs = {1: np.full(len(K), 2 * C), -1: np.full(len(K), C)}
    nodes = np.c_[np.tile(y, (4, 1)), np.random.default_rng(0).choice([-1, 0, 1], (4, 12))]
    batch = NodeBatch(K, costs, nodes, np.zeros(nodes.shape))
    for label in (1, -1):
        rise = LookAhead(batch).step(label).rise
        assert rise[nodes == 0].max() > 0
        for n, i in np.argwhere(nodes == 0):
            child = np.where(np.arange(len(K)) == i, label, nodes[n])
            objective, _ = train(K, child, np.where(child > 0, 2 * C, C))
            assert batch.bounds[n] + rise[n, i] <= objective * (1 + 1e-9)


def test_a_full_queue_changes_no_answer(monkeypatch):
    problem = real_problem("vehicle", 30)
    best = exact_s3vm(*problem)
    monkeypatch.setattr(search, "QUEUE_BYTES", 5000)
    assert exact_s3vm(*problem).primal == pytest.approx(best.primal)
    assert stopped_after(8, problem).lower_bound <= best.primal


def test_forty_rows_are_proved_with_rising_progress():
    problem, reports = real_problem("diabetes", 40), []
    best = exact_s3vm(*problem, progress=reports.append)
    assert best.proved
    assert best.primal < train_tsvm(*problem[:3]).solution.primal
    assert reports == sorted(reports)
    assert reports[0] < reports[-1] == 1


def test_without_time_it_gives_tsvms_labels_and_proves_nothing():
    problem = real_problem("german", 100)
    found = exact_s3vm(*problem, time_limit=0)
    assert (found.proved, found.lower_bound) == (False, 0)
    assert found.primal <= train_tsvm(*problem[:3]).solution.primal


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"time_limit": -1}, "time_limit"),
        ({"positives": 4}, "positives"),
        ({"C_positive": 0}, "C_positive"),
        ({"y": [1, -1] * 3}, "only 5"),
        ({"K": -np.eye(5)}, "not positive semidefinite"),
    ],
)
def test_bad_arguments_are_named(changed, cause):
    case = {"K": np.eye(5), "y": [1, -1], "C": 1, "C_positive": 1, "C_negative": 1, "positives": 1}
    with pytest.raises(ValueError, match=cause):
        exact_s3vm(**case | changed)
