"""The check of a whole method. test_peers.py has the right programs."""

import pickle
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from s3vm_ref.pipeline.settings import Settings
from s3vm_ref.testing import COMPONENTS, Check, CheckFailure, Invariant, check_method, check_s3vm_us
from s3vm_ref.testing.components.method import guards
from s3vm_ref.testing.components.method.arguments import joined
from s3vm_ref.testing.components.method.optima import Machines
from s3vm_ref.testing.components.verdicts import EITHER
from s3vm_ref.testing.engine.invariants import Violation
from s3vm_ref.textbook.tsvm import balance

from ..benchmarks.planted.method.joined import whole
from ..helpers import column

METHODS = COMPONENTS["method"].variants
ALL_STAGES = ("y_svm", "assigned", "y_s3vm", "clusters", "h", "t")
IN_TSVM = ["only the SVM", "assigned labels", "one positive more", "equal costs"]
WIDTH = "a factor 2 in the width"
MUST_BE_CAUGHT = {
    "svm": [WIDTH],
    "tsvm": [*IN_TSVM, WIDTH],
    "s3vm-c": [*IN_TSVM, WIDTH, "only TSVM", "labeled rows left out"],
    "s3vm-p": [*IN_TSVM, WIDTH, "only TSVM", "eta times m", "graph width delta"],
    "s3vm-us": [
        *(*IN_TSVM, WIDTH, "only TSVM", "a vote for each row", "epsilon times u"),
        *("complete linkage", "average linkage"),
    ],
}


def first_violation(method, candidate, cases):
    component = METHODS[method]
    for case in map(component.arguments, cases):
        try:
            component.verify(case, candidate(**case))
        except Violation as violation:
            return violation
    return None


def seeded(method, name, m):
    kind = next(kind for kind in METHODS[method].kinds if kind.name == name)
    return [kind.build(np.random.default_rng(seed), m) for seed in range(3)]


def test_the_judge_has_the_librarys_defaults():
    assert (Settings.k, Settings.eta, Settings.epsilon) == (
        guards.CLUSTERS,
        guards.ETA,
        guards.EPSILON,
    )


@pytest.mark.parametrize(
    ("method", "bug"), [(method, bug) for method, bugs in MUST_BE_CAUGHT.items() for bug in bugs]
)
def test_the_labels_alone_show_a_bug_on_the_proven_cases(method, bug):
    candidate = partial(whole, method=method, bug=bug)
    assert first_violation(method, candidate, METHODS[method].rare_cases)


@pytest.mark.parametrize("method", METHODS)
def test_the_program_passes_without_its_bugs_whatever_it_shows(method):
    for start, shows in enumerate([(), ALL_STAGES, ("assigned", "h"), ("y_s3vm",)]):
        candidate = partial(whole, method=method, shows=shows)
        assert not first_violation(method, candidate, METHODS[method].rare_cases[start::4])


def test_every_local_optimum_of_a_proven_case_gives_one_answer():
    """A tenth of them here. The judge proves a case again whenever it refuses an answer to it."""
    for case in map(METHODS["s3vm-us"].arguments, METHODS["s3vm-us"].rare_cases[::10]):
        machines = Machines(**joined(case), tolerance=1e-3)
        answers = {tuple(one.labels) for one in machines.local_optima(np.zeros(machines.u))}
        assert len(answers) == 1
        assert EITHER not in answers.pop()


def test_either_of_two_local_optima_passes_and_nothing_else():
    """The rows are equally far from both labels, and from each other."""
    case = {"X_labeled": np.eye(4)[:2], "y": np.array([1, -1]), "X_unlabeled": np.eye(4)[2:]}
    case |= {"kernel": "linear", "width": 1.0, "C": 10.0}
    for labels in ([1, -1], [-1, 1]):
        METHODS["tsvm"].verify(case, labels)
    for labels in ([1, 1], [-1, -1]):
        with pytest.raises(Violation, match="TSVM_STAGE"):
            METHODS["tsvm"].verify(case, labels)


def test_any_optimal_bias_passes():
    """f = 0.1 x + b, for any b from -1 to 0.9. The row at 30 is positive under all of them."""
    case = {"X_labeled": column(0, 1), "y": np.array([-1, 1]), "X_unlabeled": column(3, 30)}
    case |= {"kernel": "linear", "width": 1.0, "C": 0.1}
    for labels in ([1, 1], [-1, 1]):
        METHODS["svm"].verify(case, labels)
    with pytest.raises(Violation, match="SVM_STAGE"):
        METHODS["svm"].verify(case, [1, -1])


@pytest.mark.parametrize(
    ("method", "kind"),
    [
        ("tsvm", "two strips, Gaussian"),
        ("s3vm-us", "two strips, linear"),
        ("s3vm-p", "a rare class"),
    ],
)
def test_doing_nothing_fails_on_many_rows_too(method, kind):
    cases = seeded(method, kind, 128)
    assert not first_violation(method, partial(whole, method=method), cases)
    assert first_violation(method, partial(whole, method=method, bug="only the SVM"), cases)


