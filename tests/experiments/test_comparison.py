import json
import shutil
import subprocess
import sys
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from s3vm_ref import transduce
from s3vm_ref.cli.main import main
from s3vm_ref.experiments.comparison import compare, measuring
from s3vm_ref.experiments.comparison.summary import pooled_share
from s3vm_ref.svm import tsvm
from s3vm_ref.testing import COMPONENTS

from ..helpers import ROOT

METHODS = COMPONENTS["method"].variants
SMALL = {"datasets": ["heart-statlog", "vehicle"], "splits": 4}


@pytest.fixture(autouse=True)
def quick_proofs(monkeypatch, tmp_path):
    monkeypatch.setattr(measuring, "SMALL_PROBLEM", 20)
    monkeypatch.chdir(tmp_path)


def searching(method, scales=tsvm.SCALES, shows=()):
    """The reference, with other costs in TSVM's rounds."""

    def candidate(*arguments, **settings):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(tsvm, "SCALES", scales)
            answer = METHODS[method].reference(*arguments, **settings)
        return {name: answer[name] for name in ("labels", *shows)}

    return candidate


@pytest.mark.parametrize("method", METHODS)
def test_the_reference_equals_itself(method):
    found = compare(METHODS[method].reference, method, datasets=["vehicle"], splits=5)
    assert found.passed
    if method != "s3vm-c":  # Its k-means starts from other centres than in `transduce`.
        assert found.overall.agreement.value == 1
        assert found.overall.accuracy_difference.value == pytest.approx(0, abs=0.1)
    if method != "svm":
        assert found.overall.objective_ratio.value == pytest.approx(1)
        theirs, ours = found.overall.above_optimum
        assert theirs == pytest.approx(ours)
        assert ours > 1 - 1e-5


@pytest.mark.parametrize("method", ["tsvm", "s3vm-us"])
@pytest.mark.parametrize("shows", [(), ("assigned",)])
def test_a_search_without_annealing_fails_and_a_slower_annealing_passes(method, shows):
    options = {"datasets": ["vehicle", "clean1"], "splits": 6}
    hasty = compare(searching(method, (1.0,), shows), method, **options)
    assert not hasty.passed
    assert ("return `assigned`" in hasty.verdict) == (not shows)
    assert ("poorer local optima" in hasty.verdict) == bool(shows)
    assert compare(searching(method, np.geomspace(1e-5, 1, 30), shows), method, **options).passed


def test_leaving_assigned_out_once_hides_nothing():
    hasty, calls = searching("tsvm", (1.0,), ["assigned"]), count()

    def candidate(*arguments, **settings):
        answer = hasty(*arguments, **settings)
        return answer["labels"] if next(calls) == 3 else answer

    assert not compare(candidate, "tsvm", datasets=["heart-statlog"]).passed


@pytest.mark.parametrize(
    ("candidate", "method", "data"),
    [
        (searching("s3vm-us", (1.0,), ["assigned"]), "s3vm-us", "vehicle"),
        (searching("svm"), "s3vm-c", "heart-statlog"),
    ],
)
def test_a_pass_on_too_few_splits_claims_no_more(candidate, method, data):
    found = compare(candidate, method, datasets=[data], splits=2)
    assert found.passed
    assert "too few splits to tell" in found.verdict


def test_another_search_passes_by_its_objective_alone():
    def better(X_labeled, y, X_unlabeled, **settings):
        """The best of three searches."""
        case = {"X": np.vstack([X_labeled, X_unlabeled]), "y": y, **settings}
        machines = measuring.Machines(**case, tolerance=1e-3)
        answers = [
            searching("tsvm", scales, ["assigned"])(X_labeled, y, X_unlabeled, **settings)
            for scales in ((1.0,), (1e-3, 1.0), tsvm.SCALES)
        ]
        return min(answers, key=lambda one: machines.with_assigned(one["assigned"]).objective)

    found = compare(better, "tsvm", **SMALL)
    assert found.passed
    assert found.overall.objective_ratio.value < 1
    assert found.overall.agreement.value < 1


