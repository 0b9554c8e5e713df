from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import shortest_path

from s3vm_ref.kernels import distances
from s3vm_ref.selection import consensus, s3vm_us
from s3vm_ref.structure import (
    Dendrogram,
    naive_single_linkage,
    path_lengths,
    path_nodes,
    single_linkage,
)
from s3vm_ref.structure.linkage import spanning_dendrogram
from s3vm_ref.testing.components.linkage import COMPONENT as LINKAGE
from s3vm_ref.testing.components.paths import COMPONENT as PATHS
from s3vm_ref.testing.strategies import problems

from ..helpers import column

both_forms = pytest.mark.parametrize("linkage", [naive_single_linkage, single_linkage])


def tree_of(*x):
    return single_linkage(distances(column(*x)))


@given(problems(extreme_scales=True))
def test_both_forms_give_the_same_cophenetic_distances(problem):
    D = distances(problem.X)
    plain, fast = naive_single_linkage(D), single_linkage(D)
    for tree in (plain, fast):
        LINKAGE.verify({"D": D}, tree.to_scipy(), tolerance=0)
    assert_array_equal(plain.cophenetic(), fast.cophenetic())


@both_forms
def test_without_ties_the_matrix_is_scipys(linkage):
    X = np.random.default_rng(0).normal(size=(60, 3))
    assert_allclose(linkage(distances(X)).to_scipy(), hierarchy.linkage(X, "single"))


@both_forms
def test_one_row_and_bad_distances(linkage):
    alone = linkage([[0]])
    assert (alone.to_scipy().shape, alone.steps.tolist()) == ((0, 4), [])
    with pytest.raises(ValueError, match=r"D\[0, 1\] = -1 is negative"):
        linkage([[0, -1], [-1, 0]])


def test_tied_merges_share_the_last_step():
    assert tree_of(0, 1, 3, 5, 9).steps.tolist() == [1, 3, 3, 4]
    assert tree_of(0, 0, 0, 1).steps.tolist() == [2, 2, 3]
    assert tree_of(0.1, 0.2, 0.3, 0.4).steps.tolist() == [3, 3, 3]  # equal but for rounding
    assert tree_of(0, 1e-12, 2.00000002e-12).steps.tolist() == [1, 2]
    for x in ((0, 2, 1), (2, 0, 1)):
        lengths = path_lengths(tree_of(*x), [1, -1])
        assert (lengths.p[2], lengths.n[2]) == (2, 2)


@given(problems())
def test_paths_by_merge_step(problem):
    tree, y = single_linkage(distances(problem.X)), problem.y
    lengths = path_lengths(tree, y)
    PATHS.verify({"Z": tree.to_scipy(), "y": y}, (lengths.p, lengths.n))
    steps = [0] * tree.m + tree.steps.tolist()
    for row in range(tree.m):
        for label, length in ((1, lengths.p), (-1, lengths.n)):
            path = path_nodes(tree, y, row, label)
            assert (path[0], steps[path[-1]]) == (row, length[row])
            assert all(a in tree.children[b - tree.m] for a, b in pairwise(path))


@given(problems(), st.sampled_from([1, -1]))
def test_paths_by_edge_count_are_shortest_paths(problem, label):
    tree, y = single_linkage(distances(problem.X)), problem.y
    edges = np.zeros((2 * tree.m - 1,) * 2)
    edges[np.arange(tree.m, len(edges))[:, None], tree.children] = 1
    hops = shortest_path(edges, directed=False)
    lengths = path_lengths(tree, y, "edges")
    length = lengths.p if label == 1 else lengths.n
    assert_array_equal(length, hops[: tree.m, np.flatnonzero(y == label)].min(axis=1))
    for row in range(tree.m):
        path = path_nodes(tree, y, row, label, "edges")
        assert (path[0], y[path[-1]], len(path)) == (row, label, length[row] + 1)
        assert all(hops[a, b] == 1 for a, b in pairwise(path))


def test_every_row_may_be_labeled():
    assert path_lengths(tree_of(0, 1), [1, -1]).p.tolist() == [0, 1]


def test_a_deep_chain_needs_no_recursion():
    tree = tree_of(*np.arange(1500) ** 2)
    assert path_lengths(tree, [1, -1]).p[-1] == 1499
    assert len(path_nodes(tree, [1, -1], 1499, 1, "edges")) == 1501


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, -1], 3, 1), "row must be 0 to 2"),
        (([1, -1], 0, 0), "label"),
        (([1, -1], 0, 1, "height"), "measure"),
        (([1, 1], 0, 1), "both classes"),
        (([1, -1, 1, 1], 0, 1), "only 3 rows"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        path_nodes(tree_of(0, 1, 3), *arguments)


def test_a_stand_in_for_a_tree_can_count_its_steps_in_another_way():
    tree = single_linkage(distances(np.c_[[0, 10, 1, 8]]))
    doubled = SimpleNamespace(m=4, children=tree.children, steps=2 * tree.steps)
    assert_array_equal(path_lengths(doubled, [1, -1]).p, 2 * path_lengths(tree, [1, -1]).p)


def test_scipys_linkage_matrix_is_taken_wherever_a_tree_is():
    X, y, u = np.random.default_rng(0).normal(size=(30, 2)), [1, -1], np.ones(28)
    Z, tree = hierarchy.linkage(X, "single"), single_linkage(distances(X))
    assert_array_equal(Dendrogram.from_scipy(Z).to_scipy(), Z)
    assert_array_equal(path_lengths(Z, y).p, path_lengths(tree, y).p)
    assert path_nodes(Z, y, 9, 1) == path_nodes(tree, y, 9, 1)
    assert_array_equal(s3vm_us(u, -u, y, Z).t, s3vm_us(u, -u, y, tree).t)
    assert_array_equal(consensus(u, [-np.ones(30)], y, Z).t, s3vm_us(u, -u, y, tree).t)


@pytest.mark.parametrize(
    "Z",
    [
        np.ones((3, 3)),
        np.ones((2, 1)),
        [[0, 1, 1, 2], [0, 3, 2, 3]],
        [[0, 3, 1, 2], [1, 2, 2, 3]],
        [[0, 1, 2, 2], [2, 3, 1, 3]],
    ],
)
def test_what_is_no_linkage_matrix_is_refused(Z):
    with pytest.raises(ValueError, match="linkage matrix"):
        path_lengths(Z, [1, -1])


@pytest.mark.parametrize("heights", [(0, 0), (1, 1), (1e6, 1e6 - 1e-5)])
def test_a_linkage_matrix_may_have_heights_that_tie_or_fall_by_rounding(heights):
    tree = Dendrogram.from_scipy([[0, 1, heights[0], 2], [2, 3, heights[1], 3]])
    assert tree.steps.tolist() == [2, 2]


def test_a_linkage_matrix_whose_tiny_heights_fall_is_refused():
    with pytest.raises(ValueError, match="must ascend"):
        Dendrogram.from_scipy([[0, 1, 2e-12, 2], [2, 3, 1e-12, 3]])


def test_progress_is_the_share_of_rows_in_the_tree():
    done = []
    spanning_dendrogram(distances(column(0, 1, 3, 7)), done.append)
    assert done == [0.5, 0.75, 1]
