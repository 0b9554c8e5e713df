import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.datasets import load_digits
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

from s3vm_ref import DoubtWarning, estimate_accuracy, induce, load_model, save_model, transduce
from s3vm_ref.estimators import Blend
from s3vm_ref.model import training
from s3vm_ref.pipeline import METHODS

from ..helpers import column, real_rows

X, y, truth = real_rows("wdbc")
L, U = X[:10], X[10:]


@pytest.mark.parametrize("method", ["s3vm-us", "propagation"])
@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
def test_a_sample_is_transduced_and_the_model_repeats_every_label(method, kind):
    done = []
    found = induce(kind(L), y, kind(U), method, sample=80, class_mass=True, progress=done.append)
    assert np.sum(~found.extended) == 80
    alone = transduce(kind(L), y, kind(U[~found.extended]), method, class_mass=True)
    assert_array_equal(found.labels[~found.extended], alone.labels)
    assert done == sorted(done)
    assert done[-1] == 1
    for rows in (U, sparse.coo_matrix(U)):
        again = pickle.loads(pickle.dumps(found.model)).predict(rows)
        assert_array_equal(again.labels, found.labels)
        assert_allclose(again.confidence, found.confidence)


@pytest.mark.parametrize(
    ("kernel", "theirs"), [("gaussian", "rbf"), ("linear", "linear"), ("polynomial", "poly")]
)
def test_the_other_rows_get_an_svm_of_the_samples_labels(kernel, theirs):
    found = induce(L, y, U, "tsvm", kernel=kernel, sample=60)
    rows, labels = np.r_[L, U[~found.extended]], np.r_[y, found.transduction.labels]
    svc = SVC(C=10, kernel=theirs, gamma=pdist(rows).mean() ** -2, coef0=1, tol=1e-6)
    expected = svc.fit(rows, labels).decision_function(U[found.extended])
    assert_allclose(found.scores[found.extended, 1], expected, atol=0.01)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kernel", ["gaussian", "linear", "polynomial"])
def test_a_sample_does_not_change_the_svm(kernel, classes):
    labels = y if classes == 2 else np.arange(10) % 3
    rows = np.r_[U, L]  # with copies of the labeled rows, which the SVM may not fit
    options = {"kernel": kernel, "C": 1, "class_weight": "balanced"}
    found = induce(L, labels, rows, "svm", sample=100, **options)
    assert_allclose(found.scores, transduce(L, labels, rows, "svm", **options).scores, atol=1e-6)
    assert_array_equal(found.svm_labels, found.labels)


@pytest.mark.parametrize(("method", "options"), [("svm", {}), ("s3vm-us", {"epsilon": 1})])
def test_the_model_of_a_method_that_changed_no_label_is_the_svm(method, options):
    model = induce(L, y, U[:100], method, **options).model
    svc = SVC(C=10, gamma=pdist(X[:110]).mean() ** -2, tol=1e-6).fit(L, y)
    assert_allclose(model.predict(U[100:]).scores[:, 1], svc.decision_function(U[100:]), atol=1e-3)


def test_the_svms_labels_cover_the_rows_outside_the_sample():
    found = induce(L, y, U, "tsvm", sample=100, width=2)
    assert_array_equal(found.svm_labels, transduce(L, y, U, "svm", width=2).labels)
    assert np.any((found.labels != found.svm_labels)[found.extended])


def test_confidence_means_the_same_inside_and_outside_the_sample():
    found = induce(L, y, U, sample=200)
    inside, outside = found.confidence[~found.extended], found.confidence[found.extended]
    assert abs(np.median(inside) - np.median(outside)) < inside.std() / 2
    assert roc_auc_score((found.labels == truth)[found.extended], outside) > 0.7


def test_the_seed_draws_the_sample_and_a_large_one_takes_every_row():
    a, b, c = (induce(L, y, U, "svm", sample=20, seed=seed).extended for seed in (0, 0, 1))
    assert a.tolist() == b.tolist() != c.tolist()
    assert not induce(L, y, U[:20], "svm", sample=21).extended.any()


def test_the_limit_counts_the_sample_alone():
    assert len(induce(L, y, U, "svm", sample=20, max_rows=30).labels) == len(U)
    for sample in (21, None):
        with pytest.raises(ValueError, match="max_rows is 30"):
            induce(L, y, U, "svm", sample=sample, max_rows=30)


def test_an_unlabeled_twin_of_a_labeled_row_keeps_its_own_label():
    found = induce(column(0, 1, 2, 3, 10), list("aabab"), column(2, 11), "svm", kernel="linear")
    assert found.labels.tolist() == found.model.predict(column(2, 11)).labels.tolist() == ["a", "b"]


def test_no_rows_and_bad_input():
    model = induce(column(0, 10), ["a", "b"], column()).model
    assert model.predict(column(-0.0, 9)).labels.tolist() == ["a", "b"]
    assert model.predict(column()).labels.tolist() == []
    with pytest.raises(ValueError, match="X has 2 columns, but the model has 1"):
        model.predict([[1, 2]])
    with pytest.raises(ValueError, match="sample must be"):
        induce(L, y, U, sample=0)
    with pytest.raises(ValueError, match="precomputed"):
        induce(L @ X.T, y, U @ X.T, kernel="precomputed", sample=5)
    with pytest.raises(ValueError, match="a column for each of the"):
        estimate_accuracy(L @ L.T, y, U @ L.T, kernel="precomputed")
    with pytest.raises(ValueError, match="model must be"):
        save_model("unwritten.npz", induce(L, y, U[:5]))


