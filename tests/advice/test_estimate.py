import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.stats import binomtest

from s3vm_ref import estimate_accuracy, transduce

from ..helpers import column, real_rows

pytestmark = pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")


def test_ten_labels_are_left_out_one_at_a_time_and_the_interval_is_wilsons():
    X, y, _ = real_rows("optdigits", u=100)
    found = np.zeros(2, dtype=int)
    for i in range(10):
        L = np.delete(np.arange(10), i)
        result = transduce(
            X[L], y[L], np.delete(X, L, axis=0), "propagation", C=0.1, graph_width=0.5
        )
        found += np.array([result.labels[0], result.svm_labels[0]]) == y[i]
    estimate = estimate_accuracy(X[:10], y, X[10:], "propagation", C=0.1, graph_width=0.5)
    assert (estimate.held_out, estimate.untested) == (10, 0)
    assert found[0] != found[1]
    for ours, k in zip((estimate.method, estimate.svm), found):
        interval = binomtest(k, 10).proportion_ci(0.99, method="wilson")
        assert np.allclose([ours.value, ours.low, ours.high], [k / 10, *interval], atol=1e-4)


def test_many_labels_take_ten_runs_and_none_of_them_loses_a_class():
    y, reports = np.array(["rare"] * 2 + ["a"] * 21 + ["b"] * 20), []
    X = column(*[0] * 2, *[1] * 21, *[2] * 20)
    for seed in range(5):
        estimate = estimate_accuracy(X, y, X, "svm", seed=seed, progress=reports.append)
        assert (estimate.method.value, estimate.method.high, estimate.held_out) == (1, 1, 43)
    assert reports == [done / 10 for done in range(1, 11)] * 5


def test_a_hidden_label_does_not_leak():
    X = column(*range(12))  # Each row's neighbours are of the other class.
    estimate = estimate_accuracy(X, np.arange(12) % 2, X[:0], "svm", width=0.7)
    assert estimate.method.value == estimate.method.low == 0


def test_the_only_label_of_a_class_stays_and_widens_the_interval():
    X = column(0, 0, 0, 1, 1, 1, 2)
    estimate = estimate_accuracy(X, X[:, 0], X, "svm")
    assert (estimate.method.value, estimate.held_out, estimate.untested) == (1, 6, 1)
    assert estimate.method.low < estimate_accuracy(X[:6], X[:6, 0], X, "svm").method.low
    with pytest.raises(ValueError, match="every class has only one"):
        estimate_accuracy(X[2:4], [0, 1], X)


@pytest.mark.parametrize("sample", [None, 20])
def test_sparse_rows_and_a_precomputed_kernel_give_the_same(sample):
    X, y, _ = real_rows("heart-statlog", n_labeled=30, u=40)
    expected = estimate_accuracy(X[:30], y, X[30:], "propagation", kernel="linear", sample=sample)
    for kernel, rows in [("linear", csr_matrix(X)), ("precomputed", X @ X.T)]:
        options = {"kernel": kernel, "sample": sample}
        assert estimate_accuracy(rows[:30], y, rows[30:], "propagation", **options) == expected


def test_a_sample_brings_a_table_under_the_limit():
    X, y, _ = real_rows("house")
    with pytest.raises(ValueError, match="max_rows"):
        estimate_accuracy(X[:10], y, X[10:], max_rows=50)
    assert estimate_accuracy(X[:10], y, X[10:], max_rows=50, sample=40).held_out == 10


def test_a_wrong_label_is_contradicted_and_lowers_its_class_s_recall():
    X, y = column(*range(9), *range(50, 54), 99), [*"aaaabaaaa", *"bbbb", "c"]
    estimate = estimate_accuracy(X, y, X, "svm")
    assert estimate.contradicted == ((4, "a"),)
    assert estimate.recalls == (("a", 8, 8), ("b", 4, 5))
    assert estimate.commonest == 8 / 13
