import numpy as np
import pytest

from s3vm_ref.blend.cholesky import BLOCK, factor


@pytest.mark.parametrize("m", [1, BLOCK, 2 * BLOCK + 7])
def test_cholesky_agrees_with_numpy(m):
    B = np.random.default_rng(m).normal(size=(m, 5))
    A = B @ B.T + np.eye(m)
    found = factor(A.copy())
    assert np.allclose(found.solve(B), np.linalg.solve(A, B))
    assert np.allclose(found.forward(B), np.linalg.solve(np.linalg.cholesky(A), B))
    assert np.isclose(found.log_det, np.linalg.slogdet(A)[1])
