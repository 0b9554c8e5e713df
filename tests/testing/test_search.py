"""The budget, the report, and what a failure tells."""

import subprocess
import sys
from dataclasses import replace
from functools import partial
from itertools import count
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import sparse

from s3vm_ref import testing
from s3vm_ref.testing import COMPONENTS, FLOAT32, Check, CheckFailure
from s3vm_ref.testing.components.dual import COMPONENT as DUAL
from s3vm_ref.testing.components.kmeans import COMPONENT as KMEANS
from s3vm_ref.testing.components.linkage import COMPONENT as LINKAGE
from s3vm_ref.testing.engine import budget, search, stopwatch
from s3vm_ref.testing.engine.records import as_junit
from s3vm_ref.testing.engine.trial import Trial

from .peers import joachims, svc


@pytest.fixture
def clocks(monkeypatch):
    """Made-up clocks: the processor's, and the one on the wall."""
    now = {"process_time": 0.0, "perf_counter": 0.0}
    fake = SimpleNamespace(**{name: partial(now.get, name) for name in now})
    monkeypatch.setattr(stopwatch, "time", fake)
    return now


def cubic(clocks, processor, wall):
    """A right candidate that moves the clocks on by `processor` and `wall` times m^3."""

    def candidate(D):
        clocks["process_time"] += processor * len(D) ** 3
        clocks["perf_counter"] += wall * len(D) ** 3
        return LINKAGE.reference(D)

    return candidate


def test_a_slow_candidate_climbs_as_far_as_its_time_allows(clocks):
    report = testing.check_linkage(cubic(clocks, 1e-6, 1e-6), cases=5)
    assert clocks["process_time"] <= budget.BUDGETS["default"].seconds
    assert 64 < max(report.covered[-1].sizes) < 256
    assert str(report).startswith(f"Passed on only {report.cases} of ")
    assert "Not covered, for lack of time: " in str(report)
    assert "clouds from " in report.not_covered[0]
    with pytest.raises(AssertionError, match="for lack of time"):
        testing.check_linkage(cubic(clocks, 1e-6, 1e-6), cases=5, require_all=True)


@pytest.mark.parametrize("processor", [1e-9, 1e-6])
def test_a_busy_machine_changes_no_case(clocks, processor):
    idle, busy = (
        testing.check_linkage(cubic(clocks, processor, slowdown * processor), budget="quick")
        for slowdown in (1, 10_000)
    )
    assert idle == busy
    assert (idle.skipped == 0) == (processor == 1e-9)


def test_a_slow_judge_changes_no_case(clocks):
    def slow_judge(**arguments):
        clocks["process_time"] += 100
        clocks["perf_counter"] += 100
        return LINKAGE.judge(**arguments)

    check = Check(replace(LINKAGE, judge=slow_judge))
    assert check(LINKAGE.reference, cases=20, budget="quick", require_all=True).cases > 100


def test_the_seed_alone_fixes_the_tiny_cases():
    """The values were recorded. If they change, so do the vectors that users export."""
    rungs = budget.tiny_rungs(LINKAGE.taking("rows"), 300, seed=0, extreme=False)
    assert [rung.m for rung in rungs[::100]] == [3, 8, 13]
    assert sum(rung.build()["X"].sum() for rung in rungs) == 57442


def crashes_and_errs(D):
    if len(D) == 3:
        raise ZeroDivisionError
    if len(D) == 5:
        raise KeyError
    return LINKAGE.reference(D if len(D) < 9 else D**2)


def test_keeping_going_shows_each_kind_of_failure_once(unshrunk):
    with pytest.raises(CheckFailure) as first:
        testing.check_linkage(crashes_and_errs, budget="tiny")
    with pytest.raises(CheckFailure) as every:
        testing.check_linkage(crashes_and_errs, budget="tiny", keep_going=True)
    assert not first.value.others
    kinds = [failure.kind for failure in (every.value, *every.value.others)]
    assert kinds == ["ANSWERS: ZeroDivisionError", "ANSWERS: KeyError", "COPHENETIC"]
    assert str(every.value).count("linkage breaks") == 3


