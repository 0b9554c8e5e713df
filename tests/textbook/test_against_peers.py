"""The textbook is the oracle, so it is held against programs and figures from elsewhere."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import KMeans
from sklearn.svm import SVC

from s3vm_ref.textbook import kernels, kmeans, linkage, propagation, svm

from ..helpers import column, real_rows
from ..structure.test_propagation import LABELED_FIRST, POINTS, TEN_ROW_STEPS, TUTORIAL_W

X, y, _ = real_rows("ionosphere", 100, u=50)
D = kernels.distances(X, X)


def test_distances_are_scipys():
    assert_allclose(kernels.distances(X[:5], X), cdist(X[:5], X))
    assert kernels.mean_distance(D) == pytest.approx(pdist(X).mean())


@pytest.mark.parametrize("C", [0.01, 10])
@pytest.mark.parametrize(
    ("K", "options"),
    [
        (kernels.linear_kernel(X), {"kernel": "linear"}),
        (kernels.gaussian_kernel(D, 2), {"gamma": 0.25}),
    ],
)
def test_the_svm_is_scikit_learns(K, options, C):
    weights = np.resize([1, 0.5, 2], 100)
    theirs = SVC(C=C, tol=1e-9, **options).fit(X[:100], y, sample_weight=weights)
    alpha, b = svm.svm(K[:100, :100], y, C * weights)
    assert_allclose(svm.score(K[:, :100], y, alpha, b), theirs.decision_function(X), atol=1e-3)


@pytest.mark.parametrize(
    ("x", "y", "C", "bias"),
    [((0, 1), [-1, 1], 0.1, -0.05), ((0, 1, 3, 4, -2), [-1, -1, 1, 1, 1], 1, 1)],
)
def test_the_bias_needs_no_free_support_vector(x, y, C, bias):
    K = kernels.linear_kernel(column(*x))
    assert svm.svm(K, np.array(y), np.full(len(y), C))[1] == pytest.approx(bias, abs=1e-5)


def test_kmeans_is_scikit_learns():
    theirs = KMeans(6, init=X[:6], n_init=1, tol=0).fit(X).labels_
    assert_array_equal(kmeans.kmeans(X, X[:6]), theirs)
    assert len(kmeans.random_centres(column(0, 0, 1, 1), 50, seed=0)) == 2


def test_single_linkage_is_scipys():
    ours, theirs = np.array(linkage.single_linkage(D)), hierarchy.linkage(X, "single")
    assert_allclose(np.c_[np.sort(ours[:, :2]), ours[:, 2:]], theirs)


def test_propagation_gives_the_tutorials_matrices():
    W = kernels.gaussian_kernel(kernels.distances(POINTS, POINTS), 0.4)
    assert_allclose(100 * W, TUTORIAL_W, atol=0.5)
    W, start = W[np.ix_(LABELED_FIRST, LABELED_FIRST)], np.tile([0.33, 0.33, 0.34], (6, 1))
    printed = np.transpose(TEN_ROW_STEPS)[LABELED_FIRST[3:]]
    # Two printed decimals allow 0.5; one printed entry is itself rounded the wrong way, by 0.02.
    assert_allclose(100 * propagation.iterate(W, np.eye(3), start, 10), printed, atol=0.53)
    harmonic = propagation.harmonic(W, np.eye(3))
    assert_allclose(harmonic[0], [0.820, 0.171, 0.009], atol=5e-4)
    assert_allclose(propagation.iterate(W, np.eye(3), start, 500), harmonic)
