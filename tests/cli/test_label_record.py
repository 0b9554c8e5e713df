"""What `label` says about a run: the estimate, the forecast, the summary and the report."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from s3vm_ref import transduce
from s3vm_ref.cli import terminal
from s3vm_ref.cli.label import command
from s3vm_ref.pipeline import METHODS

from .test_label import SMALL, as_table, columns


def one_feature(values, labels):
    return as_table(np.array(values, dtype=float)[:, None], labels)


def test_the_estimate_names_a_slip_and_each_class_s_recall(label):
    labels = [*"aaabaaaa", *"bbbbbb", ""]
    said = label(one_feature([*range(8), *range(50, 57)], labels), "--estimate").err
    assert "lowest first: b 86% (6 of 7), a 100% (7 of 7)." in said
    assert "may be wrong: line 5 (b, but like a)." in said
    assert "commonest class, a, would get 50%" in said
    assert re.search("too low if suggested .* class that has no label.* --audit", said)
    assert "warning" not in said


def test_a_method_that_does_not_beat_the_commonest_class_is_warned_of(label):
    said = label(one_feature(range(17), [*"aaab" * 4, ""]), "--estimate").err
    assert re.search("warning: s3vm-us does not beat .* commonest class, a, would get 75%", said)


def test_class_weight_reaches_the_library_or_is_refused_by_name(label):
    X, y = np.linspace(0, 1, 40)[:, None], np.array([*"aaaaaaaabaab"])
    text = as_table(np.vstack([X[:36:3], X]), [*y, *[""] * 40])
    found = [
        columns(label(text, "--method", "svm", "--C", 1, *flags).out)["predicted"][12:].tolist()
        for flags in ([], ["--class-weight", "balanced"])
    ]
    assert (
        found[1] == transduce(X[:36:3], y, X, "svm", C=1, class_weight="balanced").labels.tolist()
    )
    assert found[0].count("b") < found[1].count("b")
    done = label("", "--method", "s4vm", "--class-weight", "balanced")
    assert (done.status, "s4vm cannot take --class-weight" in done.err) == (2, True)


@pytest.fixture
def no_memory(monkeypatch):
    def fail(*_, **__):
        raise MemoryError("Unable to allocate")

    monkeypatch.setattr(command, "induce", fail)


def test_a_large_run_is_forecast_and_so_is_a_lack_of_memory(label, no_memory):
    done = label("x,label\n0,a\n1,b\n" + "0.5,\n" * 19_998)
    *_, before, after = done.err.splitlines()
    assert before.startswith("s3vm-us on 20,000 rows takes about 3.2 GB")
    assert after.startswith("error: memory ran out: s3vm-us on 20,000 rows takes about 3.2 GB")
    assert f"--sample {METHODS['s3vm-us'].sample}" in before
    assert (done.status, after.split(". ")[-1]) == (2, before.split(". ")[-1])


def test_a_small_run_is_not_forecast(label):
    assert "memory" not in label(one_feature(range(7), [*"aaabbb", ""])).err


def test_a_log_gets_a_few_lines_of_progress(monkeypatch, capsys):
    clock = iter(range(0, 1000, 10))
    monkeypatch.setattr(terminal, "monotonic", lambda: next(clock))
    with terminal.progress_bar("fit") as progress:
        for done in range(1, 11):
            progress(done / 10)
    assert capsys.readouterr().err == "fit: 30% after 00:30\nfit: 60% after 01:00\n"


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("x,label\n0,a\n10,b\n3,\n4,\n9,\n", "3,,", "3,b,"),
        ("-1 1:1\n1 1:11\n0 1:4\n0 1:5\n0 1:10\n", "0 1:4", "1 1:4"),
    ],
)
def test_a_second_run_says_how_many_predictions_changed(label, text, old, new):
    first = label(text, "--C", 1000, "--method", "svm")
    assert "earlier run" not in first.err
    assert "0 of 3 predictions changed" in label(first.out, "--C", 1000, "--method", "svm").err
    again = label(first.out.replace(old, new), "--C", 1000, "--method", "svm")
    assert "1 of 2 predictions changed" in again.err


@pytest.mark.parametrize(("features", "classes"), [(2000, 2), (2, 100)])
def test_the_summary_fits_a_screen_and_the_report_has_it_all(label, features, classes):
    rng, y = np.random.default_rng(0), np.arange(2 * classes + 8) % classes
    X = (rng.normal(size=(len(y), features)) + y[:, None]).round(2).astype(object)
    X[-1, 1:] = ""
    labels = [f"class {c}" for c in y[:-8]] + [""] * 8
    flags = ["--estimate", "--method", "svm"] if classes == 2 else ["--method", "s3vm-p"]
    said = label(as_table(X, labels), *flags, "--report", "report.json").err.splitlines()
    assert sum(len(line) // 100 + 1 for line in said) <= 24
    report = json.loads(Path("report.json").read_text())
    assert len(report["columns"]["used"]) == features
    assert len(report["figures"]["predicted"]) == classes


def test_the_report_holds_the_settings_warnings_and_figures(label):
    label(SMALL, "--C", 1e-9, "--estimate", "--report", "report.json")
    report = json.loads(Path("report.json").read_text())
    assert (report["version"], report["command"], report["settings"]["C"]) == (1, "label", 1e-9)
    assert report["columns"] == {"label": "label", "used": ["x"], "features": 1}
    assert report["figures"]["labeled"] == {"a": 1, "b": 1}
    assert [warning[:12] for warning in report["warnings"]] == ["the kernel c", "no label can"]
    assert "never overwritten" in label(SMALL, "--report", "in.csv").err


def test_one_misspelled_label_is_named_and_hides_no_other_warning(label):
    labels = [*["Adelie"] * 4, *["Gentoo"] * 4, "Gentto", *[""] * 100]
    said = label(one_feature([0, 1, 2, 3, 20, 21, 22, 23, 21, *[1, 21] * 50], labels)).err
    warning, other = (line for line in said.splitlines() if line.startswith("warning"))
    assert "'Gentto' has 1 label(s), and resembles 'Gentoo', which has 4" in warning
    assert "got 0 of 100" in other
