import numpy as np
import pytest
from numpy.testing import assert_allclose

from s3vm_ref.kernels import linear_kernel
from s3vm_ref.svm import find_separators, separators, solve_qp, train_svm
from s3vm_ref.svm.tsvm import misranked_pairs

from ..helpers import column
from .test_tsvm import real_problem, recording


def test_separators_are_distinct_balanced_local_optima_in_order():
    K, y = real_problem(40)
    y_svm, done = train_svm(K, y, 10).labels, []
    found = find_separators(K, y, y_svm, starts=20, count=4, progress=done.append)
    assert len(np.unique(found.labelings, axis=0)) == len(found.labelings) == 4
    assert np.all(abs(found.labelings.mean(axis=1) - y.mean()) <= 0.1 + 1e-12)
    assert np.all(np.diff(found.objectives) >= 0)
    assert_allclose(done, np.arange(1, 22) / 21)
    for labeling, scores, objective in zip(found.labelings, found.scores, found.objectives):
        assert len(misranked_pairs(labeling, scores)) == 0
        exact = solve_qp(K, np.append(y, labeling), [100] * 10 + [0.1] * 40)
        assert objective == pytest.approx(exact.primal, rel=0.1)
        assert_allclose(scores, exact.scores[10:], atol=0.05)


@pytest.mark.parametrize(
    ("low", "slack", "positives"), [(2, 0.2, 6), (8, 0.2, 4), (2, 0.3, 6), (8, 0.3, 4), (2, 1, 8)]
)
def test_separators_follow_the_gap_as_far_as_the_slack_allows(low, slack, positives):
    x = [0, 10, *np.linspace(1, 2, low), *np.linspace(8, 9, 10 - low)]
    K = linear_kernel(column(*x))
    found = find_separators(K, [-1, 1], [1] * 10, starts=5, slack=slack)
    assert found.labelings[0].tolist() == [-1] * (10 - positives) + [1] * positives


def test_the_published_defaults():
    calls, done = [], []  # With this kernel every balanced labeling is a local optimum.
    found = find_separators(
        np.eye(40), [1, -1] * 5, [1] * 30, solver=recording(calls), progress=done.append
    )
    assert calls[0][1].tolist() == [100] * 10 + [0.1] * 30
    assert (len(done), len(found.labelings)) == (101, 10)


@pytest.mark.parametrize(
    "bad",
    [
        {"C": 0},
        {"C_unlabeled": 0},
        {"starts": 0},
        {"count": 0},
        {"seed": -1},
        {"slack": -0.1},
        {"slack": 2.5},
    ],
)
def test_bad_arguments_are_named(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} must"):
        find_separators(np.eye(3), [1, -1], [1], **bad)


def test_many_rows_are_solved_roughly_on_the_way_and_accurately_at_the_end():
    (K, y), calls, ends = real_problem(260), [], []
    found = find_separators(
        K,
        y,
        [1] * 260,
        starts=3,
        solver=recording(calls),
        progress=lambda _: ends.append(len(calls)),
    )
    tolerances = [options["tolerance"] for _, _, options in calls]
    assert {tolerances[end - 1] for end in ends} == {0.01}
    assert max(tolerances) == 1
    assert any(0.01 < tolerance < 1 for tolerance in tolerances)
    assert all(len(misranked_pairs(*pair)) == 0 for pair in zip(found.labelings, found.scores))


def test_a_descent_that_meets_the_cap_ends_with_an_accurate_solve(monkeypatch):
    monkeypatch.setattr(separators, "MAX_ROUNDS", 2)
    (K, y), calls = real_problem(260), []
    find_separators(K, y, [1] * 260, starts=1, solver=recording(calls))
    # The start that all share, and then two rounds for each of the two labelings.
    assert [options["tolerance"] for _, _, options in calls] == [1, 1, 0.01, 1, 0.01]


def test_a_fifth_of_the_starts_lie_near_the_svms_labels():
    y_svm = np.ones(1000, dtype=int)
    labelings = separators.starting_labelings(y_svm, 12, np.random.default_rng(0))
    assert_allclose(np.mean(labelings != y_svm, axis=1), [0.5] * 10 + [0.2] * 2 + [0], atol=0.05)
