import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform

from s3vm_ref.blend import sizes
from s3vm_ref.blend.minimax import minimax_distances

from .test_graph import graph

Y = np.array([0, 1, 2, 1, 0, 0])


def ours_and_scipys(X):
    joined = squareform(cophenet(linkage(X, "single")))[:, : len(Y)]
    expected = np.column_stack([joined[:, k == Y].min(axis=1) for k in range(3)])
    return minimax_distances(graph(X, len(Y)), Y), expected


@given(st.integers(0, 10**6), st.integers(6, 80), st.sampled_from([2, 9, 10**6]))
def test_it_is_the_height_at_which_single_linkage_first_joins_the_class(seed, m, values):
    X = np.random.default_rng(seed).integers(values, size=(m, 2)).astype(float)
    assert np.allclose(*ours_and_scipys(X))


def test_in_a_large_table_none_is_understated_and_long_ones_are_found(monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 2))
    X[:, 0] += 100 * np.append(Y, rng.integers(4, size=2994))  # The fourth group has no label.
    for n in (3000, 2200):
        monkeypatch.setattr(sizes, "MOST_NODES", n)
        found, expected = ours_and_scipys(X)
        assert np.all(found >= expected - 1e-9)
        assert np.allclose(found[expected > 50], expected[expected > 50], rtol=0.05)
        assert found[expected < 50].max() < 5
