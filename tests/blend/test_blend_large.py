"""Blend past the size up to which it is exact."""

import tracemalloc

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.datasets import make_moons
from sklearn.metrics.pairwise import rbf_kernel

from s3vm_ref import induce, transduce
from s3vm_ref.blend.space import SMALL
from s3vm_ref.blend.views import views_of
from s3vm_ref.pipeline import METHODS, size_of
from s3vm_ref.pipeline.methods import blend as method

pytestmark = pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")
X, TRUTH = make_moons(SMALL + 600, noise=0.08, random_state=1)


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
    monkeypatch.setattr(method, "MOST_GRAPH_ROWS", SMALL + 100)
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
    truth = np.array([0, 1] + [1] * small + [0] * (SMALL + 500))
    rows = truth[:, None] + blur * np.random.default_rng(0).uniform(-1, 1, size=(len(truth), 3))
    assert np.array_equal(blend(rows, truth[:2]).labels, truth[2:])


def test_equal_rows_are_no_evidence():
    result = blend(np.full((SMALL + 100, 2), 0.1), [0, 1, 1])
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
def test_a_large_table_keeps_the_view_that_shows_its_classes(deviations, kept, dropped):
    rng, y = np.random.default_rng(0), np.arange(SMALL + 100) % 2
    signal, noise = y + rng.normal(0, 0.1, len(y)), rng.normal(size=(len(y), len(deviations)))
    result = blend(np.column_stack([signal, noise * deviations]), y[:30])
    assert kept in result.details.weights
    assert dropped not in result.details.weights
    assert np.mean(result.labels == y[30:]) > 0.99


def test_the_principal_view_finds_classes_between_loud_and_faint_noise(monkeypatch):
    rng, y = np.random.default_rng(0), np.arange(SMALL + 100) % 2
    loud, faint = rng.normal(0, 2, (len(y), 6)), rng.normal(0, 0.01, (len(y), 200))
    rows = np.column_stack([y + rng.normal(0, 0.05, len(y)), loud, faint])
    with_it = blend(rows, y[:30])
    monkeypatch.setattr(method, "views_of", lambda *arguments: views_of(*arguments)[:-1])
    without_it = blend(rows, y[:30])
    assert np.sum(with_it.labels != y[30:]) < np.sum(without_it.labels != y[30:]) / 2
