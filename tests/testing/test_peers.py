"""No false alarm on implementations that are known to be right."""

from functools import partial

import fastcluster
import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans
from sklearn.semi_supervised import LabelPropagation
from sklearn.svm import SVC

from s3vm_ref import testing
from s3vm_ref.testing import COMPONENTS, FLOAT32, Check, CheckFailure
from s3vm_ref.testing.search import try_case


def test_scikit_learns_svc():
    def svc(K, y, C):
        model = SVC(kernel="precomputed").fit(K, y, sample_weight=C)
        alpha = np.zeros(len(y))
        alpha[model.support_] = abs(model.dual_coef_[0])
        return alpha, model.intercept_[0]

    assert testing.check_dual(svc).non_trivial > 100


def test_scikit_learns_kmeans():
    def kmeans(X, centres):
        return KMeans(len(centres), init=centres, n_init=1, tol=0).fit(X).labels_

    assert testing.check_kmeans(kmeans, extreme_scales=True).non_trivial > 50


@pytest.mark.parametrize("library", [hierarchy, fastcluster], ids=["scipy", "fastcluster"])
def test_single_linkage(library):
    report = testing.check_linkage(
        lambda D: library.linkage(squareform(D), "single"), extreme_scales=True
    )
    assert report.non_trivial > 100


def label_propagation(W, y, steps=10**6):
    model = LabelPropagation(kernel=lambda *_: W.copy(), tol=1e-9, max_iter=steps)
    model.fit(np.zeros((len(W), 1)), np.r_[y, [-1] * (len(W) - len(y))])
    return model.label_distributions_[len(y) :]


def test_scikit_learns_label_propagation():
    def with_loops(W, y):  # A row's weight to itself does not change the harmonic solution.
        return label_propagation(W + np.eye(len(W)), y)

    assert testing.check_propagation(with_loops).non_trivial > 100


@pytest.mark.filterwarnings("ignore")
def test_label_propagation_really_fails_on_a_row_without_any_weight():
    case = {"W": np.array([[0.0, 1, 0], [1, 0, 0], [0, 0, 0]]), "y": np.array([1, 0])}
    with pytest.raises(CheckFailure, match="nan"):
        try_case(COMPONENTS["propagation"], partial(label_propagation, steps=9), case, None)


@pytest.mark.parametrize("name", ["dual", "linkage", "propagation"])
def test_single_precision_passes_with_its_tolerance(name):
    def single(*arguments):
        rounded = (a.astype(np.float32) if a.dtype.kind == "f" else a for a in arguments)
        answer = COMPONENTS[name].named(COMPONENTS[name].reference(*rounded))
        return {output: np.float32(value) for output, value in answer.items()}

    assert Check(COMPONENTS[name])(single, tolerance=FLOAT32, cases=100).non_trivial > 30
