import sys
import tracemalloc

import cvxopt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from s3vm_ref import DoubtWarning, transduce
from s3vm_ref.base import validation
from s3vm_ref.base.arrays import sign
from s3vm_ref.base.bundled import read_bundled
from s3vm_ref.kernels import distances, gaussian_kernel, linear_kernel, mean_distance
from s3vm_ref.pipeline import METHODS, Settings, transduce_each
from s3vm_ref.pipeline.one_vs_rest import MOST_LABELS_FOR_CVXOPT
from s3vm_ref.selection import consensus, plausible_ratios, s3vm_c, s3vm_p, s3vm_us, s4vm
from s3vm_ref.selection.choice import Choice
from s3vm_ref.structure import kmeans, propagate, single_linkage
from s3vm_ref.svm import find_separators, train_svm, train_tsvm

from ..helpers import column, gaussian, real_rows

L, U = column(0, 10), column(1, 9, 2, 8)


def test_each_method_is_its_parts_put_together():
    X, y, _ = real_rows("ionosphere", u=60)
    options = {"C": 1, "k": 6, "eta": 0.7, "epsilon": 0.05, "seed": 3}
    D, K = distances(X), gaussian(X)
    settings = Settings(**options, graph_width=mean_distance(D) / 4)
    results = transduce_each(X[:10], y, X[10:], list(METHODS), settings)
    tree, spread = single_linkage(D), propagate(gaussian_kernel(D, mean_distance(D) / 4), y)
    svm, tsvm = train_svm(K, y, 1).labels, train_tsvm(K, y, 1).labels
    five = np.array(
        [sign(train_tsvm(K, y, 1, ratio=r).solution.scores) for r in [None, *plausible_ratios(y)]]
    )
    separators, agreed = (
        find_separators(K, y, svm, seed=3).labelings,
        consensus(svm, five, y, tree, 0.05),
    )
    for name, proposal, choice in [
        ("s3vm-c", tsvm, s3vm_c(svm, tsvm, y, kmeans(X, 6, seed=3, restarts=1).clusters)),
        ("s3vm-p", tsvm, s3vm_p(svm, tsvm, spread, 0.7)),
        ("s3vm-us", tsvm, s3vm_us(svm, tsvm, y, tree, 0.05)),
        ("s4vm", separators[0], s4vm(svm, separators)),
        ("consensus", np.where(agreed.S, -svm, svm), agreed),
        ("tsvm", tsvm, Choice(tsvm, np.full(60, True))),
        ("svm", None, Choice(svm, np.full(60, False))),
        ("propagation", None, Choice(spread.labels, spread.reached)),
    ]:
        found = results[name]
        for actual, expected in zip(
            (found.labels, found.selected, found.svm_labels, found.s3vm_labels),
            (choice.labels, choice.selected, svm, proposal),
        ):
            assert_array_equal(actual, expected, name)
    assert np.any(svm != tsvm)
    assert_array_equal(
        transduce(X[:10], y, X[10:], "s3vm-c", **options).labels, results["s3vm-c"].labels
    )


def test_the_kernel_and_its_width_reach_the_machines():
    X, y, _ = real_rows("wdbc", u=40)
    for K, options in [
        (linear_kernel(X), {"kernel": "linear"}),
        (gaussian_kernel(distances(X), 0.2), {"width": 0.2}),
    ]:
        found = transduce(X[:10] + 1e6, y, X[10:] + 1e6, "tsvm", **options)
        assert_allclose(found.scores[:, 1], train_tsvm(K, y, 10).scores, atol=0.01)


@pytest.fixture
def sizes_sent_to_cvxopt(monkeypatch):
    sizes, qp = [], cvxopt.solvers.qp
    monkeypatch.setattr(
        cvxopt.solvers, "qp", lambda P, *a, **k: sizes.append(P.size[0]) or qp(P, *a, **k)
    )
    return sizes


@pytest.mark.parametrize("method", ["tsvm", "s4vm", "consensus"])
@pytest.mark.parametrize("solver", ["smo", "cvxopt"])
def test_the_solver_reaches_the_machines(sizes_sent_to_cvxopt, method, solver):
    transduce(L, [0, 1], U, method, solver=solver)
    assert (6 in sizes_sent_to_cvxopt) == (solver == "cvxopt")


def test_many_labels_are_not_sent_to_cvxopt(sizes_sent_to_cvxopt):
    for l in (MOST_LABELS_FOR_CVXOPT + 1, 2):
        y = np.arange(l) % 2
        assert transduce(10 * y[:, None], y, U, "svm").labels.tolist() == [0, 1, 0, 1]
    assert sizes_sent_to_cvxopt == [2]


def test_many_badly_scaled_labels_still_are(sizes_sent_to_cvxopt):
    X, y = read_bundled("german")  # Unscaled, and too hard for SMO.
    labels = transduce(X[:600], y[:600], X[600:], "svm", kernel="linear").labels
    assert (sizes_sent_to_cvxopt, np.mean(labels == y[600:]) > 0.7) == ([600], True)


@pytest.mark.parametrize(
    "y", [["b", "a"], [1, -1], [0, 1], [True, False], [2.5, -1.0], ["-1", "None"]]
)
def test_labels_come_back_as_the_callers_own(y):
    result = transduce(L, pd.Series(y), U)
    assert (
        result.labels.tolist() == result.svm_labels.tolist() == result.s3vm_labels.tolist() == y * 2
    )
    assert list(result.details.choices) == [max(y)]


