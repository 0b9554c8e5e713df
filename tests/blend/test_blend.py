"""Blend's stated invariants, and the shapes of data that it is there for."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_matrix
from sklearn.datasets import make_moons

from s3vm_ref import transduce

pytestmark = pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")
seeds = st.integers(0, 2**32 - 1)


def blend(X, y, **options):
    return transduce(X[: len(y)], y, X[len(y) :], "blend", **options)


@st.composite
def tables(draw):
    """Rows on a coarse grid, so that ties and copies abound, or rows in general position."""
    rng, c = np.random.default_rng(draw(seeds)), draw(st.integers(2, 4))
    y = np.append(np.arange(c), rng.integers(c, size=draw(st.integers(0, 8))))
    size = len(y) + draw(st.integers(0, 60)), draw(st.integers(1, 5))
    return rng.integers(3, size=size) / 10 if draw(st.booleans()) else rng.normal(size=size), y


def assert_same(result, other, rows=slice(None), classes=slice(None)):
    assert np.allclose(other.details.F[:, classes], result.details.F[rows], atol=1e-6)
    # The SVM breaks its own ties by rounding, and so does the best of two equal classes.
    decided = (result.svm_labels[rows] == other.svm_labels) & (
        result.s3vm_labels[rows] == other.s3vm_labels
    )
    assert np.array_equal(result.labels[rows][decided], other.labels[decided])


@given(tables(), seeds)
def test_the_order_of_the_rows_does_not_matter(table, seed):
    (X, y), rng = table, np.random.default_rng(seed)
    L, U = rng.permutation(len(y)), rng.permutation(len(X) - len(y))
    assert_same(blend(X, y), blend(X[np.append(L, len(y) + U)], y[L]), rows=U)


@given(tables(), seeds)
def test_the_names_of_the_classes_do_not_matter(table, seed):
    X, y = table
    names = np.random.default_rng(seed).permutation(y.max() + 1)
    result, renamed = blend(X, y), blend(X, names[y])
    assert np.allclose(renamed.details.F[:, names], result.details.F, atol=1e-6)
    decided = (names[result.svm_labels] == renamed.svm_labels) & (
        names[result.s3vm_labels] == renamed.s3vm_labels
    )
    assert np.array_equal(names[result.labels][decided], renamed.labels[decided])


@pytest.mark.parametrize("seed", range(10))
def test_a_tie_of_the_svm_goes_to_the_evidence_in_any_order(seed):
    L, U = np.eye(4)[:2], np.random.default_rng(seed).integers(2, size=(50, 4))
    result = transduce(L, [0, 1], U, "blend")
    tied, clear = U[:, 0] == U[:, 1], np.ptp(result.details.F, axis=1) > 1e-6
    assert np.any(tied & clear)
    for other in (transduce(L[::-1], [1, 0], U, "blend"), transduce(L, [0, -1], U, "blend")):
        assert np.array_equal(abs(other.labels[clear]), result.labels[clear])


@given(tables(), st.sampled_from([1e-30, 1, 1e30]), st.sampled_from([0, 1e4]))
def test_units_origin_and_sparsity_do_not_matter(table, scale, offset):
    X, y = table
    result = blend(X, y)
    assert_same(result, blend((X + offset) * scale, y))
    assert_same(result, blend(csr_matrix(X), y))


@given(tables())
def test_a_label_changes_only_to_the_proposal_and_only_with_the_lead_it_needs(table):
    result = blend(*table)
    found = result.details
    assert np.array_equal(result.selected, (found.lead > found.needed) & ~found.barred)
    expected = np.where(result.selected, result.s3vm_labels, result.svm_labels)
    assert np.array_equal(result.labels, expected)


@given(
    st.integers(0, 80),
    st.integers(0, 80),
    st.integers(1, 20),
    st.sampled_from([0, 0.01, 0.1]),
    st.sampled_from([1e-9, 1, 1e9]),
    seeds,
)
def test_two_separate_groups_with_a_label_each_come_out_right(a, b, d, blur, scale, seed):
    rng, truth = np.random.default_rng(seed), np.array([0, 1] + [0] * a + [1] * b)
    X = blur / d**0.5 * rng.uniform(-1, 1, size=(len(truth), d))
    X[:, 0] += truth
    assert np.array_equal(blend((X + 1000) * scale, truth[:2]).labels, truth[2:])


@pytest.mark.parametrize("y", [[0, 1], [0, 1, 1], [0, 0, 0, 1], [0, 1, 2], [2, 1, 0, 1]])
@pytest.mark.parametrize("u", [0, 1, 30])
def test_equal_rows_are_no_evidence(y, u):
    result = blend(np.full((len(y) + u, 2), 0.1), y)
    assert np.array_equal(result.labels, result.svm_labels)


def test_the_graph_follows_two_moons():
    errors = []
    for seed in range(8):
        X, y = make_moons(400, noise=0.06, random_state=seed)
        result = blend(X, y[:10])
        errors.append([np.sum(found != y[10:]) for found in (result.labels, result.svm_labels)])
    ours, svms = np.sum(errors, axis=0)
    assert ours < svms / 2


def test_whitening_finds_a_thin_direction_that_holds_the_classes():
    rng, y = np.random.default_rng(0), np.arange(300) % 2
    X = rng.normal(size=(300, 1)) + np.outer(y, [0.3, -0.3, 0, 0]) + rng.normal(0, 0.1, (300, 4))
    X = np.column_stack([X, 100 * rng.normal(size=300)])
    result = blend(X, y[:20])
    assert np.mean(result.svm_labels == y[20:]) < 0.6
    assert np.mean(result.labels == y[20:]) > 0.9
