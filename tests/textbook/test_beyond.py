"""Consensus and S4VM give the answers of their plain forms."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from s3vm_ref import selection, transduce
from s3vm_ref.kernels import distances, linear_kernel
from s3vm_ref.structure import single_linkage
from s3vm_ref.svm import find_separators, solve_qp, train_svm
from s3vm_ref.svm.separators import MAX_ROUNDS, Search
from s3vm_ref.testing.strategies import problems, shares, signs
from s3vm_ref.textbook.beyond import consensus, s4vm

from ..helpers import column, gaussian, real_rows


@pytest.mark.parametrize(("positives", "negatives"), [(1, 1), (1, 9), (60, 40)])
def test_the_five_ratios(positives, negatives):
    y = np.repeat([1, -1], [positives, negatives])
    expected = [np.mean(y > 0), *selection.plausible_ratios(y)]
    assert_allclose(consensus.five_ratios(y), expected, atol=2e-5)


def test_the_rule_of_consensus_in_each_kind_of_case():
    seen = set()

    @settings(max_examples=150)
    @given(problems(), st.data())
    def holds(problem, data):
        m, y, D = len(problem.X), problem.y, distances(problem.X)
        y_svm, epsilon = data.draw(signs(problem.u)), data.draw(shares(m))
        # Some candidates are right about every label and contradict the SVM on every other row.
        flips = data.draw(st.lists(signs(m), min_size=1, max_size=2))
        flips += [[1] * m] * data.draw(st.integers(0, 4))
        candidates, tree = np.append(y, -y_svm) * np.array(flips), single_linkage(D)
        fast = selection.consensus(y_svm, candidates, y, tree, epsilon)
        assert_array_equal(fast.labels, consensus.consensus(y_svm, candidates, y, D, epsilon))
        assert_array_equal(fast.selected, fast.labels != y_svm)
        renamed = selection.consensus(-y_svm, -candidates, -y, tree, epsilon)
        assert_array_equal(renamed.labels, -fast.labels)
        seen.add((fast.credible, fast.selected.any()))

    holds()
    assert len(seen) == 4


def test_consensus_from_rows_to_labels():
    X, y, _ = real_rows("wdbc", u=40, split=2)
    fast = transduce(X[:10], y, X[10:], "consensus")
    candidates = consensus.five_tsvms(gaussian(X), y, 10)
    assert_array_equal(
        np.sum(candidates[:, 10:] != fast.svm_labels, 0), fast.details.choices[1].against
    )
    plain = consensus.consensus(fast.svm_labels, candidates, y, distances(X), 0.1)
    assert_array_equal(fast.labels, plain)
    assert np.any(plain != fast.svm_labels)


@pytest.mark.parametrize(("name", "seed"), [("heart-statlog", 0), ("wdbc", 1)])
def test_s4vms_descents_end_at_the_same_labelings_in_the_same_order(name, seed):
    X, y, _ = real_rows(name, u=30, split=seed)
    K = gaussian(X) ** 8  # A narrow kernel has many local optima.
    y_svm = train_svm(K, y, 10).labels
    # With a group for each start, it does not matter that the two k-means start differently.
    fast = find_separators(K, y, y_svm, starts=10, count=11, seed=seed, solver=solve_qp)
    assert_array_equal(fast.labelings, s4vm.find_candidates(K, y, y_svm, 10, 11, seed))
    assert len(fast.labelings) > 2
    objective, _ = s4vm.descend(K, y, fast.labelings[0], np.random.default_rng(seed))
    assert objective == pytest.approx(fast.objectives[0])
    assert_array_equal(s4vm.find_candidates(K, y, y_svm, 10, 1, seed), fast.labelings[:1])


@pytest.mark.parametrize(("low", "positives"), [(4, 22), (36, 18), (19, 21)])
def test_s4vms_descents_follow_a_gap_as_far_as_the_slack_allows(low, positives):
    K = linear_kernel(column(0, 10, *np.linspace(1, 2, low), *np.linspace(8, 9, 40 - low)))
    y, y_svm = np.array([-1, 1]), np.ones(40, dtype=int)
    expected = [[-1] * (40 - positives) + [1] * positives]
    assert s4vm.find_candidates(K, y, y_svm, 0, 1, 0).tolist() == expected
    assert find_separators(K, y, y_svm, starts=1, count=1).labelings.tolist() == expected


def test_the_rule_of_s4vm(capfd):
    rng, seen = np.random.default_rng(0), []
    for _ in range(150):
        y_svm = rng.choice([-1, 1], rng.integers(1, 16))
        contradicts = rng.random((rng.integers(1, 11), len(y_svm))) < rng.uniform(0.7, 0.85)
        candidates, worth = np.where(contradicts, -y_svm, y_svm), np.where(contradicts, 1.0, -3)
        fast, plain = selection.s4vm(y_svm, candidates), s4vm.safest_degrees(worth)
        degree = (1 - y_svm * fast.relaxed) / 2
        assert min(worth @ degree) == pytest.approx(min(worth @ plain), abs=1e-6)
        # The program can have several optima, and they can round to different labels.
        if np.allclose(degree, plain, atol=1e-4):
            assert_array_equal(fast.labels, s4vm.s4vm(y_svm, candidates))
            seen.append(fast.selected.any())
    assert len(seen) > 100
    assert set(seen) == {True, False}
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("sizes", "worst_gain", "changed"),
    [
        ([1, 1, 1, 1, 1], 1, 5),
        ([1, 1, 1, 1, 2], 0, 4),  # The last group is changed by half, which rounds to not at all.
        ([2, 2, 2, 2, 3], -1, 0),  # Its two thirds round up, and then 3 losses outweigh 8 gains.
    ],
)
def test_s4vm_tests_its_answer_after_rounding(sizes, worst_gain, changed):
    """Each candidate sides with the SVM on one group of rows, and contradicts it on the others."""
    candidates = np.repeat(2 * np.eye(5, dtype=int) - 1, sizes, axis=1)
    y_svm = np.ones(sum(sizes), dtype=int)
    fast = selection.s4vm(y_svm, candidates)
    assert (fast.worst_gain, fast.selected.sum()) == (worst_gain, changed)
    assert_array_equal(s4vm.s4vm(y_svm, candidates), fast.labels)


def test_both_forms_of_s4vm_have_the_published_settings():
    plain = s4vm.C_LABELED, s4vm.C_UNLABELED, s4vm.MAX_ROUNDS
    assert plain == (Search.C, Search.C_unlabeled, MAX_ROUNDS) == (100, 0.1, 200)