@pytest.mark.parametrize(
    "kind", [np.uint8, np.float32, pd.DataFrame, sparse.csc_matrix, np.ndarray.tolist]
)
@pytest.mark.parametrize("kernel", ["linear", "gaussian"])
def test_any_kind_of_array_gives_the_same_labels(kind, kernel):
    for X_labeled in (L, kind(L)):
        assert transduce(X_labeled, [0, 1], kind(U), kernel=kernel).labels.tolist() == [0, 1, 0, 1]
    assert transduce(L > 5, [0, 1], U > 5, kernel=kernel).labels.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize("method", METHODS)
def test_degenerate_problems_get_an_answer(method):
    done = []
    assert transduce(L, ["a", "b"], U[:0], method).labels.tolist() == []
    with pytest.warns(DoubtWarning, match="can hardly tell the rows apart"):
        same = transduce(0 * L, ["a", "b"], 0 * U, method, progress=done.append)
    assert same.svm_labels.tolist() == ["b"] * 4  # With nothing to go by f is 0, which predicts +1.
    assert np.isfinite(same.scores).all()
    assert same.labels.tolist() == same.classes[same.scores.argmax(axis=1)].tolist()
    twins = transduce(L, ["a", "b"], np.r_[L, L], method)
    assert twins.labels.tolist() == ["a", "b", "a", "b"]
    assert done == sorted(done)
    assert done[-1] == 1


def test_an_unreached_row_gets_the_svms_label():
    result = transduce(L, ["a", "b"], column(1, 500), "propagation", kernel="linear", width=1)
    assert (result.labels.tolist(), result.selected.tolist()) == (["a", "b"], [True, False])


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"X_unlabeled": column(1, np.nan)}, "X_unlabeled holds nan at row 1, column 0"),
        (
            {"X_labeled": sparse.csr_array(column(0, np.inf))},
            "X_labeled holds inf at row 1, column 0",
        ),
        ({"X_labeled": column(0, 1e200)}, "below 1e"),
        ({"X_labeled": [0, 10]}, "X_labeled must have 2 dimension"),
        ({"X_labeled": [["a"], ["b"]]}, "X_labeled must be an array of real numbers"),
        ({"X_labeled": L * 1j}, "complex"),
        ({"X_labeled": L[:, :0]}, "no columns"),
        ({"X_unlabeled": np.ones((2, 2))}, "1 columns, but X_unlabeled has 2"),
        ({"y_labeled": [0, 1, 1]}, "2 rows, but y_labeled has 3"),
        ({"y_labeled": [1, 1]}, "two classes"),
        ({"y_labeled": ["a", None]}, "no label at row 1"),
        ({"y_labeled": ["a", np.nan]}, "no label at row 1"),
        ({"y_labeled": ["a", 1]}, "labels of one kind"),
        ({"y_labeled": np.array(["a", np.nan])}, "no label at row 1"),
        ({"y_labeled": [[0], [1]]}, "1 dimension"),
        *[({name: "x"}, f"{name} must be one of") for name in ("method", "kernel", "solver")],
        *[
            ({name: value}, f"{name} must be")
            for name in ("C", "width", "graph_width", "k", "eta", "epsilon", "seed", "max_rows")
            for value in (-1, np.nan, np.inf)
        ],
    ],
)
def test_bad_input_is_named(bad, message):
    with pytest.raises(ValueError, match=message):
        transduce(**{"X_labeled": L, "y_labeled": [0, 1], "X_unlabeled": U} | bad)


def test_too_many_rows_are_refused_before_allocating():
    tracemalloc.start()
    with pytest.raises(ValueError, match="100,000 rows would take about 80 GB"):
        transduce(L, [0, 1], np.zeros((99_998, 1)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e7
    with pytest.raises(ValueError, match="max_rows is 5"):
        transduce(L, [0, 1], U, max_rows=5)
    assert len(transduce(L, [0, 1], U, max_rows=6).labels) == 4


@pytest.mark.parametrize("method", METHODS)
def test_the_input_is_validated_once(method):
    checks = []

    def watch(frame, event, _):
        if event == "call" and frame.f_code.co_filename == validation.__file__:
            checks.append((frame.f_code.co_name, frame.f_locals.get("name")))

    sys.setprofile(watch)
    try:
        transduce(L, [0, 1], U, method)
    finally:
        sys.setprofile(None)
    named = [check for check in checks if check[1]]
    assert len(named) == len(set(named))
    arrays = {name for check, name in named if check.startswith("as_")}
    assert arrays == {"X_labeled", "y_labeled", "X_unlabeled"}


@pytest.mark.parametrize("kernel", ["linear", "gaussian"])
@pytest.mark.parametrize("method", ["s3vm-us", "s3vm-p", "propagation"])
def test_the_peak_is_one_matrix_and_it_is_freed(method, kernel):
    X = np.random.default_rng(0).normal(size=(1500, 2)) + np.resize([0, 0, 9, 9], (1500, 2))
    tracemalloc.start()
    transduce(X[:2], [0, 1], X[2:], method, kernel=kernel)
    left, peak = np.array(tracemalloc.get_traced_memory()) / (8 * 1500**2)
    tracemalloc.stop()
    assert left < 0.1 < 1 < peak < 1.4
