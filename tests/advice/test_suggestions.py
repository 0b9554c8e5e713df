from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_matrix
from sklearn.datasets import load_digits
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from s3vm_ref import induce, suggest, transduce
from s3vm_ref.advice import suggestions
from s3vm_ref.kernels import distances, mean_distance

from ..helpers import real_rows


def sure(confidence):
    return SimpleNamespace(confidence=np.asarray(confidence, dtype=float))


def test_among_equally_sure_rows_each_suggestion_leaves_the_least_variance():
    X, chosen = np.random.default_rng(0).normal(size=(25, 3)), []
    kernel = RBF(suggestions.WIDTH * mean_distance(distances(X)) / np.sqrt(2))
    process = GaussianProcessRegressor(kernel, alpha=suggestions.NOISE, optimizer=None)

    def variance_left(rows):
        return np.sum(process.fit(X[rows], np.zeros(len(rows))).predict(X, return_std=True)[1] ** 2)

    for row in suggest(X, sure(np.ones(25)), 6):
        others = set(range(25)) - set(chosen)
        assert row == min(others, key=lambda other: variance_left([*chosen, other]))
        chosen.append(row)


def test_a_typical_row_comes_before_a_less_sure_outlier():
    X = np.append(np.linspace(-1, 1, 41), 30)[:, None]
    assert abs(X[suggest(X, sure([0.7] * 41 + [0.5]), 1)]) < 0.5


def test_of_two_like_groups_the_one_in_doubt_is_asked_about_where_its_doubt_is():
    X = np.append(np.linspace(-9, -1, 20), np.linspace(1, 9, 20))[:, None]
    for confidence, side in [(-X[:, 0], 1), (X[:, 0], -1)]:
        assert side * X[suggest(X, sure(confidence), 1)] > 5


def test_only_the_order_of_the_confidences_counts():
    rng = np.random.default_rng(0)
    X, confidence = rng.normal(size=(60, 3)), rng.random(60)
    assert np.array_equal(suggest(X, sure(confidence), 9), suggest(X, sure(confidence**9), 9))


def test_many_suggestions_keep_closer_to_the_doubtful_rows():
    rng = np.random.default_rng(0)
    X, result = rng.normal(size=(300, 5)), sure(rng.random(300))
    few, many = (suggest(X, result, count)[:30] for count in (30, 60))
    assert result.confidence[many].mean() < result.confidence[few].mean() < 0.5


def test_suggested_labels_teach_more_than_random_ones_or_the_least_sure():
    X, y = load_digits(return_X_y=True)
    accuracies = []
    for seed in range(4):
        order = np.random.default_rng(seed).permutation(len(y))[:400]
        L = order[np.unique(y[order], return_index=True)[1]]
        U = order[~np.isin(order, L)]
        result = transduce(X[L], y[L], X[U], "svm")
        for new in suggest(X[U], result, 20), np.arange(20), np.argsort(result.confidence)[:20]:
            more, rest = np.append(L, U[new]), np.delete(U, new)
            accuracies.append(
                np.mean(transduce(X[more], y[more], X[rest], "svm").labels == y[rest])
            )
    suggested, random, least_sure = np.reshape(accuracies, (-1, 3)).mean(axis=0)
    assert suggested > max(random, least_sure)


def test_suggestions_spread_over_the_groups_in_doubt():
    group = np.arange(120) % 4
    X = 10 * np.eye(4)[group] + np.random.default_rng(0).normal(size=(120, 4))
    assert set(group[suggest(X, sure(np.array([0.5, 0.51, 0.52, 0.9])[group]), 3)]) == {0, 1, 2}


@given(st.integers(0, 40), st.integers(1, 9), st.integers(0, 50), st.booleans(), st.integers(0, 99))
def test_no_row_comes_twice_and_copies_come_last(u, d, count, small_pool, seed):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(12, d)) * rng.integers(2, size=(12, d)))[rng.integers(12, size=u)]
    result, distinct = sure(rng.integers(3, size=u) / 2), len(np.unique(X, axis=0))
    for rows in (X, np.asfortranarray(X), csr_matrix(X)):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(suggestions, "POOL", 5 if small_pool else 2000)
            found, longer = suggest(rows, result, count), suggest(rows, result, count + 3)
        assert len(set(found)) == len(found) == min(count, u)
        assert len(np.unique(X[found], axis=0)) == min(count, distinct)
        if not count < suggestions.MANY <= count + 3:
            assert np.array_equal(found, longer[:count])


def test_a_transduction_or_an_induction_will_do_dense_or_sparse():
    X, y, _ = real_rows("house")
    result = transduce(X[:10], y, X[10:], "svm")
    found = suggest(X[10:], result, 5)
    assert np.array_equal(found, suggest(csr_matrix(X[10:]), induce(X[:10], y, X[10:], "svm"), 5))
    assert result.confidence[found].mean() < result.confidence.mean()


@pytest.mark.parametrize(
    ("rows", "count", "message"), [(3, -1, "count"), (3, 1.5, "count"), (4, 1, "has 4 rows")]
)
def test_bad_input_is_named(rows, count, message):
    with pytest.raises(ValueError, match=message):
        suggest(np.eye(rows), sure([0, 0.5, 1]), count)
