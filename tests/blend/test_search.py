import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from s3vm_ref.blend.search import approximate_neighbours, least_columns
from s3vm_ref.blend.sizes import CANDIDATES


def search(X, n=None):
    return approximate_neighbours(X, 10, n or len(X))


@pytest.mark.parametrize("width", [11, 95, 96, 103, 2000])
@pytest.mark.parametrize("levels", [3, 10**6], ids=["ties", "few ties"])
def test_the_least_columns_are_those_that_a_sort_finds(width, levels):
    values = np.random.default_rng(0).integers(levels, size=(200, width)).astype(float)
    columns = least_columns(values, 11)
    assert all(len(set(row)) == 11 for row in columns)
    assert np.array_equal(np.sort(np.take_along_axis(values, columns, 1)), np.sort(values)[:, :11])


TABLES = {
    "a cloud": lambda rng, m: rng.normal(size=(m, 6)),
    "far from the origin": lambda rng, m: rng.normal(size=(m, 3)) + 1e9,
    "heavy tails": lambda rng, m: rng.lognormal(sigma=2, size=(m, 4)),
}


@pytest.mark.parametrize("kind", TABLES)
def test_the_search_finds_nearly_all_true_neighbours(kind):
    X = TABLES[kind](np.random.default_rng(0), 3 * CANDIDATES)
    ends, lengths = search(X)
    X = X - 1e9 if kind == "far from the origin" else X
    true_lengths, true_ends = NearestNeighbors(n_neighbors=11).fit(X).kneighbors(X[:200])
    assert np.mean([np.isin(a, b[1:]) for a, b in zip(ends, true_ends)]) > 0.95
    assert np.median(abs(lengths[:200] / true_lengths[:, 1:] - 1)) < 1e-9


def test_rows_past_the_first_n_have_neighbours_but_are_nobodys():
    ends, _ = search(np.random.default_rng(0).normal(size=(3000, 2)), n=2500)
    assert ends.shape == (3000, 10)
    assert 2400 < ends.max() < 2500


@pytest.mark.parametrize("columns", [2, 50])
def test_among_thousands_of_copies_no_row_is_its_own_neighbour(columns):
    ends, lengths = search(np.ones((CANDIDATES + 500, columns)))
    assert not lengths.any()
    assert not np.any(ends == np.arange(len(ends))[:, None])