def test_long_answers_are_shown_where_they_differ(unshrunk):
    def mistakes_one_row(X, centres):
        clusters = KMEANS.reference(X, centres)
        clusters[150] = 1 - clusters[150]
        return clusters

    X = np.c_[np.repeat([0.0, 10], 200)]
    with pytest.raises(CheckFailure) as caught:
        testing.check_kmeans(mistakes_one_row, data={"X": X, "centres": X[[0, -1]]})
    assert "      yours: clusters at rows [150] = [1]\n" in str(caught.value)
    assert "a right one: clusters at rows [150] = [0]\n" in str(caught.value)


def test_a_traceback_keeps_the_frames_of_the_library_under_test(unshrunk):
    names = {}
    code = "".join(f"def f{i}(D): return f{i + 1}(D)\n" for i in range(12))
    exec(compile(code, "library.py", "exec"), names)
    with pytest.raises(CheckFailure) as caught:
        testing.check_linkage(names["f0"])
    assert all(f"library.py, line {i}:" in str(caught.value) for i in range(1, 13))


def test_the_report_counts_every_tier_and_names_what_is_left_out(small):
    report = testing.check_linkage(LINKAGE.reference, tolerance=FLOAT32, **small)
    assert report.cases == sum(len(coverage.sizes) for coverage in report.covered) > 12
    assert "duplicates" in report.covered[2].kinds
    assert report.not_covered == (
        "at this budget: over 30 rows",
        "in single precision: far from the origin; nearly tied",
    )


@pytest.mark.parametrize("name", COMPONENTS)
def test_seeded_cases_follow_the_seed_and_stay_valid_without_some_rows(name):
    component, rng = COMPONENTS[name], np.random.default_rng(0)
    a, b, c = (budget.rungs(component, budget.Budget(1, 40), seed, False) for seed in (0, 0, 1))
    assert repr(a[0].build()) == repr(b[0].build()) != repr(c[0].build())
    for rung in a:
        case = component.arguments(rung.build())
        assert component.size(case) == rung.m
        if part := component.rows.keeping(case, rng.random(rung.m) < 0.8):
            component.verify(part, component.reference(**part))


def test_a_large_failure_is_shrunk_and_points_at_the_wrong_rows():
    def forgets_the_tail(X, centres):
        clusters = KMEANS.reference(X, centres)
        clusters[70:] = clusters[0]
        return clusters

    with pytest.raises(CheckFailure) as caught:
        testing.check_kmeans(forgets_the_tail, cases=5)
    failure = caught.value
    assert (failure.case["X"].shape, failure.rows) == ((71, 1), [70])
    assert "wrong rows: [70] (1 of 71)" in str(failure)


@pytest.mark.parametrize("name", ["tsvm", "propagation", "s3vm-us"])
def test_a_failure_fits_on_a_screen(name, unshrunk):
    component = COMPONENTS[name]

    def wrong_when_large(*arguments):
        case = dict(zip(component.inputs, arguments))
        answer = component.answer(case, component.reference(**case))
        return {
            key: -value if component.size(case) > 100 else value for key, value in answer.items()
        }

    with pytest.raises(CheckFailure) as caught:
        Check(component)(wrong_when_large, cases=1)
    lines = str(caught.value).splitlines()
    assert len(lines) <= 40
    assert max(map(len, lines[1:])) <= 120


def test_a_function_that_keeps_state_is_told_so():
    last = {}

    def cached(D):
        if len(D) != len(last.get("D", ())):
            last["D"] = D
        return LINKAGE.reference(last["D"])

    with pytest.raises(CheckFailure, match="keeps state between calls") as caught:
        testing.check_linkage(cached)
    (earlier,) = caught.value.earlier
    assert earlier["D"].shape == caught.value.case["D"].shape


def test_a_function_that_goes_wrong_for_good_is_told_so():
    calls = count()
    with pytest.raises(CheckFailure, match="an input that it passed before"):
        testing.check_linkage(lambda D: LINKAGE.reference(D if next(calls) < 20 else 2 * D))


def test_junit_holds_any_text():
    def fails(D):
        raise ValueError("bad \udcff byte \x1b")

    report = search.run_check(Trial(LINKAGE, fails, None), 1, 0, False, "tiny", None, False)
    assert "bad  byte" in ElementTree.fromstring(as_junit("", report, False))[0][0].text


