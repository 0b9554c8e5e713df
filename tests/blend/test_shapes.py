"""Blend's kernels: by what they must do, against the textbook, and large against small."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import make_moons
from sklearn.gaussian_process.kernels import RBF
from sklearn.preprocessing import KernelCenterer

from s3vm_ref.blend import graph_kernel, laplacian
from s3vm_ref.blend.gaussian_powers import GaussianPowers
from s3vm_ref.blend.graph_kernel import GraphKernel, shared_neighbours
from s3vm_ref.blend.shapes import Family
from s3vm_ref.blend.space import SMALL, space_of_rows
from s3vm_ref.blend.views import PLAIN, WHITENED, whitened
from s3vm_ref.textbook.beyond import blend as textbook

LARGE = SMALL + 1000


def space(X, n=None):
    return space_of_rows(X, n or X.shape[0], np.random.default_rng(0))


def graph(X, l, n=None):
    return GraphKernel(space(X, n), l, np.random.default_rng(0))


def stretched(m, d=4):
    rng = np.random.default_rng(0)
    return rng.normal(size=(m, d)) @ rng.normal(size=(d, d))


def off_by(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def test_a_small_tables_kernels_are_the_textbooks():
    X, l, rng, found = stretched(150), 7, np.random.default_rng(0), []
    for rows, powers in [(X, PLAIN), (whitened(X), WHITENED)]:
        family = Family.of(space(rows), powers, l, rng)
        among_labeled = dict(family.among_labeled())
        columns = family.columns(among_labeled, np.arange(150))
        assert all(np.allclose(columns[name][:l], K) for name, K in among_labeled.items())
        found += [columns[name] for name in among_labeled]
    assert np.allclose(found, np.array(textbook.six_kernels(X, l))[:, :, :l])


def test_landmarks_give_nearly_the_powers_of_the_whole_gaussian_matrix():
    X = stretched(LARGE)
    K = KernelCenterer().fit_transform(RBF(pdist(X).mean() / np.sqrt(2))(X))
    found = GaussianPowers(space(X), 20, PLAIN).columns(np.arange(LARGE))
    for name, whole in [("gaussian", K[:, :20]), ("cluster", K @ (K @ (K @ K[:, :20])))]:
        assert 0 < off_by(found[name], whole / whole.diagonal().mean()) < 0.15


@pytest.mark.parametrize("m", [400, LARGE])
def test_the_graph_ties_a_row_to_its_own_moon_however_far_along_it(m):
    X, moon = make_moons(m, noise=0.04, random_state=0)
    K = graph(X, 6).columns(np.arange(m))
    assert np.allclose(K.mean(axis=0), 0, atol=1e-5)
    assert np.isclose(K.diagonal().mean(), 1, atol=0.05)
    most_alike, nearest = K.argmax(axis=1), cdist(X, X[:6]).argmin(axis=1)
    assert np.sum(moon[most_alike] != moon) < np.sum(moon[nearest] != moon) / 4


def test_both_solves_of_a_large_graph_agree_on_the_labeled_rows(monkeypatch):
    monkeypatch.setattr(laplacian, "TOLERANCE", 1e-4)
    monkeypatch.setattr(graph_kernel, "COLUMNS_AT_ONCE", 4)
    kernel = graph(stretched(LARGE), 10)
    assert np.allclose(kernel.columns(np.arange(10)), kernel.K_ll, atol=1e-3)


@pytest.mark.parametrize("count", [1, 3, 25])
def test_a_graph_that_is_solved_for_some_vectors_multiplies_them_rightly(monkeypatch, count):
    monkeypatch.setattr(laplacian, "TOLERANCE", 1e-4)
    X, rows = stretched(LARGE + 100), np.arange(LARGE + 100)
    vectors = np.random.default_rng(0).normal(size=(10, count)) * 0.7 ** np.arange(count)
    whole, partial = graph(X, 10, n=LARGE), graph(X, 10, n=LARGE)
    partial.finish(np.hstack([vectors, -vectors]))
    assert off_by(partial.columns(rows) @ vectors, whole.columns(rows) @ vectors) < 1e-3
    assert np.linalg.matrix_rank(partial.columns(rows), tol=1e-4) == min(count, 10)


def test_a_detached_group_does_not_drown_the_rest_of_a_large_graph():
    X = stretched(LARGE)
    X[[0, *range(-12, 0)]] += 1000  # Row 0 and twelve others are now an island.
    variances = graph(X, 10).K_ll.diagonal()
    assert variances[0] < 3 * np.median(variances)


def test_shared_neighbours_are_counted_as_sets_would_count_them():
    edges = space(stretched(LARGE)).neighbours
    circles = [{row, *edges.end[edges.start == row]} for row in range(LARGE)]
    expected = [len(circles[i] & circles[j]) for i, j in zip(edges.start, edges.end)]
    assert shared_neighbours(edges, LARGE).tolist() == expected


def test_ties_leave_no_edge_without_a_shared_neighbour():
    grid = np.random.default_rng(0).integers(2, size=(200, 8)).astype(float)
    edges = space(grid).neighbours
    assert len(edges.start) > 10 * len(grid)
    assert shared_neighbours(edges, len(grid)).min() == 1


def test_a_guest_gets_nearly_what_it_would_get_in_the_graph():
    X = make_moons(2 * LARGE, noise=0.1, random_state=0)[0]
    X[LARGE:] = X[:LARGE] + 1e-4
    K = graph(X, 6, n=LARGE).columns(np.arange(2 * LARGE))
    assert 0 < off_by(K[LARGE:], K[:LARGE]) < 0.15
