"""What a release has stored must open in every later one. Never regenerate a file in stored/."""

import json
import shutil

import pytest

from s3vm_ref.experiments import runner
from s3vm_ref.experiments import runs as cells
from s3vm_ref.experiments.data import load
from s3vm_ref.experiments.journal import Journal
from s3vm_ref.testing import COMPONENTS
from s3vm_ref.testing.engine.trial import Trial
from s3vm_ref.testing.engine.wire import read_cases

from .helpers import ROOT

STORED = ROOT / "tests" / "stored"


@pytest.mark.parametrize(
    ("name", "file"),
    [*((name, f"vectors-1/{name}.jsonl") for name in COMPONENTS), ("s3vm-us", "failure-1.jsonl")],
)
def test_vectors_and_failures_of_format_1(name, file):
    component, lines = COMPONENTS[name], (STORED / file).read_text().splitlines()
    cases = read_cases(component, STORED / file)
    assert len(cases) == len(lines) > 0
    for (case, tolerance), line in zip(cases, lines):
        component.verify(case, json.loads(line)["expected"])
        Trial(component, component.reference, tolerance).judge(case)


def test_a_failure_on_rows_that_needs_an_earlier_call():
    component = COMPONENTS["dual"].taking("rows")
    cases = read_cases(component, STORED / "failure-1-rows.jsonl")
    assert [list(case) for case, _ in cases] == [["X", "y", "C", "kernel", "width"]] * 2
    for case, tolerance in cases:
        Trial(component, component.reference, tolerance).judge(case)


def test_a_reproduce_folder_of_format_1(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "draw_figures", lambda *_: None)
    monkeypatch.setattr(cells, "REVISION", 1)  # A later one computes the cells again, by design.
    out, totals = shutil.copytree(STORED / "reproduce-1", tmp_path / "out"), []
    runner.reproduce(
        [load("bci")], out, labels=[10], progress=lambda _, total: totals.append(total)
    )
    assert totals == [0]
    assert (out / "results.csv").read_text() == (STORED / "reproduce-1" / "results.csv").read_text()


def test_only_the_cells_of_a_redefined_method_are_computed_again(tmp_path):
    line = {
        "format": 1,
        "key": "old",
        "accuracy": {"svm": 70, "blend": 75, "s3vm-us over blend": 72},
    }
    (tmp_path / "cells.jsonl").write_text(json.dumps(line) + "\n")
    Journal(tmp_path).add("new", {"blend": 80})
    assert Journal(tmp_path).accuracy == {"old": {"svm": 70}, "new": {"blend": 80}}
