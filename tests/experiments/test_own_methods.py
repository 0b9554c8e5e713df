import pickle
import py_compile
import sys
from pathlib import Path

import numpy as np
import pytest
from joblib import parallel_config
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import SVC

from s3vm_ref import guarded
from s3vm_ref.cli.main import main
from s3vm_ref.experiments import runner
from s3vm_ref.experiments.data import load
from s3vm_ref.experiments.entries import entries_for
from s3vm_ref.experiments.figures import gain_against_loss
from s3vm_ref.experiments.results import Compared
from s3vm_ref.experiments.runs import cells_of
from s3vm_ref.pipeline import METHODS, one_vs_rest, transduce_each
from s3vm_ref.pipeline.contract import Method
from s3vm_ref.testing import PaperRule

from .test_reproduce import run, small_set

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
def always(y_svm, y_s3vm, y, X):
    from helper import SIGN
    return SIGN * y_s3vm
def never(y_svm, y_s3vm, y, X):
    return y_svm
from s3vm_ref import guarded
METHOD = guarded(always, "lapsvm", name="Nice")
NUMBER = 7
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


def test_rules_from_the_command_line_are_columns_and_are_run_afresh():
    flags = "--datasets house --labels 10 --protocol defaults --out out --methods tsvm lapsvm"
    flags += " own:METHOD --rules own:always own:never s3vm-us --proposals tsvm lapsvm"

    def accuracies():
        assert main(["reproduce", *flags.split()]) == 0
        found = {}
        for line in Path("out/results.csv").read_text().splitlines()[1:]:
            found.setdefault(line.split(",")[-2], []).append(float(line.split(",")[-1]))
        return found

    found = accuracies()
    assert found["own:always"] == found["tsvm"] != found["svm"] == found["own:never"]
    assert found["own:always over lapsvm"] == found["Nice"] == found["lapsvm"]
    stored = Path("out/cells.jsonl").read_text()
    assert '"s3vm-us over lapsvm"' in stored
    assert "own:" not in stored
    Path("helper.py").write_text("SIGN = -1")
    assert accuracies()["own:always"] == pytest.approx([100 - a for a in found["tsvm"]])


def test_a_split_trains_each_machine_once_for_all_rules(monkeypatch):
    trained = []

    def counting(train, name):
        return lambda *arguments: trained.append(name) or train(*arguments)

    monkeypatch.setattr(one_vs_rest, "anneal", counting(one_vs_rest.anneal, "tsvm"))
    monkeypatch.setattr(one_vs_rest.OneVsRest, "svm", counting(one_vs_rest.OneVsRest.svm, "svm"))
    monkeypatch.setattr(LabelSpreading, "fit", counting(LabelSpreading.fit, "spreading"))
    learners = ["tsvm", "lapsvm", "label-spreading", LabelSpreading(gamma=1)]
    entries = entries_for(learners, ["own:always", "own:never", "s3vm-c"], learners)
    methods = pickle.loads(pickle.dumps([entry.method for entry in entries.values()]))
    _, accuracy = next(cells_of(small_set(), [10], "defaults", 0)).run(methods)
    assert len(accuracy) == 1 + 4 + 3 * 4
    # The baseline and the Laplacian SVM each solve one SVM.
    assert sorted(trained) == ["spreading", "spreading", "svm", "svm", "tsvm"]


def test_a_registered_method_reaches_the_workers_and_is_not_stored(monkeypatch):
    def opposite(problem):
        return problem.answer(-problem.svm_scores, np.full(len(problem.svm_scores), True))

    monkeypatch.setitem(METHODS, "opposite", Method(opposite, METHODS["svm"].explain))
    (found,) = run(
        "out", methods=["opposite"], rules=["s3vm-us"], proposals=["opposite"], protocol="defaults"
    )[0].values()
    assert found["opposite"] == pytest.approx([100 - a for a in found["svm"]])
    assert "s3vm-us over opposite" in found
    assert "opposite" not in Path("out/cells.jsonl").read_text()


def test_methods_of_one_name_keep_their_own_columns_and_never_pass_for_ours():
    take, keep = guarded(lambda a, b, y, X: b), guarded(lambda a, b, y, X: a)
    posing = guarded(lambda a, b, y, X: -a, name="tsvm")
    (found,) = run("out", methods=[take, keep, posing, take], protocol="defaults")[0].values()
    assert list(found) == ["svm", "<lambda>", "<lambda> (2)", "tsvm (2)"]
    (ours,) = run("out", methods=["tsvm"], protocol="defaults")[0].values()
    assert found["<lambda>"] == ours["tsvm"] != found["<lambda> (2)"] == ours["svm"]


def test_a_papers_rule_with_options_is_named_by_them():
    rules = [PaperRule("s3vm-us", epsilon=0.2), "s3vm-us"]
    assert list(entries_for([], rules, [LabelSpreading()]))[1:] == [
        "s3vm-us epsilon=0.2 over LabelSpreading",
        "s3vm-us over LabelSpreading",
    ]


@pytest.mark.parametrize("name", ["vehicle", "text"])
def test_the_peers_are_scikit_learns(name):
    cell = next(cells_of(load(name), [10], "defaults", 0))
    X, y, _, settings = cell.problem()
    X, partial_y = X[:110], np.append(y > 0, np.full(100, -1))
    entries = entries_for(["self-training", "label-spreading"], [], [])
    found = transduce_each(X[:10], y, X[10:], [e.method for e in entries.values()], settings)

    spread = LabelSpreading(gamma=(cell.delta / 4) ** -2).fit(X, partial_y).transduction_
    assert (found["label-spreading"].labels > 0).tolist() == spread[10:].tolist()
    svm = SVC(C=settings.C, gamma=cell.delta**-2)
    for _ in range(10):
        rest = np.flatnonzero(partial_y < 0)
        f = svm.fit(X[partial_y >= 0], partial_y[partial_y >= 0]).decision_function(X[rest])
        surest = np.argsort(-abs(f))[:10]
        partial_y[rest[surest]] = f[surest] > 0
    assert (found["self-training"].labels > 0).tolist() == partial_y[10:].tolist()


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
        ("own:broken", "own:broken.* raised ZeroDivisionError.* line 10 of own.py"),
        ("own:NUMBER", "own:NUMBER is no function"),
        ("own", "must be one of .*MODULE:FUNCTION"),
    ],
)
def test_a_bad_method_is_named(method, cause):
    with pytest.raises(ValueError, match=cause), parallel_config("threading"):
        run("out", methods=[method])


def test_every_method_has_a_look_of_its_own():
    methods = [*list(METHODS)[1:], *(f"own:method{i}" for i in range(5))]
    results = {"setting": {method: [1.0] for method in ["svm", *methods]}}
    points = gain_against_loss(results, Compared(["svm", *methods])).axes[0].lines[: len(methods)]
    assert len({(point.get_color(), point.get_marker()) for point in points}) == len(methods)
