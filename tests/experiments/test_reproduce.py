import csv
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import SVC

from s3vm_ref.base.folds import deal_folds
from s3vm_ref.cli.main import main
from s3vm_ref.experiments import runner
from s3vm_ref.experiments.data import Dataset, load
from s3vm_ref.experiments.figures import learning_curve
from s3vm_ref.experiments.journal import Journal
from s3vm_ref.experiments.markdown import as_markdown
from s3vm_ref.experiments.moons import THREE_MOONS, TWO_MOONS
from s3vm_ref.experiments.protocols import COSTS, WIDTHS, Grid, choose
from s3vm_ref.experiments.results import Compared, Setting, published
from s3vm_ref.experiments.runs import cells_of
from s3vm_ref.experiments.significance import verdict

from ..helpers import real_rows


@pytest.fixture
def no_figures(monkeypatch):
    monkeypatch.setattr(runner, "draw_figures", lambda *_: None)


def small_set():
    data = load("heart-statlog")
    return Dataset("mine", data.X[:40], data.y[:40])


def run(out, data=None, **options):
    """The results, and the number of cells that had to be computed."""
    totals = []
    options = {"labels": [10], "methods": [], "jobs": 2} | options
    results = runner.reproduce(
        [data or small_set()], out, progress=lambda _, n: totals.append(n), **options
    )
    return results, totals[0]


def test_a_real_slice_lands_on_the_papers_figures(tmp_path):
    assert main(["reproduce", "--datasets", "bci", "--labels", "10", "--out", str(tmp_path)]) == 0
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert list(rows[0]) == ["dataset", "n_labeled", "kernel", "split", "method", "accuracy"]
    assert len(rows) == 2 * 12 * 5
    for method, worst in {"svm": 0.6, "tsvm": 1.0, "s3vm-c": 2.1, "s3vm-us": 1.5}.items():
        for kernel in ("linear", "gaussian"):
            ours = [
                float(r["accuracy"]) for r in rows if (r["method"], r["kernel"]) == (method, kernel)
            ]
            assert abs(np.mean(ours) - published()[Setting("bci", 10, kernel), method]) <= worst
    pictures = {path.stem for path in tmp_path.glob("*.png")}
    assert pictures == {"figure1", "figure2", "figure3", "gains", "safety"}
    assert {path.stem for path in tmp_path.glob("*.pdf")} == pictures
    assert "heart, ethn" in (tmp_path / "tables.md").read_text(encoding="utf-8")


def test_text_shows_the_gain_that_the_paper_reports():
    """On bci every method is near chance. Here S3VM-us gains 3.3 points, by merge steps only."""
    cells = [cell for cell in cells_of(load("text"), [10], "tables", 0) if cell.kernel == "linear"]
    found = [cell.run(["svm", "s3vm-us"])[1] for cell in cells]
    for method, worst in {"svm": 0.6, "s3vm-us": 1.5}.items():
        ours = np.mean([accuracy[method] for accuracy in found])
        assert abs(ours - published()[Setting("text", 10, "linear"), method]) <= worst


@pytest.mark.filterwarnings("ignore:.*tasks")
def test_an_interrupted_run_resumes_and_jobs_do_not_matter(tmp_path, no_figures):
    def interrupt(done, total):
        if done == 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        runner.reproduce(
            [small_set()], tmp_path / "a", labels=[10], methods=["tsvm"], progress=interrupt
        )
    with (tmp_path / "a" / "cells.jsonl").open("a") as journal:
        journal.write('{"format": 1, "ke')
    resumed, computed = run(tmp_path / "a", methods=["tsvm"])
    assert computed == 40
    assert run(tmp_path / "a", methods=["tsvm"]) == (resumed, 0)
    assert run(tmp_path / "b", methods=["tsvm"], jobs=1) == (resumed, 60)


def test_cells_are_not_reused_under_other_settings():
    def keys(data, protocol="tables", seed=0):
        return {cell.key for cell in cells_of(data, [10], protocol, seed)}

    data, bci = small_set(), load("bci")
    assert len(keys(data)) == 60
    assert keys(data) == keys(small_set())
    for other in (
        keys(data, seed=1),
        keys(data, "defaults"),
        keys(Dataset("mine", data.X, -data.y)),
    ):
        assert keys(data).isdisjoint(other)
    assert len(keys(bci) & keys(bci, "text")) == 12  # They differ for the Gaussian kernel only.


def test_a_users_sets_are_added_and_a_missing_one_is_named(
    tmp_path, monkeypatch, capsys, no_figures
):
    monkeypatch.chdir(tmp_path)
    data = small_set()
    savemat("heart.mat", {"X": data.X, "y": data.y})
    np.savetxt(
        "mine.csv",
        np.c_[data.X, data.y],
        delimiter=";",
        header=";".join("abcdefghijklmn"),
        comments="",
    )
    flags = "--data-dir . --labels 10 --methods svm --out out --datasets heart ethn mine"
    assert main(["reproduce", *flags.split()]) == 0
    assert "Not run: ethn" in capsys.readouterr().err
    assert {line.split(",")[0] for line in Path("out/results.csv").read_text().split()} == {
        "dataset",
        "heart",
        "mine",
    }
    shutil.copy("mine.csv", "wdbc.csv")
    assert main(["reproduce", *flags.split()]) == 2


