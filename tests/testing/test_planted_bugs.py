from functools import partial

import pytest

from s3vm_ref import testing
from s3vm_ref.testing import CheckFailure, Invariant
from s3vm_ref.testing.engine import budget, shrink

from ..benchmarks import planted
from . import candidates

MOST_ROWS = {"dual": 300, "paths": 1100, "s3vm-c": 400}

# For each component, the bugs that must break each invariant.
BUGS = {
    "dual": {
        "FEASIBLE NO_GAP": ["one cost for all rows", "signed multipliers"],
        "NO_GAP": [
            "costs halved",
            "stops early",
            "bias averaged over bounded vectors",
            "rho for the bias",
        ],
    },
    "tsvm": {
        "FEASIBLE NO_GAP": ["equal costs for both classes", "skips its last round"],
        "NO_SWITCH": ["never switches"],
        "CLASS_COUNT": ["lets the ratio drift"],
    },
    "kmeans": {
        "FIXED_POINT DESCENT LLOYD": ["Manhattan distance", "medians", "two steps only"],
        "AT_MOST_K": ["numbered from 1"],
    },
    "linkage": {
        "COPHENETIC": [
            "complete linkage",
            "average linkage",
            "squared heights",
            "zero read as no edge",
        ],
        "TREE": ["sizes left out"],
    },
    "paths": {"PATH_LENGTH": ["edge counts", "ties ignored", "leaf counts", "steps from 0"]},
    "propagation": {
        "HARMONIC": ["unclamped labels", "columns normalised", "30 steps"],
        "UNREACHED": ["unreached rows guessed"],
    },
    "s3vm_c": {"CLUSTER_RULE": ["labeled rows left out", "bias not compared", ">= for >"]},
    "s3vm_p": {
        "SUPPORTED": ["c ignored", "unreached rows taken"],
        "MOST_CONFIDENT": ["disputed rows ranked alone", "eta times m", "floating-point floor"],
    },
    "s3vm_us": {
        "ONE_VOTE": [
            "t reversed",
            "> for >=",
            "a vote for each row",
            "tied vote to the SVM",
            "floating-point threshold",
        ],
        "ONLY_B ONE_VOTE": ["epsilon times u", "edge counts", "complete linkage", "ties ignored"],
    },
}


@pytest.mark.parametrize("name", BUGS)
def test_the_candidate_passes_without_its_bugs(name):
    report = getattr(testing, f"check_{name}")(getattr(candidates, name), cases=150, budget="tiny")
    assert report.non_trivial > report.cases / 5


@pytest.mark.parametrize(
    ("name", "bug", "broken"),
    [(name, bug, broken) for name in BUGS for broken in BUGS[name] for bug in BUGS[name][broken]],
)
def test_the_tiny_cases_catch(name, bug, broken, monkeypatch):
    monkeypatch.setattr(shrink, "SHRINK_SECONDS", 0)
    # The two rare cases come after the other tiny ones.
    options = {"budget": "tiny", "cases": 1 if "floating-point" in bug else 300}
    with pytest.raises(CheckFailure) as caught:
        getattr(testing, f"check_{name}")(partial(getattr(candidates, name), bug=bug), **options)
    assert caught.value.invariant.name in broken.split()


@pytest.mark.parametrize(
    ("name", "bug"),
    [
        ("dual", "never_unshrinks"),
        ("dual", "single_precision_kernel"),
        ("kmeans", "dot-product distances"),
        ("kmeans", "empty cluster divides by zero"),
        ("linkage", "feature_tail_dropped"),
        ("linkage", "single_precision_rows"),
        ("paths", "byte_counts"),
        ("paths", "eight_jumps"),
        ("propagation", "nearest_neighbours_only"),
        ("s3vm-c", "byte_sums"),
        ("s3vm-p", "nearest_neighbours_only"),
        ("s3vm-us", "exact_ties_only"),
    ],
)
def test_the_larger_tiers_catch_bugs_of_fast_programs(name, bug, monkeypatch, unshrunk):
    monkeypatch.setitem(budget.BUDGETS, "quick", budget.Budget(600, MOST_ROWS.get(name, 200)))
    inputs, function = next(
        (inputs, function)
        for one, _, inputs, function, bugs in planted.programs()
        if one == name and bug in bugs
    )
    check = testing.Check(testing.COMPONENTS[name])
    with pytest.raises(CheckFailure) as caught:
        check(partial(function, bug=bug), inputs=inputs, cases=1, budget="quick")
    assert caught.value.invariant is not Invariant.ANSWERS
    check(function, inputs=inputs, data=caught.value.case)


def test_a_failure_is_shrunk_and_explained():
    with pytest.raises(
        CheckFailure, match=r"(?s)COPHENETIC \(Algorithm 3, step 2\).*expected.*actual"
    ) as caught:
        testing.check_linkage(partial(candidates.linkage, bug="complete linkage"))
    assert caught.value.case["D"].shape == (3, 3)


@pytest.mark.parametrize(
    ("check", "candidate", "invariant"),
    [
        (testing.check_s3vm_c, lambda y_svm, *_: 0 * y_svm, Invariant.AGREEMENT),
        (testing.check_kmeans, lambda X, _: [0] * len(X), Invariant.DESCENT),
        (testing.check_linkage, lambda D: 1 / 0, Invariant.ANSWERS),
        (testing.check_linkage, lambda D: D[:1], Invariant.WELL_FORMED),
        (testing.check_linkage, lambda D: None, Invariant.WELL_FORMED),
        (testing.check_dual, lambda K, y, C: C, Invariant.WELL_FORMED),
        (testing.check_dual, lambda K, y, C: (C, float("nan")), Invariant.WELL_FORMED),
        (testing.check_dual, lambda K, y, C: (C.__imul__(0), 0), Invariant.NO_GAP),
    ],
)
def test_nonsense_is_caught(check, candidate, invariant, monkeypatch):
    monkeypatch.setattr(shrink, "SHRINK_SECONDS", 0)
    with pytest.raises(CheckFailure) as caught:
        check(candidate)
    assert caught.value.invariant is invariant