@pytest.mark.parametrize("method", ["s3vm-c", "s3vm-p", "s3vm-us"])
def test_a_guarded_method_that_never_leaves_the_svm_fails(method):
    found = compare(searching("svm"), method, datasets=["vehicle", "wdbc", "clean1"], splits=5)
    assert not found.passed
    assert found.overall.agreement.value == 0


@pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")
def test_s3vm_c_may_start_its_centres_elsewhere():
    def candidate(*arguments, **settings):
        return transduce(*arguments, "s3vm-c", seed=5, **settings).labels

    found = compare(candidate, "s3vm-c", **SMALL)
    assert found.passed
    assert found.overall.agreement.value < 0.8


def test_a_wrong_answer_fails_at_once_and_is_shown():
    def negated(*arguments, **settings):
        return -METHODS["svm"].reference(*arguments, **settings)["labels"]

    found = compare(negated, "svm", **SMALL)
    assert (found.passed, found.overall, found.failure.kind) == (False, None, "SVM_STAGE")
    assert "SVM_STAGE" in str(found)
    assert json.loads(found.as_json())["sets"] == []
    assert not found.figure().axes


def test_the_time_ratio_is_the_candidates_over_the_references(monkeypatch):
    monkeypatch.setattr(measuring.Stopwatch, "processor_seconds", 2.0)
    monkeypatch.setattr(
        measuring.Trial, "processor_seconds", property(lambda _: 1, lambda *_: 0), raising=False
    )
    found = compare(searching("svm"), "svm", **SMALL)
    assert found.overall.time_ratio == pytest.approx((0.5, 0.5, 0.5))
    assert "It takes 0.5 times the reference's time" in found.verdict


def test_a_share_has_the_interval_of_its_splits_and_not_of_its_rows():
    assert pooled_share([90, 90, 90, 0], [100, 100, 100, 0]) == pytest.approx((0.9, 0.9, 0.9))
    assert pooled_share([1000, 0, 1000], [1000] * 3) == pytest.approx((2 / 3, 0, 1))
    assert np.isnan(pooled_share([1, 2], [2, 2]).high)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "blend"}, "method must be"),
        ({"splits": 1}, "splits"),
        ({"labels": [1]}, "labels"),
        ({"labels": 10}, "must be a list"),
        ({"tolerance": np.nan}, "tolerance"),
        ({"datasets": ["absent"]}, "no data set"),
    ],
)
def test_bad_options_are_refused_before_any_call(options, cause):
    with pytest.raises(ValueError, match=cause):
        compare(partial(pytest.fail, "it was called"), **options)


def test_the_command_writes_its_files_and_never_over_the_candidate(capsys, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    code = "from s3vm_ref.testing import COMPONENTS\n"
    code += "fit = COMPONENTS['method'].variants['tsvm'].reference\n"
    Path("mine.py").write_text(code)
    flags = ["compare", "--python", "mine:fit", "--datasets", "house", "--splits", "2", "--method"]
    assert main([*flags, "tsvm", "--json", "c.json", "--plot", "c.svg"]) == 0
    assert capsys.readouterr().out.startswith("| Data set | Time ratio | Equal labels |")
    written = json.loads(Path("c.json").read_text())
    stored = json.loads((ROOT / "tests" / "stored" / "comparison-1.json").read_text())
    assert (list(written), list(written["overall"])) == (list(stored), list(stored["overall"]))
    assert (written["passed"], written["sets"][0]["splits"]) == (True, 4)
    assert "objective ratio" in Path("c.svg").read_text()
    assert main([*flags, "svm"]) == 1
    assert main([*flags, "tsvm", "--json", "mine.py"]) == 2
    assert Path("mine.py").read_text() == code


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_the_example_script_for_ci(monkeypatch):
    shutil.copytree(ROOT / "docs" / "examples", "docs/examples")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    subprocess.run(["sh", "docs/examples/ci.sh", "--datasets", "house"], check=True)
    assert json.loads(Path("check.json").read_text())["skipped"] == 0
    assert "PASSED" in Path("comparison.md").read_text()
