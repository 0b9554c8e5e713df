"""Each fast form gives the textbook's answer."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from s3vm_ref import kernels as fast_kernels
from s3vm_ref import selection, structure, textbook, transduce
from s3vm_ref.structure.lloyd import lloyd
from s3vm_ref.svm import solve_smo, train_tsvm
from s3vm_ref.testing import strategies as drawn
from s3vm_ref.textbook import kernels, kmeans, linkage, paths, propagation, rules, svm, tsvm

from ..helpers import gaussian, real_rows

seeds = st.integers(0, 10**6)


def jittered(X, seed):
    """Without ties. A local search may break one either way, and end somewhere else."""
    return X + np.random.default_rng(seed).uniform(-0.4, 0.4, X.shape)


@given(drawn.problems(extreme_scales=True), st.sampled_from([0.25, 1, 4]))
def test_distances_delta_and_kernels(problem, factor):
    X, D = problem.X, kernels.distances(problem.X, problem.X)
    assert_allclose(fast_kernels.distances(X), D, rtol=1e-11)
    assert_allclose(fast_kernels.mean_distance(D), kernels.mean_distance(D), rtol=1e-12)
    assert_allclose(fast_kernels.linear_kernel(X), kernels.linear_kernel(X))
    width = factor * (kernels.mean_distance(D) or 1)
    assert_allclose(fast_kernels.gaussian_kernel(D, width), kernels.gaussian_kernel(D, width))


@given(drawn.problems(), drawn.costs(), st.data())
def test_smo(problem, C, data):
    K, y = (
        data.draw(drawn.kernels(problem.X)),
        np.append(problem.y, data.draw(drawn.signs(problem.u))),
    )
    alpha, b = svm.svm(K, y, np.full(len(y), C))
    assert_allclose(solve_smo(K, y, C).scores, svm.score(K, y, alpha, b), atol=1e-3)


@settings(max_examples=25)
@given(drawn.problems(), seeds, st.sampled_from([1.0, 10.0]))
def test_tsvm_at_one_pair_for_each_solve(problem, seed, C):
    K, y = gaussian(jittered(problem.X, seed)), problem.y
    assigned, alpha, b = tsvm.tsvm(K, y, C, *tsvm.balance(y, problem.u, C))
    fast = train_tsvm(K, y, C, max_pairs=1, tolerance=1e-10)
    assert_array_equal(fast.assigned, assigned)
    assert_allclose(fast.solution.scores, svm.score(K, np.append(y, assigned), alpha, b), atol=1e-3)


def test_tsvm_on_real_rows_that_need_switches():
    X, y, _ = real_rows("heart-statlog", u=50)
    fast = train_tsvm(gaussian(X), y, 10, max_pairs=1, tolerance=1e-10)
    assert max(step.switched for step in fast.trace) == 1
    assert_array_equal(fast.assigned, tsvm.tsvm(gaussian(X), y, 10, *tsvm.balance(y, 50, 10))[0])


@given(drawn.problems(), seeds, st.integers(1, 6))
def test_lloyd(problem, seed, k):
    X = jittered(problem.X, seed)
    centres = kmeans.random_centres(jittered(problem.X, seed + 1), k, seed)
    assert_array_equal(lloyd(X, centres, 100).clusters, kmeans.kmeans(X, centres))


@given(drawn.problems(), st.data())
def test_propagation(problem, data):
    W, F_l = data.draw(drawn.graphs(problem.X)), np.c_[problem.y < 0, problem.y > 0] * 1.0
    fast = structure.propagate(W, problem.y)
    assert_allclose(fast.F, propagation.harmonic(W, F_l), atol=1e-9)
    assert_array_equal(
        np.flatnonzero(fast.reached) + problem.l, propagation.reached_rows(W, problem.l)
    )
    W += np.eye(len(W))
    first, *_, third = islice(structure.propagation_steps(W, problem.y), 4)
    assert_allclose(third[problem.l :], propagation.iterate(W, F_l, first[problem.l :], 3))


@given(drawn.problems(extreme_scales=True), st.sampled_from([1, 0.1]))
def test_single_linkage_and_paths(problem, unit):
    D = kernels.distances(unit * problem.X, unit * problem.X)
    merges, tree = linkage.single_linkage(D), structure.single_linkage(D)
    assert_array_equal(tree.heights, np.array(merges)[:, 2])
    assert tree.steps.tolist() == paths.merge_steps(merges)
    fast = structure.path_lengths(tree, problem.y)
    assert_array_equal((fast.p, fast.n), paths.path_lengths(merges, problem.y))


@settings(max_examples=150)
@given(drawn.problems(), seeds, st.data())
def test_the_three_rules(problem, seed, data):
    y, machines = problem.y, data.draw(drawn.predictions(problem.u))
    clusters = structure.kmeans(problem.X, 3, seed=seed, restarts=1).clusters
    assert_array_equal(
        selection.s3vm_c(*machines, y, clusters).labels, rules.s3vm_c(*machines, y, clusters)
    )

    W, eta = gaussian(jittered(problem.X, seed)), data.draw(drawn.shares(problem.u))
    fast = selection.s3vm_p(*machines, structure.propagate(W, y), eta)
    assert_array_equal(fast.labels, rules.s3vm_p(*machines, y, W, eta))

    D, epsilon = kernels.distances(problem.X, problem.X), data.draw(drawn.shares(len(problem.X)))
    fast = selection.s3vm_us(*machines, y, structure.single_linkage(D), epsilon)
    assert_array_equal(fast.labels, rules.s3vm_us(*machines, y, D, epsilon))


def assert_mixes(labels, y_svm, y_s3vm):
    """A rule that returned either machine's labels would fail this."""
    assert np.any(labels != y_svm)
    assert np.any(labels != y_s3vm)


