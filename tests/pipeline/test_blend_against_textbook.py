"""Blend gives the labels of its plain form, on tables where it does overrule the SVM."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from s3vm_ref import transduce
from s3vm_ref.textbook.beyond import blend as textbook

pytestmark = pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")


def groups(seed):
    """Stretched groups of unequal sizes, without ties, and labels that hold every class."""
    rng = np.random.default_rng(seed)
    c, d, m = rng.integers(2, 5), rng.integers(1, 5), rng.integers(20, 90)
    truth = np.append(np.arange(c), rng.choice(c, m - c, p=rng.dirichlet(np.ones(c))))
    X = rng.choice([1, 4]) * rng.normal(size=(c, d))[truth] + rng.normal(size=(m, d))
    return X @ rng.normal(size=(d, d)), truth[: c + rng.integers(8)]


def both_forms(X, y):
    L, U = X[: len(y)], X[len(y) :]
    return transduce(L, y, U, "blend"), textbook.blend(X, y, transduce(L, y, U, "svm").scores)


@given(st.integers(0, 10**6))
def test_the_labels_are_the_textbooks(seed):
    result, plain = both_forms(*groups(seed))
    assert np.array_equal(result.labels, plain)


def test_they_agree_on_rows_that_each_step_of_the_guard_decides():
    changed = too_slight = across_gap = kept_rare = 0
    for seed in range(150):
        X, y = groups(seed)
        result, plain = both_forms(X, y)
        assert np.array_equal(result.labels, plain)
        found, disputed = result.weighing, result.s3vm_labels != result.svm_labels
        changed += np.sum(plain != result.svm_labels)
        too_slight += np.sum(disputed & (found.lead < found.needed))
        barred, counts = found.barred & (found.lead > found.needed), np.bincount(y)
        is_rare = counts[result.svm_labels] < counts.mean() / 2
        across_gap += np.sum(barred & ~is_rare)
        kept_rare += np.sum(barred & is_rare)
    assert min(changed, too_slight, across_gap, kept_rare) >= 10
