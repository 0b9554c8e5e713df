"""An answer is right, or comes with a warning that names the cause."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer

from s3vm_ref import DoubtWarning, transduce
from s3vm_ref.pipeline import METHODS
from s3vm_ref.scaling import scale_columns

from ..helpers import column, real_rows

L, CLASSES = column(0, 10), ["a", "b"]


def labels_and_warnings(*arguments, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        labels = transduce(*arguments, **options).labels.tolist()
    assert all(w.category is DoubtWarning and w.filename == __file__ for w in caught)
    return labels, " ".join(str(w.message) for w in caught)


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=30)
@given(
    sizes=st.tuples(*[st.sampled_from([0, 1, 2, 3, 5, 12])] * 2),
    scale=st.sampled_from([1, 1e-300, 1e-170, 1e-6, 1e6, 1e120]),
    offset=st.sampled_from([0, -1e3, 1e12]),
    width=st.sampled_from([None, None, None, 1e-3, 1e3, 1e10]),
    state=st.sampled_from(["warn", "raise", "ignore"]),
    dimensions=st.integers(1, 3),
)
def test_two_separate_groups(method, sizes, scale, offset, width, state, dimensions):
    groups = np.r_[0, 1, np.repeat([0, 1], sizes)]
    noise = np.random.default_rng(sizes).uniform(-1, 1, (len(groups), dimensions))
    X = (10 * groups[:, None] + noise + offset) * scale
    with np.errstate(all=state):
        labels, said = labels_and_warnings(
            X[:2], [0, 1], X[2:], method, width=width and width * scale
        )
    right = labels == groups[2:].tolist()
    if not right:
        # Only the width or the balance of the classes can be at fault, and the right one is named.
        kernel_is_blamed = "kernel" in said
        assert kernel_is_blamed or "class shares" in said or "class mass" in said
        assert width is not None or not kernel_is_blamed
    if width is None:  # Warnings are no way out where nothing stands in the way.
        assert right != bool(said) or min(sizes) == 0
        assert right or (sizes[0] != sizes[1] and method != "svm")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [1e-170, 1e-310])
def test_tiny_rows_are_told_apart(method, scale):
    found = labels_and_warnings(L * scale, CLASSES, column(1, 9) * scale, method)
    assert found == (CLASSES, "")


@pytest.mark.parametrize(
    ("scale", "options"), [(1, {"width": 1e10}), (1e-170, {"kernel": "linear"}), (1, {"C": 1e-20})]
)
def test_a_flat_kernel_is_named(scale, options):
    said = labels_and_warnings(L * scale, CLASSES, column(1, 9) * scale, **options)[1]
    assert "the kernel can hardly tell the rows apart" in said


@pytest.mark.parametrize("x", [0, 10])
def test_s4vm_relaxes_a_balance_that_cannot_hold(x):
    assert labels_and_warnings(L, CLASSES, column(x), "s4vm") == ([CLASSES[x > 0]], "")


def test_wrong_class_shares_are_named_and_the_true_ones_mend_it():
    U = column(1, *np.linspace(8, 11, 9))
    labels, said = labels_and_warnings(L, CLASSES, U, "tsvm")
    assert labels.count("a") > 1
    assert "give the true class shares" in said
    mended = labels_and_warnings(L, CLASSES, U, "tsvm", class_shares={"a": 1, "b": 9})
    assert mended == (["a"] + ["b"] * 9, "")


def test_a_starved_class_is_named_and_class_mass_mends_it():
    X, y = load_breast_cancer(return_X_y=True)
    X, given = scale_columns(X, "minmax"), np.r_[np.flatnonzero(y == 0)[:4], np.flatnonzero(y)[:6]]
    problem = X[given], y[given], np.delete(X, given, axis=0), "propagation"
    assert "40% of the rows got 0 of 559" in labels_and_warnings(*problem, width=0.35)[1]
    for remedy in ({}, {"width": 0.35, "class_mass": True}):
        labels, said = labels_and_warnings(*problem, **remedy)
        assert said == ""
        assert np.mean(labels == np.delete(y, given)) > 0.75


def test_a_weight_that_empties_a_class_is_named():
    X, y, _ = real_rows("wdbc", u=200)
    said = labels_and_warnings(X[:10], y, X[10:], "svm", class_weight={1: 0.001})[1]
    assert "got 0 of 200. class_weight={1: 0.001}" in said
    assert "kernel" not in said


@pytest.mark.parametrize("name", ["wdbc", "house", "breastw", "ionosphere"])
def test_ordinary_data_raise_no_doubt(name):
    X, y, _ = real_rows(name, u=200)
    assert labels_and_warnings(X[:10], y, X[10:])[1] == ""


def test_groups_that_are_apart_in_many_columns_count_as_separate():
    groups = np.r_[0, 1, [0] * 100, [1] * 8]
    X = np.random.default_rng(0).normal(size=(110, 100)) + 2.2 * groups[:, None]
    labels, said = labels_and_warnings(X[:2], [0, 1], X[2:], "tsvm")
    assert labels != groups[2:].tolist()
    assert "give the true class shares" in said


def test_a_small_separate_group_is_not_blamed_on_the_kernel():
    labels, said = labels_and_warnings(L, CLASSES, column(*np.linspace(9, 11, 12)), "svm")
    assert labels == ["b"] * 12
    assert "may be right" in said


def test_a_graph_that_reaches_no_row_is_called_too_narrow():
    said = labels_and_warnings(L, CLASSES, column(1, 9), "propagation", width=1e-3)[1]
    assert "use a wider graph" in said


RARE = column(*np.linspace(0, 1, 9), 0.5), ["common"] * 9 + ["rare"], column(*np.linspace(0, 1, 90))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("options", [{}, {"class_mass": True}])
def test_shares_that_were_given_are_not_asked_for(method, options):
    heard = ""
    for problem, shares in (
        (RARE, {"common": 1, "rare": 1}),
        ((L, CLASSES, column(*np.linspace(9, 11, 12))), {"a": 1, "b": 1}),
    ):
        heard += labels_and_warnings(*problem, method, class_shares=shares, **options)[1]
    assert heard
    assert "give the true class shares" not in heard


def test_an_emptied_rare_class_names_class_weight_unless_it_was_used():
    labels, said = labels_and_warnings(*RARE, "svm")
    assert "rare" not in labels
    assert 'use class_weight="balanced" (--class-weight balanced)' in said
    assert "use blend with class_weight" in labels_and_warnings(*RARE, "propagation", width=9)[1]
    labels, said = labels_and_warnings(*RARE, "svm", class_weight="balanced")
    assert "rare" in labels
    assert "class_weight" not in said
