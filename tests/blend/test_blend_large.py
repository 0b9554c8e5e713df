"""Blend past the size up to which it is exact."""

import tracemalloc

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.datasets import make_classification, make_moons
from sklearn.metrics.pairwise import rbf_kernel

from s3vm_ref import induce, transduce
from s3vm_ref.blend import sizes
from s3vm_ref.blend.sizes import EXACT_ROWS
from s3vm_ref.pipeline import METHODS
from s3vm_ref.pipeline.transduction import size_of

pytestmark = pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")
X, TRUTH = make_moons(EXACT_ROWS + 600, noise=0.08, random_state=1)


def blend(X, y=TRUTH[:8], **options):
    return transduce(X[: len(y)], y, X[len(y) :], "blend", **options)


def assert_follows_the_moons(result):
    assert np.mean(result.s3vm_labels == TRUTH[8:]) > 0.98
    # The guard leaves the SVM the rows of which it is surest.
    assert np.sum(result.labels != TRUTH[8:]) < np.sum(result.svm_labels != TRUTH[8:]) / 2


@pytest.mark.parametrize(
    "rows", [X, csr_matrix(X), X * 1e-200, (X + 1e6) * 1e30], ids=["dense", "sparse", "tiny", "far"]
)
def test_the_graph_follows_two_moons_in_any_form(rows):
    assert_follows_the_moons(blend(rows))


def test_it_follows_them_with_a_kernel_of_the_callers_own():
    assert_follows_the_moons(blend(X, kernel=lambda A, B: rbf_kernel(A, B, gamma=0.5)))


def test_rows_past_the_graphs_size_get_their_own_labels_and_progress_rises(monkeypatch):
    monkeypatch.setattr(sizes, "MOST_NODES", EXACT_ROWS + 100)
    reports = []
    assert_follows_the_moons(blend(X, progress=reports.append))
    assert np.all(np.diff(reports) > -1e-12)
    assert np.diff([0, *reports]).max() < 0.3


def test_a_seed_fixes_the_result_and_another_moves_it_little():
    first, again, other = (blend(X, seed=seed) for seed in (0, 0, 1))
    assert np.array_equal(first.scores, again.scores)
    assert not np.array_equal(first.scores, other.scores)
    assert np.mean(first.s3vm_labels == other.s3vm_labels) > 0.99


@pytest.mark.parametrize("small", [0, 5, 300])
@pytest.mark.parametrize("blur", [0, 0.05])
def test_two_separate_groups_with_a_label_each_come_out_right(small, blur):
    truth = np.array([0, 1] + [1] * small + [0] * (EXACT_ROWS + 500))
    rows = truth[:, None] + blur * np.random.default_rng(0).uniform(-1, 1, size=(len(truth), 3))
    assert np.array_equal(blend(rows, truth[:2]).labels, truth[2:])


def test_equal_rows_are_no_evidence():
    result = blend(np.full((EXACT_ROWS + 100, 2), 0.1), [0, 1, 1])
    assert np.array_equal(result.labels, result.svm_labels)


def test_the_model_keeps_the_gain_on_new_rows():
    new, truth = make_moons(500, noise=0.08, random_state=2)
    found = induce(X[:8], TRUTH[:8], X[8:], "blend")
    svm, ours = (np.mean(a == TRUTH[8:]) for a in (found.transduction.svm_labels, found.labels))
    assert np.mean(found.model.predict(new).labels == truth) > svm + 0.8 * (ours - svm) > svm


@pytest.mark.parametrize(("m", "l", "c"), [(1000, 10, 2), (500, 400, 3), (12_000, 40, 10)])
def test_the_declared_memory_is_about_what_is_used(m, l, c):
    rows = np.random.default_rng(0).normal(size=(m, 10))
    tracemalloc.start()
    blend(rows, np.arange(l) % c)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0.5 < peak / METHODS["blend"].memory(size_of(rows, l, c)) < 1.1


@pytest.mark.parametrize(
    ("deviations", "kept", "dropped"),
    [([0.01] * 30, "gaussian", "whitened"), ([100, 100], "whitened", "gaussian")],
)
def test_a_large_table_believes_the_kernel_that_shows_its_classes(deviations, kept, dropped):
    rng, y = np.random.default_rng(0), np.arange(EXACT_ROWS + 100) % 2
    signal, noise = y + rng.normal(0, 0.1, len(y)), rng.normal(size=(len(y), len(deviations)))
    result = blend(np.column_stack([signal, noise * deviations]), y[:30])
    weights = result.details.weights
    assert weights[dropped] + weights[f"{dropped}+graph"] < 0.01 * weights[kept]
    assert np.mean(result.labels == y[30:]) > 0.99


@pytest.mark.parametrize("m", [300, EXACT_ROWS, 2 * EXACT_ROWS])
@pytest.mark.parametrize("classes", [2, 5])
def test_one_more_row_changes_few_labels_at_any_size(m, classes):
    rows, y = make_classification(m + 1, 12, n_informative=8, n_classes=classes, random_state=0)
    before, after = blend(rows[:m], y[:30]), blend(rows, y[:30])
    assert before.selected.any()
    assert np.mean(before.labels != after.labels[:-1]) <= 0.03


def test_equal_rows_get_equal_scores():
    scores = blend(np.vstack([X, X[8:]])).scores
    assert np.allclose(*np.split(scores, 2), atol=1e-5)
