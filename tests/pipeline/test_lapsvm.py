import tracemalloc

import numpy as np
import pytest
from cvxopt import matrix, solvers
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.datasets import make_moons

from s3vm_ref import transduce
from s3vm_ref.pipeline import METHODS
from s3vm_ref.pipeline.transduction import size_of
from s3vm_ref.testing.strategies import costs, problems
from s3vm_ref.textbook.beyond.lapsvm import lapsvm
from s3vm_ref.textbook.beyond.neighbour_propagation import neighbour_graph
from s3vm_ref.textbook.kernels import distances, gaussian_kernel, linear_kernel, mean_distance

pytestmark = pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")


def solve_the_primal(K, W, y, C, smoothness):
    """The scores, from explicit features and the unknowns w, b and the slacks."""
    l, m = len(y), len(K)
    sizes, directions = np.linalg.eigh(K)
    features = directions * np.sqrt(sizes.clip(min=0))
    to_scores = np.c_[features, np.ones(m), np.zeros((m, l))]
    slacks = np.c_[np.zeros((l, m + 1)), np.eye(l)]
    P = np.diag(np.r_[np.ones(m), np.zeros(1 + l)])
    for i, j in zip(*np.triu_indices(m, k=1)):
        step = to_scores[i] - to_scores[j]
        P += 2 * C * l * smoothness * W[i, j] / W.sum() * np.outer(step, step)
    G, h = np.r_[-y[:, None] * to_scores[:l] - slacks, -slacks], np.r_[-np.ones(l), np.zeros(l)]
    options = {"show_progress": False, "abstol": 1e-12, "reltol": 1e-12}
    found = solvers.qp(*map(matrix, (P, C * slacks.sum(axis=0), G, h)), options=options)
    return to_scores @ np.ravel(found["x"])


@settings(max_examples=40)
@given(
    problem=problems(ties=False, real=True),
    kernel=st.sampled_from(["gaussian", "linear"]),
    C=costs(),
    smoothness=st.sampled_from([0, 0.1, 1, 30]),
)
def test_both_forms_solve_the_primal(problem, kernel, C, smoothness):
    X, y, l = problem.X / np.ptp(problem.X), problem.y, problem.l
    D = distances(X, X)
    K = linear_kernel(X) if kernel == "linear" else gaussian_kernel(D, mean_distance(D))
    W = neighbour_graph(D)
    best, plain = solve_the_primal(K, W, y, C, smoothness), lapsvm(K, W, y, C, smoothness)
    fast = transduce(X[:l], y, X[l:], "lapsvm", kernel=kernel, C=C, smoothness=smoothness)
    assert_allclose(fast.scores[:, 1], plain[l:], atol=1e-3)
    # w is unique, but several biases may be optimal: those that give the least slack.
    assert_allclose(plain - plain.mean(), best - best.mean(), atol=1e-3)
    slack = [np.maximum(0, 1 - y * f[:l]).sum() for f in (plain, best)]
    assert slack[0] == pytest.approx(slack[1], abs=1e-3)


def test_it_follows_two_moons_from_one_label_each():
    X, truth = make_moons(200, noise=0.07, random_state=0)
    L = [truth.argmin(), truth.argmax()]
    result = transduce(X[L], truth[L], X, "lapsvm", width=0.35, C=100, smoothness=30)
    assert np.mean(result.svm_labels == truth) < 0.85
    assert np.mean(result.labels == truth) > 0.99


def test_its_forecast_of_memory():
    X = np.random.default_rng(0).normal(size=(1000, 3))
    tracemalloc.start()
    transduce(X[:10], X[:10, 0] > 0, X[10:], "lapsvm")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0.8 < peak / METHODS["lapsvm"].memory(size_of(X, 10, 2)) < 1.1
