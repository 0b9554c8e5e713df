"""Cases small enough to work on paper, at the edges that random cases miss."""

import inspect

import numpy as np
import pytest
from numpy.testing import assert_allclose

from s3vm_ref.pipeline import Settings
from s3vm_ref.textbook import kernels, kmeans, methods, rules, svm, tsvm

from ..helpers import column


def test_a_score_of_zero_is_positive():
    assert svm.sign(np.array([-1e-300, 0.0, 1.0])).tolist() == [-1, 1, 1]


def test_tsvm_starts_from_the_svms_ranking_and_doubles_its_costs(monkeypatch):
    calls = []
    monkeypatch.setattr(tsvm, "svm", lambda K, y, C: calls.append((y, C)) or svm.svm(K, y, C))
    K = kernels.linear_kernel(column(0, 10, 9, 1, 2))
    tsvm.tsvm(K, np.array([-1, 1]), 1, 6, 3, 1)
    labels, costs = zip(*calls[1:])  # The first call has only the labeled rows.
    assert np.unique(labels, axis=0).tolist() == [[-1, 1, 1, -1, -1]]
    assert_allclose(costs, [[1, 1, 6 * s, 3 * s, 3 * s] for s in [*1e-5 * 2 ** np.arange(17), 1]])


@pytest.mark.parametrize(("lead", "pair"), [(2e-4, [0, 1]), (1e-4, []), (0, [])])
def test_tsvm_switches_only_a_pair_that_is_clearly_misranked(lead, pair):
    assert tsvm.misranked_pair(np.array([1, -1]), np.array([0, lead])) == pair


def test_kmeans_numbers_its_clusters_from_zero_when_a_centre_gets_no_rows():
    assert kmeans.kmeans(column(0, 1), column(50, 0)).tolist() == [0, 0]


def test_predict_has_the_librarys_defaults(monkeypatch):
    defaults = inspect.signature(methods.predict).parameters
    for name in ("kernel", "C", "width", "k", "eta", "epsilon"):
        assert defaults[name].default == getattr(Settings, name)
    monkeypatch.setattr(methods, "s3vm_p", lambda y_svm, y_s3vm, y, W, eta: W)
    # These rows are 1, 2 and 3 apart, so delta is 2 and the graph's width is a half.
    W = methods.predict(column(0, 3), [-1, 1], column(1), "s3vm-p")
    assert_allclose(W[2], np.exp([-4, -16, 0]))


def test_s3vm_p_takes_a_tie_but_no_row_that_the_labels_cannot_reach():
    W = np.zeros((4, 4))
    W[2, :2] = W[:2, 2] = 1  # Row 2 lies midway between the labels, and row 3 is cut off.
    y_svm, y_s3vm = np.array([-1, -1]), np.array([1, 1])
    assert rules.s3vm_p(y_svm, y_s3vm, np.array([1, -1]), W, eta=1).tolist() == [1, -1]
