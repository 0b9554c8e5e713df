import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

from s3vm_ref.blend.transforms import principal, whitening


def whitened(X):
    return whitening(X)(X)


def principal_distances(X):
    """Among the first rows, with a mean of 1."""
    distances = pdist(principal(X, seed=0)[:100])
    return distances / distances.mean()


def with_fading_directions(columns, rank):
    rng = np.random.default_rng(0)
    directions = np.linalg.qr(rng.normal(size=(columns, rank)))[0]
    return (rng.normal(size=(300, rank)) * 0.97 ** np.arange(rank)) @ directions.T


def test_whitening_forgets_units_and_counts_a_repeated_column_little():
    X = np.random.default_rng(0).normal(size=(500, 3))
    distances = pdist(whitened(X))
    assert np.allclose(pdist(whitened(X * [1e-9, 1, 1e9] + [0, 5, 0])), distances)
    assert np.allclose(pdist(whitened(csr_matrix(X))), distances)
    repeated = X[:, [0, 1, *[2] * 20]]
    size = np.linalg.norm(distances)
    assert np.linalg.norm(pdist(whitened(repeated)) - distances) < 0.05 * size
    assert np.linalg.norm(pdist(repeated) - distances) > size


@pytest.mark.parametrize(
    ("columns", "rank"), [(1, 1), (8, 8), (80, 80), (1001, 80), (1001, 8), (1001, 1)]
)
def test_principal_is_fifty_components_over_the_roots_of_their_deviations(columns, rank):
    X = with_fading_directions(columns, rank)
    components = PCA(min(50, columns), svd_solver="full").fit_transform(X)
    variances = components.var(axis=0)
    expected = pdist(components[:100] / (variances + variances.mean() / 10) ** 0.25)
    assert np.allclose(principal_distances(X), expected / expected.mean())


@pytest.mark.parametrize("columns", [60, 1001])
def test_it_ignores_the_unit_the_origin_and_how_rows_are_stored(columns):
    X = with_fading_directions(columns, 60)
    for rows in (
        X * 1e-200,
        (X + 1000) * 1e30,
        csr_matrix(X + 1),
        X[:, ::-1],
        np.c_[X, np.ones(300)],
    ):
        assert np.allclose(principal_distances(rows), principal_distances(X))


@pytest.mark.parametrize("columns", [3, 1001])
@pytest.mark.parametrize("stored", [np.array, csr_matrix])
def test_equal_rows_stay_equal(columns, stored):
    assert not principal(stored(np.tile(0.1 * np.arange(columns), (30, 1))), seed=0).any()
