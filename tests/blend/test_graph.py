"""The graph and its kernel, by what they must do."""

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons

from s3vm_ref.blend import graph_kernel, sizes
from s3vm_ref.blend.graph import different_rows, graph_of_rows
from s3vm_ref.blend.graph_kernel import GraphKernel, shared_neighbours

LARGE = sizes.EXACT_ROWS + 1000


def graph(X, l=1):
    different, numbers = different_rows(X, l, seed=0)
    return graph_of_rows(X[different], numbers, l)


def kernel(X, l):
    return GraphKernel(graph(X, l), l)


def stretched(m, d=4):
    rng = np.random.default_rng(0)
    return rng.normal(size=(m, d)) @ rng.normal(size=(d, d))


def off_by(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


@pytest.mark.parametrize("stored", [np.array, csr_matrix])
def test_equal_rows_are_one_node_and_the_labeled_ones_come_first(stored):
    X = np.random.default_rng(0).integers(3, size=(200, 3)) / 10
    different, numbers = different_rows(stored(X), 5, seed=0)
    assert np.array_equal(X[different][numbers], X)
    assert len(different) == len(np.unique(X, axis=0))
    assert set(numbers[:5]) == set(range(len(np.unique(X[:5], axis=0))))


@pytest.mark.parametrize("m", [400, LARGE])
def test_the_graph_ties_a_row_to_its_own_moon_however_far_along_it(m):
    X, moon = make_moons(m, noise=0.04, random_state=0)
    most_alike = kernel(X, 6).columns(np.arange(6, m)).argmax(axis=1)
    nearest = cdist(X[6:], X[:6]).argmin(axis=1)
    assert np.sum(moon[most_alike] != moon[6:]) < np.sum(moon[nearest] != moon[6:]) / 4


@pytest.mark.parametrize("count", [1, 3, 25])
def test_a_graph_that_is_solved_for_some_vectors_multiplies_them_rightly(monkeypatch, count):
    monkeypatch.setattr(sizes, "SOLVE_TOLERANCE", 1e-4)
    monkeypatch.setattr(graph_kernel, "COLUMNS_AT_ONCE", 4)
    X, rows = stretched(LARGE), np.arange(10, LARGE)
    vectors = np.random.default_rng(0).normal(size=(10, count)) * 0.7 ** np.arange(count)
    whole, partial = kernel(X, 10), kernel(X, 10)
    partial.finish(np.hstack([vectors, -vectors]))
    assert off_by(partial.columns(rows) @ vectors, whole.columns(rows) @ vectors) < 1e-3
    assert np.linalg.matrix_rank(partial.columns(rows), tol=1e-4) == min(count, 10)


def test_a_label_in_a_detached_group_does_not_drown_the_others():
    X = stretched(LARGE)
    X[[0, *range(-12, 0)]] += 1000  # Row 0 and twelve others are now an island.
    variances = kernel(X, 10).K_ll.diagonal()
    assert variances[0] < 3.001 * np.median(variances)


@pytest.mark.parametrize(
    "X", [stretched(LARGE), np.random.default_rng(0).integers(2, size=(200, 8)) * 1.0], ids=len
)
def test_shared_neighbours_are_counted_as_sets_would_count_them(X):
    found = graph(X)
    edges = found.neighbours
    near = [{node, *edges.end[edges.start == node]} for node in range(found.n)]
    expected = [len(near[i] & near[j]) for i, j in zip(edges.start, edges.end)]
    assert shared_neighbours(edges, found.n).tolist() == expected


def test_an_out_of_sample_row_gets_nearly_what_a_node_beside_it_gets(monkeypatch):
    monkeypatch.setattr(sizes, "MOST_NODES", LARGE)
    X = make_moons(LARGE, noise=0.1, random_state=0)[0]
    found = graph_of_rows(np.vstack([X, X + 1e-4]), np.arange(2 * LARGE), 6)
    K = GraphKernel(found, 6).columns(np.arange(2 * LARGE))
    assert 0 < off_by(K[LARGE:], K[:LARGE]) < 0.15


@pytest.mark.parametrize("unit", [2.0**-40, 2.0**40])
def test_the_kernel_has_no_unit(unit):
    X = stretched(200)
    assert off_by(kernel(unit * X, 5).K_ll, kernel(X, 5).K_ll) < 1e-9


@pytest.mark.parametrize("unit", [2.0**-40, 1, 2.0**40])
def test_a_basis_has_as_many_columns_as_the_vectors_have_directions(unit):
    two = stretched(10, d=2)
    assert graph_kernel._basis(unit * np.c_[two, two.sum(axis=1)]).shape == (10, 2)


def test_the_sizes_keep_a_large_tables_memory_bounded():
    assert [sizes.landmark_count(m) for m in (2000, 4000, 10**6)] == [2000, 1000, 400]
    nodes = [sizes.node_count(10**6, l) for l in (10, 4000, 20_000)]
    assert nodes == [200_000, 50_000, 22_000]  # the last with room for unlabeled ones
    assert [graph_kernel.columns_at_once(n) for n in (100, 200_000, 10**7)] == [64, 35, 1]
