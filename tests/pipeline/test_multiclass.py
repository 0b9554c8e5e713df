import numpy as np
from numpy.testing import assert_array_equal
from sklearn.datasets import load_iris

from s3vm_ref.pipeline import METHODS, Settings, transduce_each
from s3vm_ref.pipeline.multiclass import against_rest, class_scores, combine, positive_classes
from s3vm_ref.selection.choice import Choice


def test_two_classes_stay_one_problem():
    assert (list(positive_classes(2)), list(positive_classes(3))) == ([1], [0, 1, 2])
    assert against_rest(np.array([0, 1, 2]), 1).tolist() == [-1, 1, -1]
    choice = Choice(np.array([1, -1]), np.array([False, True]))
    scores, selected = combine(
        [choice], class_scores([np.array([2, 3])]), class_scores([np.array([5, -7])])
    )
    assert (scores.tolist(), selected.tolist()) == ([[-2, 2], [7, -7]], [False, True])


def test_three_classes_in_every_method():
    X, y = (part[::3] for part in load_iris(return_X_y=True))
    given = np.arange(50) % 8 == 0
    results = transduce_each(X[given], y[given], X[~given], list(METHODS), Settings(C=1))
    for name, result in results.items():
        assert np.mean(result.labels == y[~given]) > 0.6, name
        if result.s3vm_labels is not None:
            expected = np.where(result.selected, result.s3vm_labels, result.svm_labels)
            assert_array_equal(result.labels, expected)
    us = results["s3vm-us"]
    assert list(us.details.choices) == [0, 1, 2]
    assert not np.any(us.selected & (us.svm_labels == us.s3vm_labels))


def test_a_row_moves_only_if_both_of_its_classes_agree():
    chosen = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [0, 1, 1, 1]], dtype=bool)
    scores, selected = combine(
        [Choice(None, row) for row in chosen], np.eye(3)[[0, 0, 0, 2]], np.eye(3)[[1, 1, 1, 2]]
    )
    assert (scores.argmax(axis=1).tolist(), selected.tolist()) == (
        [1, 0, 0, 2],
        [True, False, False, True],
    )
    assert class_scores([np.array([0.0, -0.5, 0.5])]).argmax(axis=1).tolist() == [1, 0, 1]
