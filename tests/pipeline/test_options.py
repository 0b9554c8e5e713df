"""What a user may know, or want to know: kernels, class shares, scores and confidence."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel
from sklearn.svm import SVC

from s3vm_ref import transduce
from s3vm_ref.pipeline import METHODS, Settings, transduce_each

from ..helpers import column, real_rows

X, y, truth = real_rows("wdbc", u=70)
GAMMA = pdist(X).mean() ** -2
pytestmark = pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")


def run(rows, method, **options):
    return transduce(rows[:10], y, rows[10:], method, **options)


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"kernel": "rbf"}, {"gamma": GAMMA}),
        ({"kernel": "polynomial"}, {"kernel": "poly", "gamma": GAMMA, "coef0": 1}),
        (
            {"kernel": "poly", "degree": 2, "width": 2},
            {"kernel": "poly", "degree": 2, "gamma": 0.25, "coef0": 1},
        ),
        ({"kernel": rbf_kernel}, {"gamma": "auto"}),
    ],
)
def test_each_kernel_gives_scikit_learns_svm(kind, ours, theirs):
    expected = SVC(C=10, tol=1e-9, **theirs).fit(X[:10], y).decision_function(X[10:])
    assert_allclose(run(kind(X), "svm", **ours).scores[:, 1], expected, atol=1e-3)


@pytest.mark.parametrize("method", [m for m in METHODS if m not in ("s4vm", "blend")])
def test_distances_from_a_linear_kernel_are_the_rows_own(method):
    options = {"k": 6, "eta": 0.8, "epsilon": 0.02}
    expected = run(X, method, kernel="linear", **options).labels
    assert_array_equal(run(X, method, kernel=linear_kernel, **options).labels, expected)
    assert_array_equal(run(X @ X.T, method, kernel="precomputed", **options).labels, expected)


@pytest.mark.parametrize(
    ("rows", "kernel", "message"),
    [
        (X, "precomputed", "a column for each of the 80 rows"),
        (-X @ X.T, "precomputed", "not positive semidefinite"),
        (np.triu(X @ X.T), "precomputed", "not symmetric"),
        (X, lambda A, B: A @ B[:1].T, r"must have the shape \(80, 80\)"),
        (X, lambda A, B: A @ B.T * np.nan, "not finite"),
    ],
)
def test_what_is_no_kernel_is_refused(rows, kernel, message):
    with pytest.raises(ValueError, match=message):
        run(rows, "svm", kernel=kernel)


@pytest.mark.parametrize("method", ["tsvm", "propagation"])
def test_more_of_a_class_is_found_the_greater_its_share(method):
    found = [run(X, method, class_shares={1: share, -1: 100 - share}) for share in (30, 50, 70)]
    counts = [np.sum(result.labels > 0) for result in found]
    assert counts[0] < counts[1] < counts[2]


@pytest.mark.parametrize("method", ["tsvm", "s3vm-us", "s4vm", "consensus"])
def test_the_proposal_has_the_given_shares_of_three_classes(method):
    U = column(1, 11, *np.linspace(19, 21, 10))
    shares = {"a": 1, "b": 1, "c": 10}
    result = transduce(column(0, 10, 20), list("abc"), U, method, class_shares=shares)
    assert "".join(result.s3vm_labels) == "".join(result.labels) == "ab" + "c" * 10


@pytest.mark.parametrize("shares", [{1: 0.5}, {1: 1, -1: 1, 0: 1}, {1: 0, -1: 1}, [0.5, 0.5], 0.5])
def test_bad_shares_are_named(shares):
    with pytest.raises(ValueError, match="class_shares"):
        run(X, "tsvm", class_shares=shares)


def test_every_method_scores_each_class_and_is_surer_of_its_right_labels():
    for name, result in transduce_each(X[:10], y, X[10:], list(METHODS), Settings()).items():
        assert_array_equal(result.classes[result.scores.argmax(axis=1)], result.labels)
        assert 0 <= result.confidence.min() < result.confidence.max() <= 1
        assert roc_auc_score(result.labels == truth, result.confidence) > 0.6, name
