"""The method "propagation": on its default graph, and on one of the caller's own."""

import pickle
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.datasets import make_circles
from sklearn.neighbors import kneighbors_graph

from s3vm_ref import DoubtWarning, load_model, save_model, transduce
from s3vm_ref.estimators import LabelPropagation
from s3vm_ref.structure import propagate
from s3vm_ref.testing.strategies import problems
from s3vm_ref.textbook.beyond import neighbour_propagation as plain
from s3vm_ref.textbook.kernels import distances

from ..helpers import column, real_rows


@given(problems())
@pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")
def test_it_agrees_with_the_plain_form(problem):
    X = problem.X + 1e-3 * np.random.default_rng(0).normal(size=problem.X.shape)  # No ties.
    l, y = len(problem.y), (problem.y > 0) * 1
    result = transduce(X[:l], y, X[l:], "propagation")
    expected = plain.propagate(distances(X, X), np.eye(2)[y], np.eye(2)[result.svm_labels])
    assert_allclose(result.details.F, expected, atol=1e-4)


def against_the_svm(names, u):
    """Propagation's mean gain, and in how many more runs it nearly empties a class."""
    gains, emptied = [], 0
    for name, split in product(names, range(4)):
        X, y, truth = real_rows(name, u=u, split=split)
        result = transduce(X[:10], y, X[10:], "propagation")
        gains.append(np.mean(result.labels == truth) - np.mean(result.svm_labels == truth))
        for labels, sign in ((result.labels, 1), (result.svm_labels, -1)):
            emptied += sign * (abs(labels.mean()) > 0.96)
    return np.mean(gains), emptied


@pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")
@pytest.mark.parametrize(
    ("names", "u"),
    [(["wdbc", "house-votes", "australian", "heart-statlog", "vehicle"], 400), (["sat"], 2500)],
)
def test_it_keeps_up_with_the_svm_among_few_rows_and_many(names, u):
    gain, emptied = against_the_svm(names, u)
    assert gain > -0.02
    assert emptied <= 1


def test_clear_groups_overrule_the_svms_shares():
    X, y = make_circles(400, noise=0.04, factor=0.3, random_state=0)
    L = [np.argmax(X[:, 0] * (y == 0)), np.argmax(X[:, 0] * (y == 1))]
    result = transduce(X[L], y[L], X, "propagation")
    assert np.mean(result.svm_labels == 1) > 0.8
    assert_array_equal(result.labels, y)


@pytest.mark.parametrize(("rows", "labels"), [([9], "b"), ([1, 2, 3], "aaa"), ([1, 2, 9], "aab")])
def test_a_few_rows_are_not_forced_into_the_shares_of_the_labels(rows, labels):
    found = transduce(column(0, 10), ["a", "b"], column(*rows), "propagation").labels
    assert "".join(found) == labels


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array, sparse.coo_matrix])
def test_the_estimator_takes_a_graph(kind, tmp_path):
    X, y, _ = real_rows("wdbc", u=120)
    directed = kneighbors_graph(X[:110], 6).toarray()
    expected = propagate(directed + directed.T, y)
    order = np.random.default_rng(0).permutation(110)
    W, marked = directed[np.ix_(order, order)], np.r_[y, [np.nan] * 100][order]
    model = pickle.loads(pickle.dumps(LabelPropagation(graph="precomputed").fit(kind(W), marked)))
    assert_array_equal(model.transduction_, np.r_[y, expected.labels][order])

    new = np.random.default_rng(0).random((20, 110)) ** 9
    scores = np.r_[y, expected.F @ [-1, 1]][order]
    assert_allclose(model.decision_function(kind(new)), new @ scores / new.sum(axis=1))
    save_model(tmp_path / "model.npz", model.model_)
    assert_array_equal(load_model(tmp_path / "model.npz").predict(new).labels, model.predict(new))


def test_a_graph_with_a_fault_is_named():
    W, y = np.kron(np.eye(4), np.ones((2, 2))), [0, -1, 1, -1, 1, -1, -1, -1]
    model = LabelPropagation(graph="precomputed")
    with pytest.warns(DoubtWarning, match="2 row.* no path to a label"):
        assert model.fit(W, y).transduction_.tolist() == [0, 0, 1, 1, 1, 1, 1, 1]
    for bad, cause in ((-W, "Negative values"), (W[:, :3], "must be square")):
        with pytest.raises(ValueError, match=cause):
            model.fit(bad, y)
    with pytest.raises(ValueError, match="graph must be one of precomputed"):
        LabelPropagation(graph="knn").fit(W, y)
