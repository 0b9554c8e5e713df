"""Each statement of docs/guarantees.md. That page runs the cases that show them tight."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from s3vm_ref.kernels import distances
from s3vm_ref.selection import s3vm_c, s3vm_p, s3vm_us
from s3vm_ref.structure import Dendrogram, propagate, single_linkage
from s3vm_ref.testing.strategies import graphs, predictions, problems, signs

HUNDREDTHS = st.integers(0, 100).map(lambda n: Fraction(n, 100))
SMALL_EPSILONS = st.integers(0, 40).map(lambda n: Fraction(n, 100))  # Larger ones leave B empty.


@st.composite
def disputes(draw):
    problem = draw(problems(min_unlabeled=3))
    return problem, *draw(predictions(problem.u))


def gain(labels, y_svm, truth):
    return np.sum(labels == truth) - np.sum(y_svm == truth)


def by_tree(dispute, epsilon):
    problem, y_svm, y_s3vm = dispute
    return s3vm_us(y_svm, y_s3vm, problem.y, single_linkage(distances(problem.X)), float(epsilon))


def truth_that_follows_the_tree_in_B(choice, data):
    assume(choice.B.any() and np.all(choice.t[choice.B] != 0))
    return np.where(choice.B, np.sign(choice.t), data.draw(signs(len(choice.t))))


@settings(max_examples=100)
@given(disputes(), st.data())
def test_1_s3vm_c_keeps_each_majority_and_gains_where_clusters_follow_it(dispute, data):
    problem, y_svm, y_s3vm = dispute
    m, l, truth = len(problem.X), problem.l, data.draw(signs(problem.u))
    clusters = np.array(data.draw(st.lists(st.integers(0, 2), min_size=m, max_size=m)))
    labels = s3vm_c(y_svm, y_s3vm, problem.y, clusters).labels
    for cluster in set(clusters):
        inside, given_sum = clusters[l:] == cluster, problem.y[clusters[:l] == cluster].sum()
        before, after = (given_sum + found[inside].sum() for found in (y_svm, labels))
        assert np.sign(after) == np.sign(before)
        changed, rise = inside & (labels != y_svm), abs(after) - abs(before)
        assert rise >= 2 if changed.any() else rise == 0
        in_minority = np.sum(truth[changed] != np.sign(before))
        assert gain(labels[inside], y_svm[inside], truth[inside]) >= rise / 2 - 2 * in_minority


@settings(max_examples=100)
@given(disputes(), HUNDREDTHS, st.data())
def test_2_s3vm_p_changes_few_labels_and_none_against_propagation(dispute, eta, data):
    problem, y_svm, y_s3vm = dispute
    spread = propagate(data.draw(graphs(problem.X)), problem.y)
    labels = s3vm_p(y_svm, y_s3vm, spread, float(eta)).labels
    changed, lean = labels != y_svm, spread.F[:, 1] - spread.F[:, 0]
    assert changed.sum() <= math.floor(eta * problem.u)
    assert np.all((labels * lean)[changed] >= 0)


@settings(max_examples=100)
@given(disputes(), SMALL_EPSILONS, HUNDREDTHS)
def test_3_s3vm_us_changes_only_B_which_shrinks_as_epsilon_grows(dispute, epsilon, more):
    (problem, y_svm, _), choice = dispute, by_tree(dispute, epsilon)
    changed, m = choice.labels != y_svm, len(problem.X)
    assert not changed.any() or np.array_equal(changed, choice.B)
    assert np.all(by_tree(dispute, epsilon + more).B <= choice.B)
    assert abs(choice.t).max() <= m - 2


@settings(max_examples=200)
@given(disputes(), SMALL_EPSILONS, st.data())
def test_4_under_the_cluster_assumption_s3vm_us_loses_less_than_its_bound(dispute, epsilon, data):
    (_, y_svm, y_s3vm), choice = dispute, by_tree(dispute, epsilon)
    truth, size = truth_that_follows_the_tree_in_B(choice, data), int(choice.B.sum())
    W = int(np.sum((y_s3vm == truth)[choice.B]))
    if choice.selected.any():
        assert epsilon * (size - W) < W
    assert -int(gain(choice.labels, y_svm, truth)) < size * (1 - epsilon) / (1 + epsilon)


@pytest.mark.parametrize("epsilon", [Fraction(1, 10), Fraction(1, 4), Fraction(1, 2)])
@pytest.mark.parametrize("W", [1, 2, 3])
def test_4_is_tight_on_a_long_chain(epsilon, W):
    m, most = 10_000, math.ceil(W / epsilon) - 1  # the largest L with W > epsilon L
    # The unlabeled rows join the positive row 0 one at a time. The negative row 1 joins last.
    children = np.c_[[0, *range(m, 2 * m - 2)], [*range(2, m), 1]]
    tree = Dendrogram(children, heights=np.arange(1.0, m))
    t, y_svm = m - 1 - np.arange(1, m - 1), np.ones(m - 2, int)
    y_svm[:W] = -1

    def s3vm_wins(L):
        y_s3vm = np.ones(m - 2, int)
        y_s3vm[np.flatnonzero(t >= epsilon * m)[-L:]] = -1
        choice = s3vm_us(y_svm, y_s3vm, [1, -1], tree, float(epsilon))
        assert choice.B.sum() == W + L
        return choice.selected.any()

    assert s3vm_wins(most)
    assert not s3vm_wins(most + 1)


@settings(max_examples=100)
@given(disputes(), SMALL_EPSILONS, st.data())
def test_5_a_vote_for_each_row_beats_both_machines_under_the_assumption(dispute, epsilon, data):
    (_, y_svm, y_s3vm), choice = dispute, by_tree(dispute, epsilon)
    truth = truth_that_follows_the_tree_in_B(choice, data)
    labels = np.where(choice.B & (y_s3vm * choice.t > 0), y_s3vm, y_svm)
    assert gain(labels, y_svm, truth) == np.sum((y_s3vm == truth)[choice.B])
    assert gain(labels, y_svm, truth) >= gain(choice.labels, y_svm, truth)