@pytest.mark.parametrize("seed", range(3))
def test_the_three_rules_where_each_overrules_some_rows(seed):
    X, y, truth = real_rows("wdbc", u=100, split=seed)
    # Two machines with errors of their own, the S3VM with fewer, leave much to choose.
    draws = np.random.default_rng(seed).random((2, 100))
    machines = np.where(draws[0] < 0.4, -truth, truth), np.where(draws[1] < 0.1, -truth, truth)
    D, W, clusters = kernels.distances(X, X), gaussian(X) ** 16, structure.kmeans(X, 30).clusters
    tree = structure.single_linkage(D)
    for fast, plain in [
        (selection.s3vm_c(*machines, y, clusters), rules.s3vm_c(*machines, y, clusters)),
        (
            selection.s3vm_p(*machines, structure.propagate(W, y), 0.2),
            rules.s3vm_p(*machines, y, W, 0.2),
        ),
        (selection.s3vm_us(*machines, y, tree, 0.1), rules.s3vm_us(*machines, y, D, 0.1)),
    ]:
        assert_array_equal(fast.labels, plain)
        assert_mixes(plain, *machines)


@pytest.mark.parametrize(
    ("method", "name", "split"), [("s3vm-p", "wdbc", 1), ("s3vm-us", "diabetes", 0)]
)
def test_predict_gives_the_labels_of_transduce_where_a_rule_overrules(method, name, split):
    X, y, _ = real_rows(name, u=60, split=split)
    rows = X[:10], y, X[10:]
    fast = transduce(*rows, method)
    assert_array_equal(textbook.predict(*rows, "svm"), fast.svm_labels)
    assert_array_equal(textbook.predict(*rows, "tsvm"), fast.s3vm_labels)
    assert_array_equal(textbook.predict(*rows, method), fast.labels)
    assert_mixes(fast.labels, fast.svm_labels, fast.s3vm_labels)


def test_predict_gives_the_fast_s3vm_c_of_its_own_clusters():
    """`transduce` starts k-means from other centres, so its labels may differ."""
    X, y, _ = real_rows("wdbc", u=110, split=4)
    fast = transduce(X[:10], y, X[10:], "tsvm")
    machines = fast.svm_labels, fast.labels
    clusters = lloyd(X, kmeans.random_centres(X, 50, seed=0), 100).clusters
    plain = textbook.predict(X[:10], y, X[10:], "s3vm-c")
    assert_array_equal(plain, selection.s3vm_c(*machines, y, clusters).labels)
    assert_mixes(plain, *machines)


def test_predict_takes_lists_and_knows_its_methods():
    assert textbook.predict([[0], [10]], [-1, 1], [[1], [9]]).tolist() == [-1, 1]
    with pytest.raises(ValueError, match="no method 's4vm'"):
        textbook.predict([[0], [10]], [-1, 1], [[1], [9]], "s4vm")
