"""Blend gives the labels of its plain form, on tables where it does overrule the SVM."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from s3vm_ref import transduce
from s3vm_ref.base.progress import Meter
from s3vm_ref.blend.guard import by_evidence
from s3vm_ref.pipeline.geometry import Geometry
from s3vm_ref.pipeline.methods.blend import shapes_and_gaps
from s3vm_ref.pipeline.settings import Settings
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
        found, disputed = result.details, result.s3vm_labels != result.svm_labels
        changed += np.sum(plain != result.svm_labels)
        too_slight += np.sum(disputed & (found.lead < found.needed))
        barred, counts = found.barred & (found.lead > found.needed), np.bincount(y)
        is_rare = counts[result.svm_labels] < counts.mean() / 2
        across_gap += np.sum(barred & ~is_rare)
        kept_rare += np.sum(barred & is_rare)
    assert min(changed, too_slight, across_gap, kept_rare) >= 10


@pytest.mark.parametrize("m", [9, 11, 40])  # Two of these have no row beyond the ten neighbours.
@pytest.mark.parametrize("counts", [(3, 1), (6, 1), (4, 3, 1)])  # The last class is rare or nearly.
def test_they_agree_on_any_svm_scores_where_the_labels_understate_a_class(m, counts):
    """A real SVM seldom names a class with one label. Random scores often do."""
    c = len(counts)
    y = np.repeat(np.arange(c), counts)
    for seed in range(15):
        rng = np.random.default_rng(seed)
        truth = np.append(y, np.where(rng.random(m - len(y)) < 0.9, c - 1, 0))
        X = rng.normal(size=(m, 2)) + 2 * truth[:, None]
        f_svm = rng.normal(scale=0.1, size=(m - len(y), c))
        shapes, gaps = shapes_and_gaps(Geometry(X, Settings(), Meter(None)), y)
        fast = by_evidence(f_svm, y, shapes, gaps).scores.argmax(axis=1)
        assert np.array_equal(fast, textbook.blend(X, y, f_svm))
        assert np.allclose(
            [K for _, K in shapes.among_labeled()],
            np.array(textbook.six_kernels(X, len(y)))[:, : len(y), : len(y)],
        )