@pytest.mark.parametrize(
    ("method", "bug", "invariant"),
    [
        ("s3vm-us", "no bias in the SVM", "SVM_STAGE"),
        ("s3vm-us", "one positive fewer", "CLASS_COUNT"),
        ("s3vm-us", "never switches", "NO_SWITCH"),
        ("s3vm-us", "assigned labels", "SIGN_OF_F"),
        ("s3vm-us", "average linkage", "TREE_STAGE"),
        ("s3vm-us", "a vote for each row", "ONE_VOTE"),
        ("s3vm-p", "a factor 2 in the graph", "GRAPH_STAGE"),
        ("s3vm-c", "five clusters", "K_CLUSTERS"),
    ],
)
def test_a_candidate_that_shows_its_stages_is_told_which_is_wrong(method, bug, invariant):
    candidate = partial(whole, method=method, bug=bug, shows=ALL_STAGES)
    assert (
        first_violation(method, candidate, METHODS[method].rare_cases).invariant.name == invariant
    )


def test_given_clusters_show_the_rule_on_more_rows_than_centres():
    cases = seeded("s3vm-c", "two strips, linear", 200)
    wrong = partial(whole, method="s3vm-c", bug="only TSVM")
    assert not first_violation("s3vm-c", partial(whole, method="s3vm-c", shows=["clusters"]), cases)
    assert first_violation("s3vm-c", partial(wrong, shows=["clusters"]), cases)


def test_a_failure_is_shrunk_and_shows_the_candidates_own_labels():
    def only_tsvm(X_labeled, y, X_unlabeled, C, width, kernel):
        return whole(X_labeled, y, X_unlabeled, kernel, width, C, "tsvm")["labels"]

    with pytest.raises(CheckFailure) as caught:
        check_method(only_tsvm, "s3vm-c", cases=1)
    failure = caught.value
    assert len(failure.case["y"]) + len(failure.case["X_unlabeled"]) <= 8
    assert failure.answer["labels"].tolist() == only_tsvm(**failure.case).tolist()
    assert failure.answer["labels"].tolist() != failure.right_answer["labels"].tolist()
    assert f"yours: labels = [{failure.answer['labels'][0]:.0f}" in str(failure)


@pytest.mark.parametrize(
    ("check", "told"),
    [(check_s3vm_us, "use check_method"), (check_method, "(X_labeled, y, X_unlabeled, kernel,")],
)
def test_a_function_with_other_arguments_is_told_the_signature(check, told):
    with pytest.raises(CheckFailure) as caught:
        check(lambda L, y, U: y)
    assert caught.value.invariant is Invariant.SIGNATURE
    assert told in str(caught.value)
    assert "actual: a function of (L, y, U)" in str(caught.value)


def test_a_pass_without_clusters_says_what_it_leaves_open(few_proven_cases):
    for shows, said in (((), True), (["clusters"], False)):
        candidate = partial(whole, method="s3vm-c", shows=shows)
        report = check_method(candidate, "s3vm-c", cases=1, budget="tiny")
        assert ("Not covered, without clusters: k-means" in str(report)) == said


def test_an_unknown_method_is_refused():
    with pytest.raises(ValueError, match=r"method must be one of.*s3vm-us"):
        check_method(pytest.fail, "blend")


def test_a_failure_gives_tsvms_count_and_costs_and_the_rules_values(unshrunk):
    def failure(method, bug):
        with pytest.raises(CheckFailure) as caught:
            check_method(partial(whole, method=method, bug=bug), method, budget="tiny")
        return caught.value

    equal_costs = failure("tsvm", "equal costs")
    y, C, u = equal_costs.case["y"], equal_costs.case["C"], len(equal_costs.case["X_unlabeled"])
    C_positive, _, positives = balance(y, u, C)
    assert f"assigned positives = {positives} of {u}" in str(equal_costs)
    assert f"{C_positive:.6g} for an assigned positive" in str(equal_costs)
    assert "these are the SVM's labels" in str(failure("tsvm", "only the SVM"))
    assert "at the wrong rows, t = [" in str(failure("s3vm-us", "only the SVM"))
    assert "at the wrong rows, h = [" in str(failure("s3vm-p", "only the SVM"))


@pytest.mark.parametrize("method", ["svm", "s3vm-us"])
@pytest.mark.parametrize("forgotten", ["width", "kernel", "C", "y"])
def test_a_cache_that_forgets_one_argument_is_caught(method, forgotten, unshrunk):
    last = {}

    def cached(X_labeled, y, X_unlabeled, **settings):
        case = {"X_labeled": X_labeled, "y": y, "X_unlabeled": X_unlabeled, **settings}
        key = pickle.dumps(case | {forgotten: len(y)})
        if last.get("key") != key:
            last.update(key=key, labels=METHODS[method].reference(**case)["labels"])
        return last["labels"]

    with pytest.raises(CheckFailure, match="keeps state between calls"):
        Check(replace(METHODS[method], rare_cases=()))(cached, cases=1, budget="quick")
