"""Blend gives the labels of its plain form, on tables where it does overrule the SVM."""

from contextlib import contextmanager, nullcontext

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs

from s3vm_ref import transduce
from s3vm_ref.base.progress import Meter
from s3vm_ref.blend import graph_kernel, laplacian, sizes
from s3vm_ref.blend.guard import by_evidence
from s3vm_ref.pipeline.geometry import Geometry
from s3vm_ref.pipeline.methods.blend import kernels_and_minimax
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


@contextmanager
def approximating(**lowered):
    """The path of a large table, on a small one."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"EXACT_ROWS": 12, **lowered}.items():
            patch.setattr(sizes, name, value)
        patch.setattr(laplacian, "GROUP_SIZE", 8)
        patch.setattr(graph_kernel, "COLUMNS_AT_ONCE", 3)
        yield


def all_columns(X, y):
    kernels = kernels_and_minimax(Geometry(X, Settings(), Meter(None)), y)[0]
    labeled = dict(kernels.among_labeled())
    ((_, unlabeled),) = kernels.to_labeled(dict.fromkeys(labeled, np.eye(len(y))), 1)
    return np.array([np.vstack([labeled[name], unlabeled[name]]) for name in labeled])


@given(st.integers(0, 10**6), st.booleans())
def test_the_kernels_are_the_textbooks_on_both_paths(seed, is_large):
    X, y = groups(seed)
    X = np.vstack([X, X[:3], X[-2:]])  # with equal rows, labeled and not
    # With every row a landmark and a candidate, only the solver's tolerance is left.
    with approximating(SOLVE_TOLERANCE=1e-5) if is_large else nullcontext():
        found = all_columns(X, y)
    expected = np.array(textbook.six_kernels(X, len(y)))[:, :, : len(y)]
    errors = np.linalg.norm(found - expected, axis=(1, 2)) / np.linalg.norm(expected, axis=(1, 2))
    assert errors.max() < (2e-3 if is_large else 1e-7)


@pytest.mark.parametrize(
    "lowered", [{}, {"FEWEST_LANDMARKS": 150}, {"CANDIDATES": 100}, {"MOST_NODES": 200}], ids=str
)
def test_each_approximation_leaves_nearly_the_textbooks_labels(lowered):
    changed = differing = 0
    for seed in range(6):
        X, truth = make_blobs(250, centers=3, cluster_std=2.5, random_state=seed)
        with approximating(**lowered):
            result, plain = both_forms(X @ [[1, 2], [0, 1]], truth[:15])
        changed += np.sum(plain != result.svm_labels)
        differing += np.sum(plain != result.labels)
    assert differing < min(changed / 2, 0.03 * 6 * 235)


def test_they_agree_on_rows_that_each_step_of_the_guard_decides():
    changed = too_slight = far = kept_rare = 0
    for seed in range(400):
        X, y = groups(seed)
        result, plain = both_forms(X, y)
        assert np.array_equal(result.labels, plain)
        found, disputed = result.details, result.s3vm_labels != result.svm_labels
        changed += np.sum(plain != result.svm_labels)
        too_slight += np.sum(disputed & (found.lead < found.needed))
        barred, counts = found.barred & (found.lead > found.needed), np.bincount(y)
        is_rare = counts[result.svm_labels] < counts.mean() / 2
        far += np.sum(barred & ~is_rare)
        kept_rare += np.sum(barred & is_rare)
    assert min(changed, too_slight, far, kept_rare) >= 10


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
        kernels, minimax = kernels_and_minimax(Geometry(X, Settings(), Meter(None)), y)
        fast = by_evidence(f_svm, y, kernels, minimax).scores.argmax(axis=1)
        assert np.array_equal(fast, textbook.blend(X, y, f_svm))
        assert np.allclose(
            [K for _, K in kernels.among_labeled()],
            np.array(textbook.six_kernels(X, len(y)))[:, : len(y), : len(y)],
        )


@pytest.mark.parametrize(
    ("different_rows", "columns", "count"), [(1, 3, 3), (2, 3, 6), (5, 1000, 6), (5, 1001, 4)]
)
def test_equal_rows_have_no_graph_and_very_wide_ones_are_not_whitened(
    different_rows, columns, count
):
    X = np.random.default_rng(0).normal(size=(different_rows, columns)).repeat(3, axis=0)
    kernels = kernels_and_minimax(Geometry(X, Settings(), Meter(None)), np.array([0, 1]))[0]
    assert len(list(kernels.among_labeled())) == count
