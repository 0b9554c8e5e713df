import pickle
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_wine
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from s3vm_ref import DoubtWarning, induce, transduce
from s3vm_ref.base.arrays import sign
from s3vm_ref.estimators import (
    S3VMC,
    S3VMP,
    S3VMUS,
    S4VM,
    TSVM,
    Blend,
    Consensus,
    Guarded,
    LabeledKFold,
    LabelPropagation,
    LapSVM,
)
from s3vm_ref.kernels import distances, gaussian_kernel, mean_distance

from ..helpers import column, real_rows

X = column(0, 10, 1, 9)
ESTIMATORS = [Blend, TSVM, S3VMC, S3VMP, S3VMUS, S4VM, Consensus, LabelPropagation, LapSVM]


def expected_failures(estimator):
    if isinstance(estimator, LabelPropagation):  # scikit-learn spares a class of this name.
        return {}
    return {"check_classifiers_classes": "it uses the marker -1 as a class"}


@parametrize_with_checks(
    [e() for e in [*ESTIMATORS, Guarded]], expected_failed_checks=expected_failures
)
def test_scikit_learns_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_training_rows_get_their_transduction_and_new_rows_a_model_of_it(estimator):
    rows, y, _ = real_rows("breastw", u=150)
    seen, new = rows[:50], rows[50:]
    model = pickle.loads(pickle.dumps(estimator(unlabeled=0).fit(seen, np.r_[y, [0] * 40])))
    assert_array_equal(
        model.transduction_, np.r_[y, transduce(seen[:10], y, seen[10:], model._method).labels]
    )
    assert_array_equal(model.predict(seen), model.transduction_)
    if estimator is LabelPropagation:
        reach = np.sort(distances(seen))[:, 10]
        width = np.median(reach[reach > 0]) / 2
        scores = np.r_[y, model.result_.details.F @ [-1, 1]]
        expected = sign(gaussian_kernel(distances(new, seen), width) @ scores)
    else:
        svc = SVC(C=10, gamma=mean_distance(distances(seen)) ** -2)
        changed = np.any(model.result_.labels != model.result_.svm_labels)
        taught = slice(None if changed else 10)
        expected = svc.fit(seen[taught], model.transduction_[taught]).predict(new)
    unseen = distances(new, seen).min(axis=1) > 0
    assert_array_equal(model.predict(new)[unseen], expected[unseen])


def test_a_label_that_the_model_would_overrule_is_kept():
    rows, y = column(0, 1, 2, 3, 10, 11), [0, 0, 1, 0, 1, -1]
    model = TSVM(kernel="linear").fit(rows, y)
    assert model.predict(column(2, 2.001)).tolist() == [1, 0]


