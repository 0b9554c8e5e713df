import numpy as np
import pytest
from numpy.testing import assert_allclose

from s3vm_ref.kernels import linear_kernel
from s3vm_ref.svm import smo, solve_smo

from ..helpers import column, real_rows


def slow_pair_step(K, beta, y, low, high):
    """One step as the textbook states it."""
    g = y - K @ beta
    i = max(np.flatnonzero(beta < high), key=g.__getitem__)
    curvature = K[i, i] + K.diagonal() - 2 * K[i]
    j = max(
        np.flatnonzero((beta > low) & (g < g[i])), key=lambda j: (g[i] - g[j]) ** 2 / curvature[j]
    )
    t = min((g[i] - g[j]) / curvature[j], high[i] - beta[i], beta[j] - low[j])
    beta[[i, j]] += t, -t


@pytest.mark.parametrize("sweep", [1, 12])
def test_each_step_takes_the_second_order_pair_to_its_optimum(monkeypatch, sweep):
    monkeypatch.setattr(smo, "SWEEP", sweep)
    rng = np.random.default_rng(0)
    K, y = linear_kernel(rng.normal(size=(40, 6))), np.tile([1, -1], 20)
    C = rng.uniform(0.05, 0.5, 40)
    low, high = np.minimum(0, y * C), np.maximum(0, y * C)
    fast, slow, g = np.zeros(40), np.zeros(40), y * 1.0
    for _ in range(12 // sweep):
        assert not smo.pair_steps(K, fast, g, low, high, 1e-9)
    for _ in range(12):
        slow_pair_step(K, slow, y, low, high)
    assert_allclose(fast, slow, atol=1e-9)


@pytest.mark.parametrize("tolerance", [1, 0.3, 0.1, 0.01])
def test_a_loose_solve_meets_its_tolerance_on_every_pair(tolerance):
    X, y, _ = real_rows("ionosphere", 100, u=0)
    found = solve_smo(linear_kernel(X), y, 1, tolerance=tolerance)
    beta, g = y * found.alpha, y - found.scores
    assert g[beta < np.maximum(0, y)].max() - g[beta > np.minimum(0, y)].min() <= tolerance


def test_a_violation_of_just_the_tolerance_needs_no_step():
    assert solve_smo(np.eye(2), [1, -1], 1, tolerance=2).alpha.tolist() == [0, 0]


def test_scores_that_rounding_would_blur_are_refused():
    # K beta is uncertain by about 0.1 here, a tenth of the margin.
    with pytest.raises(ValueError, match="Scale the features"):
        solve_smo(linear_kernel(4e6 * column(0, 1, 2, 3)), [-1, 1, -1, 1], 1)
