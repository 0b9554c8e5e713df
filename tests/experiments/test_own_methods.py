import py_compile
import sys
from pathlib import Path

import pytest
from joblib import parallel_config

from s3vm_ref.cli.main import main
from s3vm_ref.experiments import runner
from s3vm_ref.experiments.figures import gain_against_loss
from s3vm_ref.pipeline import METHODS

from .test_reproduce import run

SVM = """
def label(X_labeled, y, X_unlabeled, kernel, C, width):
    from helper import SIGN
    from s3vm_ref import transduce
    found = transduce(X_labeled, y, X_unlabeled, "svm", kernel=kernel, C=C, width=width)
    return SIGN * found.labels
def short(X_labeled, y, X_unlabeled):
    return y
def broken(*_):
    return 1 / 0
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(runner, "draw_figures", lambda *_: None)
    Path("own.py").write_text(SVM)
    Path("helper.py").write_text("SIGN = +1")
    yield
    for module in ("own", "helper"):
        sys.modules.pop(module, None)


def test_a_users_method_is_a_column_and_is_run_afresh_each_time():
    options = {"methods": ["own:label"], "protocol": "defaults"}
    results, computed = run("out", **options)
    (accuracies,) = results.values()
    assert (computed, accuracies["own:label"]) == (30, accuracies["svm"])
    assert "| own:label | 0/1/0 |" in Path("out/tables.md").read_text(encoding="utf-8")
    assert Path("out/results.csv").read_text().count(",own:label,") == 30
    assert "own:label" not in Path("out/cells.jsonl").read_text()

    Path("helper.py").write_text("SIGN = -1")
    results, computed = run("out", **options)
    (accuracies,) = results.values()
    assert computed == 30
    assert accuracies["own:label"] == pytest.approx([100 - a for a in accuracies["svm"]])


def test_no_file_of_the_users_is_touched():
    compiled = Path(py_compile.compile("own.py"))
    before = compiled.stat().st_mtime_ns
    with parallel_config("threading"):
        run("out", methods=["own:label"], protocol="defaults")
    assert compiled.stat().st_mtime_ns == before


def test_a_backend_that_cannot_stream_results_runs_too():
    with parallel_config("multiprocessing"):
        assert run("out", methods=["svm"], protocol="defaults")[1] == 30


def test_a_data_set_is_not_replaced_by_the_results(capsys):
    Path("results.csv").write_text("x,label\n" + "0,a\n1,b\n" * 9)
    assert main(["reproduce", "--out", ".", "--data-dir", ".", "--datasets", "results"]) == 2
    assert "never overwritten" in capsys.readouterr().err
    assert Path("results.csv").read_text().startswith("x,label")


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ("absent:f", "No module named 'absent'"),
        ("own:absent", "no attribute 'absent'"),
        ("own:short", "the answer of own:short must have 30 entries"),
        ("own:broken", "own:broken raised ZeroDivisionError"),
        ("own", "must be one of .*MODULE:FUNCTION"),
    ],
)
def test_a_bad_method_is_named(method, cause):
    with pytest.raises(ValueError, match=cause), parallel_config("threading"):
        run("out", methods=[method])


def test_every_method_has_a_look_of_its_own():
    methods = [*list(METHODS)[1:], *(f"own:method{i}" for i in range(5))]
    results = {"setting": {method: [1.0] for method in ["svm", *methods]}}
    points = gain_against_loss(results, methods).axes[0].lines[: len(methods)]
    assert len({(point.get_color(), point.get_marker()) for point in points}) == len(methods)
