from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_matrix

from s3vm_ref import induce, suggest, transduce
from s3vm_ref.advice import suggestions
from s3vm_ref.kernels import distances, gaussian_kernel, mean_distance

from ..helpers import real_rows


def sure(confidence):
    return SimpleNamespace(confidence=np.asarray(confidence, dtype=float))


@pytest.mark.parametrize(("count", "power", "own_power"), [(8, 1, 0.5), (40, 2, 2)])
def test_each_row_is_the_one_that_lowers_the_variance_in_doubt_most(count, power, own_power):
    rng = np.random.default_rng(0)
    X, ranks = rng.normal(size=(60, 3)), rng.permutation(60)
    D, doubt, expected = distances(X), 1 - ranks / 60, []
    K = gaussian_kernel(D, 2 * mean_distance(D))

    def variance(rows):
        A = K[np.ix_(rows, rows)] + 0.1 * np.eye(len(rows))
        return doubt**power @ np.diag(K - K[:, rows] @ np.linalg.solve(A, K[rows]))

    for _ in range(8):
        falls = [variance(expected) - variance([*expected, j]) for j in range(60)]
        worth = np.where(np.isin(range(60), expected), 0, doubt**own_power * falls)
        expected.append(worth.argmax())
    assert suggest(X, sure(ranks / 60), count)[:8].tolist() == expected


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