@pytest.mark.parametrize(
    "y",
    [
        ["a", "b", None, None],
        ["a", "b", -1, -1],
        ["a", "b", np.nan, np.nan],
        pd.Series(["a", "b", None, None], dtype="string"),
        pd.Series(["a", "b", None, None], dtype="category"),
        [3, 4, None, None],
        [3.0, 4.0, np.nan, np.nan],
        [-1, 1, np.nan, np.nan],
        [-1, 1, None, None],
        pd.Series([-1, 1, None, None], dtype="Int64"),
        pd.Series([3, 4, None, None], dtype="UInt8"),
        pd.Series([3, 4, None, None], dtype="category"),
        pd.Series([False, True, None, None], dtype="boolean"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_every_way_to_leave_a_label_out(y):
    model = S3VMUS().fit(X, y)
    assert model.classes_.tolist() == [y[0], y[1]]
    assert model.transduction_.tolist() == [y[0], y[1]] * 2
    assert model.score(X, y) == 1
    assert (model.predict(X).dtype.kind == "f") == isinstance(y[0], float)


@pytest.mark.parametrize(
    ("y", "classes", "message"),
    [
        (["a", "b", "?", None], ["?", "a", "b"], r"unlabeled='\?'"),
        (["a", "b", "Unknown", -1], ["Unknown", "a", "b"], "unlabeled='Unknown'"),
        ([-1, 0, 1, np.nan], [-1, 0, 1], "-1 was taken as a class"),
        ([-1, 0, 1, 0], [0, 1], "-1 was taken to mean no label, in 1 of 4"),
        ([-2, 2, -1, -1], [-2, 2], "-1 was taken to mean no label"),
        ([3, 4, None, -1], [3, 4], "-1 was taken to mean no label"),
    ],
)
def test_a_label_that_may_mean_something_else_is_named(y, classes, message):
    with pytest.warns(DoubtWarning) as caught:
        assert S3VMUS().fit(X, y).classes_.tolist() == classes
    assert re.search(message, str(caught[0].message))


@pytest.mark.parametrize(
    "y",
    [
        ["a", "b", "", ""],
        ["a", "b", "a", "?"],
        np.array([0, 1, -1, -1]).astype(np.uint8),
        [0, 1, -999, -999],
        [1, 2, 99, 99],
    ],
)
@pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")
def test_a_likely_marker_is_not_trained_as_a_class(y):
    with pytest.raises(ValueError, match=r"pass unlabeled=.*, or unlabeled=None if it is a class"):
        S3VMUS().fit(X, y)
    assert len(S3VMUS(unlabeled=y[-1]).fit(X, y).classes_) == 2
    assert len(S3VMUS(unlabeled=None).fit(X, y).classes_) == 3


@pytest.mark.filterwarnings("ignore:A column-vector y")
def test_whole_numbers_stay_whole_in_a_frame_of_one_column():
    y = pd.DataFrame({"y": [3, 4, None, None]}, dtype="Int64")
    assert S3VMUS().fit(X, y).predict(X).dtype.kind == "i"


def test_minus_one_stays_a_class_in_the_score_and_the_folds():
    rows, y = column(0, 10, 5, 1, 9), [-1, 1, np.nan, -1, 1]
    assert S3VMUS().fit(rows, y).score(X, [-1, -1, -1, 1]) == 0.75
    tested = [test.tolist() for _, test in LabeledKFold(2).split(rows, y)]
    assert sorted(tested[0] + tested[1]) == [0, 1, 3, 4]


def test_groups_are_not_ignored_in_silence():
    with pytest.warns(UserWarning, match="ignores groups"):
        list(LabeledKFold(2).split(X, [0, 1, 0, 1], groups=[0, 0, 1, 1]))


def test_a_marker_that_swallows_a_class_is_named():
    with pytest.raises(ValueError, match="marker -1; if that marker is a class"):
        S3VMUS().fit(X, [-1, 1, -1, -1])
    assert S3VMUS(unlabeled=0).fit(X, [-1, 1, 0, 0]).transduction_.tolist() == [-1, 1, -1, 1]


def test_score_counts_known_labels_only():
    model = S3VMUS().fit(X, [0, 1, -1, -1])
    assert model.score(X, [0, -1, 1, -1], sample_weight=[3, 9, 1, 9]) == 0.75
    with pytest.raises(ValueError, match="no known label"):
        model.score(X, [-1] * 4)


def test_a_far_row_gets_the_nearer_class():
    model = LabelPropagation().fit(column(0, 1, 0.4), [0, 1, -1])
    assert model.predict(column(500, -500)).tolist() == [1, 0]


def test_a_grid_search_over_a_pipeline_on_a_data_frame():
    rows, y, truth = real_rows("breastw", 30, u=60)
    frame = pd.DataFrame(rows, columns=list("abcdefghi"))
    search = GridSearchCV(make_pipeline(MinMaxScaler(), S3VMUS()), {"s3vmus__C": [1e-4, 10]}, cv=2)
    search.fit(frame, np.r_[y > 0, [-1] * 60])
    assert search.best_params_ == {"s3vmus__C": 10}
    scaled = MinMaxScaler().fit_transform(rows)
    direct = transduce(scaled[:30], y, scaled[30:])
    assert search.score(frame[30:], truth > 0) == np.mean(direct.labels == truth)


@pytest.mark.parametrize(
    ("y", "marker"),
    [
        (np.array(["a", "b", np.nan, np.nan]), -1),
        (np.array(["a", "b", -1.0, -1]), -1),
        (np.array(["a", "b", 0.0, 0]), 0),
        (np.array(["a", "b", 0, 0]), 0.0),
        (np.array(["a", "b", None, None]).astype(str), None),
        (pd.Series(["a", "b", pd.NA, pd.NA]).astype(str), -1),
    ],
)
def test_numpys_spelling_of_the_marker_is_the_marker(y, marker):
    assert S3VMUS(unlabeled=marker).fit(X, y).transduction_.tolist() == ["a", "b", "a", "b"]


@pytest.mark.parametrize("marker", [-1, np.nan])
def test_cross_validation_tests_on_labeled_rows_only(marker):
    rows, labels = load_wine(return_X_y=True)
    y = np.where(np.arange(178) % 6 == 0, labels, marker)
    folds = list(LabeledKFold(3).split(rows, y))
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(0, 178, 6))
    assert all(sorted([*train, *test]) == list(range(178)) for train, test in folds)
    model = make_pipeline(MinMaxScaler(), S3VMUS())
    scores = cross_val_score(model, rows, y, cv=LabeledKFold(3), scoring="accuracy")
    assert scores.mean() > 0.85


def test_the_only_label_of_a_class_is_never_held_out():
    assert [test.tolist() for _, test in LabeledKFold(2).split(X, [0, 1, 1, -1])] in (
        [[1], [2]],
        [[2], [1]],
    )
    with pytest.raises(ValueError, match="can spare 2 labels"):
        list(LabeledKFold(3).split(X, [0, 1, 1, -1]))


@pytest.mark.parametrize("estimator", [S3VMC, S4VM])
@pytest.mark.parametrize("state", [None, np.int64(3), np.random.RandomState(0)])
def test_random_state_is_as_in_scikit_learn(estimator, state):
    assert estimator(random_state=state).fit(X, [0, 1, -1, -1]).transduction_.tolist() == [0, 1] * 2


def test_random_state_decides_what_is_drawn():
    rows, y, _ = real_rows("wdbc", u=60)

    def clusters(state):
        fitted = S3VMC(k=9, unlabeled=0, random_state=state).fit(rows, np.r_[y, [0] * 60])
        return fitted.result_.details.choices[1].clusters.tolist()

    assert clusters(3) == clusters(np.int64(3)) != clusters(4)
    generator = np.random.RandomState(0)
    assert clusters(np.random.RandomState(0)) == clusters(generator) != clusters(generator)


def test_a_fit_that_raises_changes_nothing():
    model, wide = S3VMUS(), np.c_[X, X]
    with pytest.raises(ValueError, match="1 class"):
        model.fit(wide, [5, 5, -1, -1])
    with pytest.raises(NotFittedError):
        model.predict(wide)
    model.fit(X, [0, 1, -1, -1]).set_params(C=-1)
    with pytest.raises(ValueError, match="C must be"):
        model.fit(wide, [7, 5, -1, -1])
    assert model.predict(column(2, 8)).tolist() == [0, 1]


def test_a_precomputed_kernel_in_any_row_order():
    rows, y, _ = real_rows("wdbc", u=60)
    order = np.random.default_rng(0).permutation(50)
    seen, new, y = rows[order], rows[50:], np.r_[y, [0] * 40][order]
    plain = TSVM(kernel="linear", unlabeled=0).fit(seen, y)
    given = TSVM(kernel="precomputed", unlabeled=0).fit(seen @ seen.T, y)
    assert_array_equal(given.predict(seen @ seen.T), plain.transduction_)
    assert_allclose(given.decision_function(new @ seen.T), plain.decision_function(new), atol=0.01)
    for values in (seen @ seen.T, new @ seen.T):
        assert_array_equal(given.model_.predict(values).labels, given.predict(values))


def test_a_sample_and_class_shares_reach_the_library():
    rows, y, _ = real_rows("wdbc")
    options = {"sample": 50, "class_shares": {-1: 1, 1: 2}}
    model = TSVM(unlabeled=0, random_state=4, **options).fit(rows, np.r_[y, [0] * 559])
    found = induce(rows[:10], y, rows[10:], "tsvm", seed=4, **options)
    assert_array_equal(model.predict(rows), np.r_[y, found.labels])
    assert_array_equal(model.confidence_[10:], found.confidence)
    assert len(model.result_.labels) == 50


def test_the_first_of_equal_rows_speaks_for_all():
    rows = column(0, 1, 2, 3, 10, 2)
    for y, first in (([0, 0, 1, 0, 1, -1], 1), ([0, 0, -1, 0, 1, 1], 0)):
        assert S3VMUS(kernel="linear", epsilon=1).fit(rows, y).predict(column(2)) == [first]


@pytest.mark.parametrize(
    "y", [["None", "Mild", None, None], np.array(["None", "Mild", np.nan, np.nan])]
)
def test_the_text_none_is_a_class_where_something_else_marks_the_unlabeled_rows(y):
    fitted = S3VMUS(unlabeled=None).fit(X, y)
    assert fitted.transduction_.tolist() == ["None", "Mild", "None", "Mild"]
    assert fitted.score(X, ["None"] * 4) == 0.5
