import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from s3vm_ref.kernels import distances
from s3vm_ref.structure.neighbours import (
    CANDIDATES,
    approximate_neighbours,
    exact_neighbours,
    least_columns,
)

from ..helpers import column


def search(X, n=None):
    return approximate_neighbours(X, 10, n or X.shape[0], np.random.default_rng(0))


def ends_of(edges, row):
    return edges.end[edges.start == row].tolist()


def test_every_row_that_ties_with_the_tenth_neighbour_is_a_neighbour():
    D = distances(np.vstack([np.zeros(14), np.eye(14)]) * 0.1 + np.arange(14) / 3)
    assert ends_of(exact_neighbours(D, 10, ties=15), 0) == list(range(1, 15))


def test_a_limit_on_ties_drops_no_nearer_row():
    edges = exact_neighbours(distances(column(0, *[2] * 20, 1)), 3, ties=5)
    assert ends_of(edges, 0) == [1, 2, 3, 4, 5, 21]


def test_copies_of_a_row_are_joined_to_each_other_alone():
    edges = exact_neighbours(distances(column(*[0] * 12, *[1] * 12)), 10, ties=24)
    assert ends_of(edges, 12) == list(range(13, 24))


@pytest.mark.parametrize("width", [11, 95, 96, 103, 2000])
@pytest.mark.parametrize("levels", [3, 10**6], ids=["ties", "few ties"])
def test_the_least_columns_are_those_that_a_sort_finds(width, levels):
    values = np.random.default_rng(0).integers(levels, size=(200, width)).astype(float)
    columns = least_columns(values, 11)
    assert all(len(set(row)) == 11 for row in columns)
    assert np.array_equal(np.sort(np.take_along_axis(values, columns, 1)), np.sort(values)[:, :11])


def topics(rng, m):
    """Sparse and wide: each row has 30 words, out of the 100 of one of 20 topics."""
    words = 100 * rng.integers(20, size=(m, 1)) + rng.integers(100, size=(m, 30))
    entries = rng.random(words.size), (np.repeat(np.arange(m), 30), words.ravel())
    return sparse.csr_matrix(entries, shape=(m, 2000))


TABLES = {
    "a cloud": lambda rng, m: rng.normal(size=(m, 6)),
    "far from the origin": lambda rng, m: rng.normal(size=(m, 3)) + 1e9,
    "heavy tails": lambda rng, m: rng.lognormal(sigma=2, size=(m, 4)),
    "sparse": topics,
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


@pytest.mark.parametrize("columns", [2, 200])
def test_among_thousands_of_copies_no_row_is_its_own_neighbour(columns):
    ends, lengths = search(np.ones((CANDIDATES + 500, columns)))
    assert not lengths.any()
    assert not np.any(ends == np.arange(len(ends))[:, None])
