import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from s3vm_ref import ConvergenceWarning
from s3vm_ref.structure import kmeans
from s3vm_ref.structure.lloyd import lloyd, spread_centres
from s3vm_ref.testing.components.kmeans import COMPONENT as KMEANS
from s3vm_ref.testing.strategies import problems

from ..helpers import column, real_rows


@given(problems(extreme_scales=True), st.integers(1, 8), st.integers(0, 9))
def test_the_objective_never_rises_and_ends_at_a_fixed_point(problem, k, seed):
    X = problem.X
    found = kmeans(X, k, seed=seed, restarts=1)
    assert np.all(np.diff(found.objectives) <= 1e-9 * found.objectives[0])
    assert found.objectives[-1] == pytest.approx(np.sum((X - found.centres[found.clusters]) ** 2))
    assert set(found.clusters) == set(range(len(found.centres)))
    assert len(found.centres) <= min(k, len(np.unique(X, axis=0)))
    KMEANS.verify({"X": X, "centres": found.centres}, found.clusters)


@pytest.mark.parametrize("k", [2, 3, 50])
def test_there_are_no_more_clusters_than_distinct_rows(k):
    assert sorted(kmeans(column(0, 0, 1, 1), k).centres.ravel()) == [0, 1]


def test_a_centre_without_rows_is_dropped():
    found = lloyd(column(0, 2, 10), column(0, 99, 9), 10)
    assert (found.clusters.tolist(), found.objectives) == ([0, 0, 1], (5, 2))


def test_starts_are_drawn_by_squared_distance():
    rng = np.random.default_rng(0)
    draws = np.array([spread_centres(column(0, 1, 3), 2, rng).ravel() for _ in range(1500)])
    assert np.mean(draws[:, 0] == 0) == pytest.approx(1 / 3, abs=0.04)
    assert np.mean(draws[draws[:, 0] == 0, 1] == 3) == pytest.approx(0.9, abs=0.04)


def test_no_start_is_drawn_twice():
    for seed in range(10):
        centres = spread_centres(column(0, 1, 3, 30), 9, np.random.default_rng(seed))
        assert sorted(centres.ravel()) == [0, 1, 3, 30]


def test_a_centre_that_starts_with_every_row_still_moves():
    assert lloyd(column(0, 2), column(99, 5), 10).centres.tolist() == [[1]]


def test_seeds_restarts_and_sparse_rows():
    X = real_rows("wdbc", u=80)[0]
    once = kmeans(X, 8, restarts=1)
    assert len(once.centres) == 8
    assert_array_equal(kmeans(X, 8, restarts=1).clusters, once.clusters)
    assert_allclose(kmeans(sparse.csr_array(X), 8, restarts=1).centres, once.centres)
    assert kmeans(X, 8, restarts=1, seed=1).objectives != once.objectives
    assert kmeans(X, 8).objectives[-1] < once.objectives[-1]
    with pytest.warns(ConvergenceWarning):
        kmeans(X, 8, restarts=1, max_steps=1)


@pytest.mark.parametrize("bad", [{"k": 0}, {"k": 1.5}, {"restarts": 0}, {"seed": -1}])
def test_bad_arguments_are_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be a whole number"):
        kmeans(column(0, 1), **{"k": 2} | bad)


def test_no_rows_are_refused():
    with pytest.raises(ValueError, match="number of rows"):
        kmeans(column(), 1)


def test_starts_are_drawn_among_rows_whose_squared_distances_underflow():
    centres = spread_centres(column(0, 1e-170), 2, np.random.default_rng(0))
    assert sorted(centres.ravel()) == [0, 1e-170]