def test_any_number_of_labels_has_seeded_splits_and_several_make_a_learning_curve(tmp_path):
    bci = load("bci")
    L, U = bci.split(20, 3)
    assert (len(L), sorted([*L, *U])) == (20, list(range(400)))
    assert L.tolist() == bci.split(20, 3)[0].tolist() != bci.split(20, 3, seed=1)[0].tolist()

    results, _ = run(tmp_path, bci, labels=np.array([20, 4]), protocol="defaults")
    assert [setting.n_labeled for setting in results] == [4, 20]
    assert "## 20 labels" in (tmp_path / "tables.md").read_text(encoding="utf-8")
    (line,) = learning_curve(results, Compared(["svm"])).axes[0].lines
    assert line.get_xydata().tolist() == [
        [s.n_labeled, np.mean(r["svm"])] for s, r in results.items()
    ]
    assert len(list(tmp_path.glob("learning-curve.p*"))) == 2
    assert run(tmp_path, bci, labels=[20], protocol="defaults")[1] == 0
    assert not list(tmp_path.glob("learning-curve.*"))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--labels 1", "at least 2, not 1"),
        ("--labels 232", "house has 232 rows, too few"),
        ("--baseline blend", "among the methods that run, must be one of svm, tsvm"),
        ("--names blend=Blend", "each method in names must be one of svm"),
        ("--names TSVM", "must be like"),
        ("--proposals blend", "proposals need rules"),
        ("--rules blend", "s3vm-us, MODULE:FUNCTION, not 'blend'"),
        ("--rules s3vm-us --proposals forest", "label-spreading, MODULE:FUNCTION, not 'forest'"),
    ],
)
def test_a_bad_flag_is_refused_before_any_work(tmp_path, capsys, flags, cause):
    out = tmp_path / "out"
    assert main(["reproduce", "--datasets", "house", "--out", str(out), *flags.split()]) == 2
    assert cause in capsys.readouterr().err
    assert not out.exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"datasets": [small_set(), small_set()]}, "a name of its own"),
        ({"datasets": "house"}, "datasets must be a list"),
        ({"labels": 10}, "labels must be a list"),
        ({"rules": max}, "rules must be a list"),
    ],
)
def test_a_bad_argument_is_refused(tmp_path, options, cause):
    with pytest.raises(ValueError, match=cause):
        runner.reproduce(**{"datasets": ["house"], "out": tmp_path} | options)


def test_a_journal_from_a_newer_release_is_refused(tmp_path):
    (tmp_path / "cells.jsonl").write_text('{"format": 2}\n')
    with pytest.raises(ValueError, match="newer release"):
        Journal(tmp_path)


def test_cross_validation_is_a_grid_search_on_the_labeled_rows():
    X, y, _ = real_rows("ionosphere", 100)
    folds = np.empty(100, dtype=int)
    for fold, rows in enumerate(deal_folds(np.random.default_rng(0).permutation(100), y, 5)):
        folds[rows] = fold
    assert np.ptp(np.bincount(folds)) == 0
    assert np.ptp(np.bincount(folds[y > 0])) <= 1
    grid = [{"C": [C], "gamma": [(2.0 * width) ** -2]} for width in WIDTHS for C in COSTS]
    best = GridSearchCV(SVC(), grid, cv=PredefinedSplit(folds)).fit(X[:100], y).best_params_
    X[100:] = np.nan
    C, width = choose(Grid(COSTS, WIDTHS), "gaussian", X, y, 2.0, 0)
    assert (C, width**-2) == (best["C"], best["gamma"])


@pytest.mark.parametrize(
    ("gain", "expected"),
    # With three splits, t must pass 4.30: these have t = 5.2 and 3.5.
    [([0, 0, 0], 0), ([1, 1, 1], 1), ([2, 3, 4], 1), ([-2, -3, -4], -1), ([1, 2, 3], 0)],
)
def test_the_paired_t_test(gain, expected):
    svm = np.array([50.1, 70.2, 90.3])
    assert verdict({"svm": svm, "other": svm + gain}, "other") == expected


def test_the_tables_put_the_papers_figure_beside_ours():
    setting = Setting("digit1", 10, "gaussian")
    text = as_markdown(
        {setting: {"svm": [70, 72, 74], "tsvm": [68, 69, 70]}}, Compared(["svm", "tsvm"]), "tables"
    )
    assert "| digit1 | gaussian | 72.0 ± 2.0 (75.0) | 69.0 ± 1.0 ▼ (" in text
    assert "| tsvm | 0/0/1 | -3.00 |" in text
    assert "| digit1, 10, gaussian | svm | -3.0 |" in text


def fixed_and_broke(moons):
    truth, counts = moons.rows()[3], {}
    for method, result in moons.run().items():
        right = (result.labels == truth)[result.labels != result.svm_labels]
        counts[method] = (right.sum(), (~right).sum())
    return counts


def test_three_moons_show_that_s3vm_us_keeps_most_of_the_good():
    counts = fixed_and_broke(THREE_MOONS)
    assert min(counts["tsvm"]) > 0
    assert counts["s3vm-us"][0] > max(counts["s3vm-c"][0], counts["s3vm-p"][0])
    assert counts["s3vm-us"][1] == counts["s3vm-c"][1] == counts["s3vm-p"][1] == 0


def test_two_moons_show_that_only_s3vm_us_escapes_the_harm():
    counts = fixed_and_broke(TWO_MOONS)
    for method in ("tsvm", "s3vm-c", "s3vm-p"):
        assert counts[method][1] > counts[method][0]
    assert counts["s3vm-us"][1] == 0


@pytest.mark.parametrize(
    "content",
    [b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + bytes(400), b"# Created by Octave", b""],
    ids=["7.3", "Octave's text", "empty"],
)
def test_a_matlab_file_that_cannot_be_read_gets_one_line(tmp_path, capsys, content):
    (tmp_path / "mine.mat").write_bytes(content)
    flags = ["--data-dir", str(tmp_path), "--datasets", "mine", "--out", str(tmp_path / "out")]
    assert main(["reproduce", *flags]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "save('mine.mat', 'X', 'y', '-v7')" in line
