"""The views of a table: what each keeps of its distances, and which tables get which."""

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

from s3vm_ref.blend.space import SMALL
from s3vm_ref.blend.views import can_whiten, principal, views_of, whitened


def principal_distances(X):
    """Among the first rows, with a mean of 1."""
    distances = pdist(principal(X, np.random.default_rng(0))[:100])
    return distances / distances.mean()


def with_fading_directions(columns, rank):
    rng = np.random.default_rng(0)
    directions = np.linalg.qr(rng.normal(size=(columns, rank)))[0]
    return (rng.normal(size=(1200, rank)) * 0.97 ** np.arange(rank)) @ directions.T


def test_whitening_forgets_units_and_counts_a_repeated_column_little():
    X = np.random.default_rng(0).normal(size=(500, 3))
    distances = pdist(whitened(X))
    assert np.allclose(pdist(whitened(X * [1e-9, 1, 1e9] + [0, 5, 0])), distances)
    assert np.allclose(pdist(whitened(csr_matrix(X))), distances)
    repeated = X[:, [0, 1, *[2] * 20]]
    size = np.linalg.norm(distances)
    assert np.linalg.norm(pdist(whitened(repeated)) - distances) < 0.05 * size
    assert np.linalg.norm(pdist(repeated) - distances) > size


def test_whitening_needs_more_rows_than_columns_and_not_too_many_of_both():
    assert [can_whiten(*size) for size in [(5, 5), (6, 5), (2000, 1999)]] == [False, True, True]
    assert [can_whiten(10**5, columns) for columns in (1000, 1001)] == [True, False]


@pytest.mark.parametrize(("columns", "rank"), [(1, 1), (8, 8), (80, 80), (300, 80)])
def test_the_principal_view_is_fifty_components_over_the_roots_of_their_deviations(columns, rank):
    X = with_fading_directions(columns, rank)
    components = PCA(min(50, rank), svd_solver="full").fit_transform(X)
    variances = components.var(axis=0)
    expected = pdist(components[:100] / (variances + variances.mean() / 10) ** 0.25)
    assert np.allclose(principal_distances(X), expected / expected.mean())


@pytest.mark.parametrize("columns", [60, 300])
def test_the_principal_view_ignores_the_unit_the_origin_and_how_rows_are_stored(columns):
    X = with_fading_directions(columns, 60)
    for rows in (X * 1e-200, (X + 1000) * 1e30, csr_matrix(X + 1), X[:, ::-1]):
        assert np.allclose(principal_distances(rows), principal_distances(X))


@pytest.mark.parametrize("columns", [3, 300])
@pytest.mark.parametrize("stored", [np.array, csr_matrix])
@pytest.mark.parametrize("size", [0, 0.1])
def test_equal_rows_stay_equal_in_the_principal_view(columns, stored, size):
    rows = stored(np.tile(size * np.arange(columns), (1203, 1)))
    assert not principal(rows, np.random.default_rng(0)).any()


@pytest.mark.parametrize(
    ("shape", "kernels"),
    [
        ((5, 5), "gaussian cluster"),
        ((SMALL, 5), "gaussian cluster whitened"),
        ((SMALL + 1, 5), "gaussian cluster whitened principal principal-cluster"),
        ((SMALL + 1, 1001), "gaussian cluster principal principal-cluster"),
    ],
)
def test_a_tables_shape_decides_its_views(shape, kernels):
    rng = np.random.default_rng(0)
    views = views_of(rng.normal(size=shape), rng)
    assert [name for view in views for name in view.powers] == kernels.split()