def test_a_check_runs_in_any_error_state(small):
    with np.errstate(all="raise"):
        assert testing.check_dual(DUAL.reference, **small).cases > 12


def test_overwriting_an_input_is_a_warning():
    def in_place(K, y, C):
        K *= np.outer(y, y)
        return DUAL.reference(K * np.outer(y, y), y, C)

    with pytest.warns(UserWarning, match="overwrites its input K,"):
        assert testing.check_dual(in_place, cases=5, budget="tiny").cases == 5


def test_a_poor_local_optimum_gets_a_note(monkeypatch):
    def from_the_worst_start(K, y, *rest):
        def solve(K, labels, C):
            alpha, bias = svc(K, labels, C)
            return -alpha if len(K) == len(y) else alpha, bias

        return joachims(K, y, *rest, solve=solve, s=1)

    monkeypatch.setitem(budget.BUDGETS, "quick", budget.Budget(60, most_rows=50))
    report = testing.check_tsvm(from_the_worst_start, cases=1, budget="quick")
    assert "much worse than the reference's" in report.notes[0]


@pytest.mark.parametrize("name", COMPONENTS)
def test_own_rows_with_all_labels_or_some(name):
    X, y = np.random.default_rng(0).normal(size=(12, 2)), list("aaaabbbbcccc")
    rows = COMPONENTS[name].taking("rows")
    for data in ((X, y), (sparse.csr_array(X), y[:6]), {"X": X, "y": y[:9]}):
        report = Check(COMPONENTS[name])(rows.reference, inputs="rows", data=data)
        assert [coverage.tier for coverage in report.covered] == ["your data"]


def test_own_arguments_reach_the_candidate_as_they_are(unshrunk):
    data = {"K": [[1, 0], [0, 1]], "y": [1.0, -1.0], "C": 3}
    assert testing.check_dual(svc, data=data).cases == 1
    with pytest.raises(CheckFailure) as caught:
        testing.check_dual(lambda K, y, C: (C, 0), data=data)
    assert caught.value.case["C"].tolist() == [3, 3]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"budget": "huge"}, "budget must be one of"),
        ({"inputs": "columns"}, "inputs must be one of"),
        ({"data": np.eye(3)}, "needs labels"),
        ({"data": (np.eye(3), [1, 1])}, "two classes"),
        ({"data": (np.full((3, 1), np.nan), [1, 2])}, "holds nan"),
        ({"data": (np.ones((10_001, 1)), [1, 2])}, "3 to 10,000 rows"),
        ({"data": {"K": np.eye(2), "y": [1, -1]}}, "must hold K, y, C"),
        ({"data": {"K": np.eye(2), "y": [0, 1], "C": 1}}, "only -1 and"),
    ],
)
def test_bad_options_are_not_the_candidates_fault(options, cause):
    with pytest.raises(ValueError, match=cause):
        testing.check_dual(partial(pytest.fail, "it was called"), **options)


def test_a_traceback_starts_at_the_candidates_line(unshrunk):
    def mine(D):
        return np.linalg.inv(0 * D)

    with pytest.raises(CheckFailure) as caught:
        testing.check_linkage(mine)
    assert caught.value.__cause__.__traceback__.tb_frame.f_code.co_name == "mine"
    assert caught.value.violation.actual.splitlines()[0].endswith("return np.linalg.inv(0 * D)")
    assert [entry.name for entry in caught.traceback][1:] == ["__call__"]


def test_a_check_leaves_no_file_behind(tmp_path):
    code = (
        "from s3vm_ref import testing\n"
        "testing.check_linkage(testing.COMPONENTS['linkage'].reference, cases=20, budget='tiny')"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("tier", ["real", "hard", "large"])
def test_the_seeded_inputs_are_public(tier):
    problems = dict(testing.seeded_problems(tier, most_rows=40, labeled=6))
    assert len(problems) >= 4
    for name, problem in problems.items():
        assert name.endswith(f", {len(problem.X)} rows")
        assert (problem.l, set(problem.y), len(problem.truth)) == (6, {-1, 1}, problem.u)
    _, case = next(testing.seeded_cases("dual", tier, inputs="rows"))
    assert testing.check_dual(svc, inputs="rows", data=case).cases == 1
