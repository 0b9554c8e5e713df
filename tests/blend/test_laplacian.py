import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import laplacian as scipys_laplacian
from scipy.sparse.linalg import splu

from s3vm_ref.blend import laplacian, sizes
from s3vm_ref.blend.laplacian import Laplacian
from s3vm_ref.blend.sparse import SparseMatrix

from .test_graph import graph


def test_the_sparse_product_is_scipys_with_repeats_empty_rows_and_a_full_one():
    rng = np.random.default_rng(0)
    rows = np.append(2 * rng.integers(50, size=400), [7] * 5000)
    columns, values = rng.integers(3000, size=len(rows)), rng.normal(size=len(rows))
    V = rng.normal(size=(3000, 3)).astype(np.float32)
    found = SparseMatrix(rows, columns, values, regions=rng.integers(3, size=100)) @ V
    expected = sparse.coo_matrix((values, (rows, columns)), shape=(100, 3000)) @ V
    assert np.allclose(found, expected, atol=1e-3)


GRAPHS = {
    "small": lambda rng: rng.normal(size=(300, 2)),
    "a plane": lambda rng: rng.normal(size=(6000, 2)),
    "a line": lambda rng: rng.normal(size=(6000, 1)),
    "many islands": lambda rng: rng.normal(size=(6000, 2)) + 99 * (np.arange(6000) // 12)[:, None],
}


@pytest.mark.parametrize("kind", GRAPHS)
def test_a_solve_comes_near_scipys_in_few_steps(kind, monkeypatch):
    steps = 60 if kind == "a line" else 30  # Groups on a line are long.
    monkeypatch.setattr(laplacian, "MOST_STEPS", steps)
    monkeypatch.setattr(sizes, "SOLVE_TOLERANCE", 1e-3)
    rng = np.random.default_rng(0)
    X = GRAPHS[kind](rng)
    edges, n = graph(X).neighbours, len(X)
    weights, B = rng.uniform(0.02, 1, len(edges.start)), rng.normal(size=(n, 3))
    B[:, 2] = 0
    W = sparse.coo_matrix((weights, (edges.start, edges.end)), shape=(n, n))
    A = scipys_laplacian(W + W.T, normed=True) + 0.002 * sparse.eye(n)
    ours = Laplacian(edges, weights, 0.002)
    assert np.allclose(ours.S**-2, (W + W.T).sum(axis=1) / 2)
    expected, found = splu(A.tocsc()).solve(B), ours.solve(B)
    error = np.linalg.norm(found - expected) / np.linalg.norm(expected)
    assert error < (1e-10 if kind == "small" else 0.02)
