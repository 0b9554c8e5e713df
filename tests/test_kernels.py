import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist, pdist

from s3vm_ref import kernels as distances_module
from s3vm_ref.base.arrays import exact, sign
from s3vm_ref.kernels import distances, gaussian_kernel, linear_kernel, mean_distance
from s3vm_ref.scaling import scale_columns
from s3vm_ref.testing.strategies import problems

from .helpers import column


def test_a_small_case():
    D = distances([[0, 0], [3, 4], [6, 8]])
    assert mean_distance(D) == pytest.approx(20 / 3)
    assert_allclose(gaussian_kernel(D, 5)[0], np.exp([0, -1, -4]))
    assert_array_equal(linear_kernel([[1, 2]], [[3, 4], [0, -1]]), [[11, -2]])
    assert mean_distance(distances([[1]])) == 0


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("m", [2, 1500], ids=["one block", "three blocks"])
def test_the_width_of_rows_is_their_mean_distance(kind, m):
    X = np.random.default_rng(0).normal(size=(m, 3))
    assert distances_module.default_width_of_rows(kind(X)) == pytest.approx(pdist(X).mean())
    assert distances_module.default_width_of_rows(kind(0 * X)) == 1


@given(problems(extreme_scales=True))
def test_distances_match_direct_subtraction(problem):
    assert_allclose(distances(problem.X), cdist(problem.X, problem.X), rtol=1e-11)


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_matrix, sparse.coo_array])
def test_close_rows_far_from_the_origin_keep_their_digits(kind):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 3)) + 1e6 * rng.integers(1, 4, (400, 1))
    X[-1] = X[0]
    assert_allclose(distances(kind(X)), cdist(X, X), rtol=1e-11)
    assert_allclose(distances(kind(X), X[:9]), cdist(X, X[:9]), rtol=1e-11)
    assert_allclose(distances(X[:9], kind(X)), cdist(X[:9], X), rtol=1e-11)


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array])
@pytest.mark.parametrize(("rows", "full"), [(0, 0.02), (30, 0), (30, 0.5), (1200, 0.02)])
def test_sparse_rows_have_the_products_of_dense_ones(kind, rows, full):
    rng = np.random.default_rng(0)
    X, Z = (rng.normal(size=(m, 40)) * (rng.random((m, 40)) < full) for m in (rows, 1000))
    assert_allclose(linear_kernel(kind(X), kind(Z)), X @ Z.T, atol=1e-12)
    assert_allclose(linear_kernel(kind(Z), X), Z @ X.T, atol=1e-12)


def test_the_kernel_overwrites_the_distances_only_on_request():
    D = distances(column(0, 1))
    K = gaussian_kernel(D, 1)
    assert D[0, 1] == 1
    assert gaussian_kernel(D, 1, out=D) is D
    assert_array_equal(D, K)
    assert_array_equal(gaussian_kernel(distances(column(0, 1)), 1e-200), np.eye(2))


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="X has 1 columns, but Z has 2"):
        distances([[1]], [[1, 2]])
    with pytest.raises(ValueError, match="width"):
        gaussian_kernel(np.zeros((1, 1)), 0)


def test_conventions():
    assert_array_equal(sign(np.array([-1e-300, 0.0, -0.0])), [-1, 1, 1])
    assert (exact(0.07) * 100, exact(1 / 3) * 3) == (7, 1)
    assert exact(1e-12) > 0


@pytest.mark.parametrize(
    ("how", "expected"), [("minmax", [[0, 0], [1, 0]]), ("standard", [[-1, 0], [1, 0]])]
)
def test_scaling(how, expected):
    X = np.array([[2, 0.1], [8, 0.1]])
    assert_allclose(scale_columns(X, how), expected, atol=1e-15)
    assert_allclose(distances(scale_columns(sparse.csr_matrix(X), how)), distances(expected))


@pytest.mark.parametrize("offset", [0, 1e6])
def test_only_close_pairs_are_subtracted_directly(monkeypatch, offset):
    X, rows = np.random.default_rng(0).normal(size=(150, 5)) + offset, []
    squared_norms = distances_module.squared_norms
    monkeypatch.setattr(
        distances_module, "squared_norms", lambda A: rows.append(len(A)) or squared_norms(A)
    )
    distances(X)
    assert sum(rows) == 3 * 150  # the norms of both sides, and the diagonal


def test_centring_ignores_an_outlier_and_needs_no_rows():
    X, Z = distances_module.centred(column(0), column(5, 6, 1e9))
    assert (X.tolist(), Z.tolist()) == ([[-6]], [[-1], [0], [1e9 - 6]])
    assert distances(column(0), column()).shape == (1, 0)
