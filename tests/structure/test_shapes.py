import numpy as np
import pytest
from scipy.spatial.distance import cdist

from s3vm_ref.kernels import distances, gaussian_kernel, mean_distance
from s3vm_ref.structure import single_linkage
from s3vm_ref.structure.cholesky import BLOCK, factor
from s3vm_ref.structure.gaps import gaps
from s3vm_ref.structure.shapes import neighbour_weights, plain_shapes, whitened_shapes

from ..helpers import column


@pytest.mark.parametrize("m", [1, BLOCK, 2 * BLOCK + 7])
def test_cholesky_agrees_with_numpy(m):
    B = np.random.default_rng(m).normal(size=(m, 5))
    A = B @ B.T + np.eye(m)
    found = factor(A.copy())
    assert np.allclose(found.solve(B), np.linalg.solve(A, B))
    assert np.allclose(found.forward(B), np.linalg.solve(np.linalg.cholesky(A), B))
    assert np.isclose(found.log_det, np.linalg.slogdet(A)[1])


def whole_kernels(D, l):
    """The Gaussian, cluster and graph kernels as docs/blend.md writes them."""
    eye = np.eye(len(D))
    H, r = eye - 1 / len(D), np.sort(D, axis=1)[:, [10]]
    K = H @ gaussian_kernel(D, mean_distance(D)) @ H
    W = np.exp(-4 * (D / r) ** 2) * (r >= D) * (1 - eye)
    W = (W + W.T) / 2
    S = np.diag(W.sum(axis=1) ** -0.5)
    graph = H @ S @ np.linalg.matrix_power(eye - S @ W @ S + 0.002 * eye, -2) @ S @ H
    return [M[:, :l] / M.diagonal()[:l].mean() for M in (K, K @ K @ K @ K, graph)]


def test_the_columns_are_those_of_the_whole_kernels():
    rng, l = np.random.default_rng(0), 7
    X = rng.normal(size=(150, 4)) @ rng.normal(size=(4, 4))
    D, covariance = distances(X), np.cov(X.T, bias=True)
    metric = np.linalg.inv(covariance + 0.1 * np.diag(covariance.diagonal()))
    smooth, cluster, graph = whole_kernels(D, l)
    white, _, white_graph = whole_kernels(cdist(X, X, "mahalanobis", VI=metric), l)
    expected = {
        "gaussian": smooth,
        "gaussian+graph": (smooth + graph) / 2,
        "cluster": cluster,
        "cluster+graph": (cluster + graph) / 2,
        "whitened": white,
        "whitened+graph": (white + white_graph) / 2,
    }
    found = plain_shapes(D, l) | whitened_shapes(X, l)
    assert found.keys() == expected.keys()
    assert all(np.allclose(found[name], expected[name]) for name in expected)
    assert np.array_equal(D, distances(X))


def test_every_row_that_ties_with_the_tenth_neighbour_is_a_neighbour():
    X = np.vstack([np.zeros(14), np.eye(14)]) * 0.1 + np.arange(14) / 3
    W = neighbour_weights(distances(X))
    assert np.allclose(W[0, 1:], (np.exp(-4) + np.exp(-2)) / 2)


def test_copies_of_a_row_are_joined_to_each_other_alone():
    W = neighbour_weights(distances(column(*[0] * 12, *[1] * 12)))
    assert np.array_equal(W, np.kron(np.eye(2), np.ones((12, 12))) - np.eye(24))


def test_whitening_needs_more_rows_than_columns():
    assert whitened_shapes(np.eye(5), 2) == {}


def test_a_gap_is_the_least_cophenetic_distance_to_a_class():
    rng, y = np.random.default_rng(0), np.array([0, 1, 2, 1, 0, 0])
    tree = single_linkage(distances(rng.integers(9, size=(50, 2))))
    expected = [tree.cophenetic()[6:, :6][:, y == k].min(axis=1) for k in range(3)]
    assert np.array_equal(gaps(tree, y).T, expected)
