import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from s3vm_ref.kernels import distances
from s3vm_ref.selection import s3vm_c, s3vm_p, s3vm_us
from s3vm_ref.structure import kmeans, propagate, single_linkage
from s3vm_ref.testing import COMPONENTS, Check
from s3vm_ref.testing.components.s3vm_c import COMPONENT as S3VM_C
from s3vm_ref.testing.strategies import predictions, problems, shares

from ..helpers import column
from ..tiny import tiny_cases

RULES = [COMPONENTS[name] for name in ("s3vm-c", "s3vm-p", "s3vm-us")]
each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)


def run_us(y_svm, y_s3vm, y, D, epsilon, **options):
    return s3vm_us(y_svm, y_s3vm, y, single_linkage(D), epsilon, **options)


def test_s3vm_c_on_a_small_case():
    y_svm, y_s3vm = [1, 1, -1, 1, -1, 1, -1], [1, 1, 1, -1, -1, 1, 1]
    choice = s3vm_c(y_svm, y_s3vm, [1, -1], list("abaaabbcc"))
    assert (choice.lb_svm.tolist(), choice.lb_s3vm.tolist()) == ([1, -1, 0], [1, -1, 1])
    assert (choice.cf_svm.tolist(), choice.cf_s3vm.tolist()) == ([2, 1, 0], [4, 3, 2])
    assert choice.selected.tolist() == [True] * 5 + [False] * 2
    assert choice.clusters.tolist() == [0, 0, 0, 1, 1, 2, 2]


def test_s3vm_p_on_a_path():
    W = np.eye(7, k=1) + np.eye(7, k=-1)
    order = [0, 6, 1, 2, 3, 4, 5]
    spread = propagate(W[order][:, order], [1, -1])
    choice = s3vm_p([-1] * 5, [1, 1, 1, 1, -1], spread, eta=0.6)
    assert_allclose(choice.h, [2 / 3, 1 / 3, 0, -1 / 3, 2 / 3], atol=1e-15)
    assert choice.selected.tolist() == [True, True, False, False, True]


def test_s3vm_p_takes_a_confidence_of_zero_but_no_unreached_row():
    assert s3vm_p([-1], [1], propagate(np.ones((3, 3)), [1, -1]), 1).labels.tolist() == [1]
    apart = s3vm_p([-1, 1], [1, -1], propagate(np.kron(np.eye(2), np.ones((2, 2))), [1, -1]), 1)
    assert (apart.labels.tolist(), apart.c) == ([-1, 1], 0)


def test_s3vm_us_on_a_small_case():
    D = distances(column(0, 21, 1, 3, 6, 10, 16))  # merges at 1, 2, 3, 4, 5 and 6
    arguments = [1, -1, 1, -1, -1], [1, 1, -1, 1, 1], [1, -1], D, 0.25
    choice = run_us(*arguments)
    assert (choice.p.tolist(), choice.n.tolist()) == ([1, 2, 3, 4, 6], [6, 6, 6, 6, 5])
    assert choice.B.tolist() == [False, True, True, True, False]
    assert (choice.s3vm_vote, choice.svm_vote) == (3, -3)
    assert choice.labels.tolist() == [1, 1, -1, 1, -1]
    assert run_us(*arguments, measure="edges").t.tolist() == [5, 3, 1, -1, -5]


@each_rule
def test_the_rule_meets_its_invariants_and_often_selects_something(rule):
    report = Check(rule)(rule.reference, cases=150, extreme_scales=True, budget="tiny")
    assert report.non_trivial > report.cases / 8


@each_rule
@given(st.data())
def test_swapping_the_classes_swaps_the_labels(rule, data):
    case = data.draw(tiny_cases(rule.name))
    swapped = case | {name: -case[name] for name in ("y_svm", "y_s3vm", "y")}
    assert_array_equal(rule.reference(**swapped), -rule.reference(**case))


@given(problems(), st.integers(1, 6), st.data())
def test_s3vm_c_on_the_clusters_of_kmeans(problem, k, data):
    clusters = kmeans(problem.X, k, restarts=1).clusters
    case = dict(zip(S3VM_C.inputs, [*data.draw(predictions(problem.u)), problem.y, clusters]))
    S3VM_C.verify(case, s3vm_c(**case).labels)
    assert not s3vm_c(**case | {"y_s3vm": case["y_svm"]}).selected.any()


@given(tiny_cases("s3vm-p"))
def test_s3vm_p_takes_at_most_eta_u_rows(case):
    choice = s3vm_p(case["y_svm"], case["y_s3vm"], propagate(case["W"], case["y"]), case["eta"])
    assert choice.selected.sum() == min(choice.c, int(case["eta"] * len(choice.h) + 1e-9))


@given(tiny_cases("s3vm-us"), shares(20))
def test_B_is_disputed_taken_whole_and_shrinks_as_epsilon_grows(case, more):
    choice, stricter = run_us(**case), run_us(**case | {"epsilon": case["epsilon"] + more})
    disputed = {i for i, (a, b) in enumerate(zip(case["y_svm"], case["y_s3vm"])) if a != b}
    assert set(np.flatnonzero(stricter.B)) <= set(np.flatnonzero(choice.B)) <= disputed
    assert not choice.selected.any() or np.array_equal(choice.selected, choice.B)
    assert_array_equal(run_us(**case | {"epsilon": 1 + more}).labels, case["y_svm"])


@given(problems(), st.sampled_from([1, 0.1, 7, 1e-6]), st.integers(-1000, 1000), st.data())
def test_s3vm_us_ignores_row_order_translation_and_scale(problem, scale, shift, data):
    X, y, l = problem.X, problem.y, problem.l
    y_svm, y_s3vm = data.draw(predictions(problem.u))
    epsilon = data.draw(shares(len(X)))
    L, U = (np.array(data.draw(st.permutations(range(n)))) for n in (l, problem.u))
    moved = (X[np.append(L, l + U)] + shift) * scale
    before = run_us(y_svm, y_s3vm, y, distances(X), epsilon)
    after = run_us(y_svm[U], y_s3vm[U], y[L], distances(moved), epsilon)
    assert_array_equal(after.t, before.t[U])
    assert_array_equal(after.labels, before.labels[U])


def test_the_papers_defaults():
    tree = single_linkage(distances(column(0, 19, *range(1, 19)) ** 2))
    assert s3vm_us([-1] * 18, [1] * 18, [1, -1], tree).B.sum() == 17
    choice = s3vm_p([-1] * 20, [1] * 20, propagate(np.ones((23, 23)), [1, 1, -1]))
    assert choice.selected.sum() == 2


def test_bad_arguments_are_named():
    tree, spread = single_linkage(distances(column(0, 1, 3))), propagate(np.ones((3, 3)), [1, -1])
    for message, call in {
        "y_s3vm must have 1 entries": lambda: s3vm_us([1], [1, 1], [1, -1], tree),
        "y_svm must hold only": lambda: s3vm_c([0], [1], [1, -1], [0, 0, 0]),
        "more labels than": lambda: s3vm_c([], [], [1, -1], [0]),
        "epsilon": lambda: s3vm_us([1], [1], [1, -1], tree, -0.1),
        "eta must be a finite": lambda: s3vm_p([1], [1], spread, 1.5),
        "classes -1 and": lambda: s3vm_p([1], [1], propagate(np.ones((3, 3)), [0, 1])),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()