@pytest.mark.parametrize("sample", [None, 20])
def test_the_result_can_be_pickled(sample):
    found = induce(L, y, U[:50], "svm", sample=sample, progress=lambda done: None)
    assert_array_equal(pickle.loads(pickle.dumps(found)).model.predict(U[:50]).labels, found.labels)


def test_a_model_that_gives_up_a_class_says_so():
    rows = column(*np.linspace(0.1, 1, 40), *np.linspace(9, 9.9, 10))
    with pytest.warns(DoubtWarning, match="the model for further rows repeats only 0 of"):
        induce(column(0, 10), [0, 1], rows, "blend", sample=25, C=0.1, class_weight={0: 2})
    assert induce(column(0, 10), [0, 1], rows, sample=25).labels.tolist() == [0] * 40 + [1] * 10


def test_the_columns_of_data_frames_are_matched_by_name(tmp_path):
    table = pd.DataFrame(X[:80]).add_prefix("x")
    shuffled = table.iloc[10:, ::-1]
    expected = transduce(L, y, X[10:80], "blend").labels
    assert_array_equal(transduce(table[:10], y, shuffled, "blend").labels, expected)
    fitted = Blend(unlabeled=9).fit(table, np.r_[y, [9] * 70])
    for model in (induce(table[:10], y, shuffled, "blend").model, fitted.model_):
        save_model(tmp_path / "model.npz", model)
        assert_array_equal(load_model(tmp_path / "model.npz").predict(shuffled).labels, expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.rename(columns={"x3": "y"}).iloc[:, ::-1], "lacks .*'x3'.* unknown .*'y'"),
        (lambda t: t.rename(columns={"x3": "X3"}), "lacks .*'x3'.* unknown .*'X3'"),
        (lambda t: t.drop(columns="x3"), "lacks the columns 'x3';"),
        (lambda t: t.assign(label=0), "X\\w* has the unknown columns 'label'"),
        (lambda t: pd.concat([t, t[["x0"]]], axis=1), "two have the same name"),
    ],
)
def test_a_data_frame_with_other_columns_is_refused(change, message):
    table = pd.DataFrame(X[:40]).add_prefix("x")
    model = induce(table[:10], y, table[10:], "svm").model
    with pytest.raises(ValueError, match=message):
        model.predict(change(table))
    with pytest.raises(ValueError, match=message):
        transduce(table[:10], y, change(table[10:]))
    assert_array_equal(model.predict(pd.DataFrame(U)).labels, model.predict(U).labels)


@pytest.mark.parametrize("method", ["s3vm-us", "blend", "propagation"])
@pytest.mark.parametrize("unlabeled", [[], [1], [1, 1, 1], [1, 4, 9]])
def test_confidence_grows_with_the_lead_however_few_rows_were_unlabeled(method, unlabeled):
    model = induce(column(0, 10), ["a", "b"], column(*unlabeled), method).model
    found = model.predict(column(*np.linspace(0.05, 9.95, 37)))
    leads = np.ptp(found.scores, axis=1)
    by_lead, larger_lead = found.confidence[np.argsort(leads)], np.diff(np.sort(leads)) > 1e-9
    assert np.all(np.diff(by_lead)[larger_lead] > 0)
    assert by_lead[0] < 0.6 < by_lead[-1] <= 1


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("options", [{}, {"kernel": "linear"}, {"method": "propagation"}])
def test_a_row_far_outside_is_named_and_not_confident(kind, options):
    rows = np.array([[0.1, 1], [0.9, 2], [0.2, 2], [0.8, 1]])
    model = induce(kind(rows[:2]), ["low", "high"], kind(rows[2:]), **options).model
    with pytest.warns(DoubtWarning, match=r"2 rows lie far outside .*\(column 0 in 2\)"):
        found = model.predict(kind([[5000, 2], [1, 2], [-9, 1]]))
    assert found.confidence[[0, 2]].max() <= 0.5 < found.confidence[1]


@pytest.mark.filterwarnings("error")
def test_ordinary_new_rows_are_not_far_outside():
    digits, digit = load_digits(return_X_y=True)  # Some of its pixels are nearly always 0.
    model = induce(digits[:20], digit[:20], digits[20:100], "svm").model
    assert np.mean(model.predict(digits).labels == digit) > 0.6


def test_a_method_can_bound_the_rows_from_which_its_model_learns(monkeypatch):
    monkeypatch.setitem(METHODS, "free", replace(METHODS["tsvm"], model_rows=25))
    found = induce(L, y, U[:400], "free")
    taught = training._training_rows(METHODS["free"], 10, 410, seed=0)
    assert len(taught) == 35
    assert_array_equal(found.model.predict(U[:400]).labels, found.labels)
    svc = SVC(C=10, gamma=pdist(X[taught]).mean() ** -2)
    expected = svc.fit(X[taught], np.r_[y, found.labels][taught]).decision_function(U[400:])
    assert_allclose(found.model.predict(U[400:]).scores[:, 1], expected, atol=0.01)
