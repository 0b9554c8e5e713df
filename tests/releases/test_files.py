"""The results and saved models of earlier releases are read, and made again, as they were."""

import pandas as pd
import pytest

from s3vm_ref import Columns
from s3vm_ref.kernels import distances, mean_distance

from ..helpers import ROOT
from .files import EVERY_COLUMN, FORMATS, MODEL_METHODS, run

RELEASE = ROOT / "tests" / "stored" / "release-3"
METHODS = [path.stem.removeprefix("labeled-by-") for path in sorted(RELEASE.glob("labeled-by-*"))]


def assert_same_answers(path, released):
    now, then = pd.read_csv(path), pd.read_csv(released)
    assert list(now) == list(then)
    added = slice("predicted", None)
    # Numbers are written with four digits, and another processor may round the last one otherwise.
    pd.testing.assert_frame_equal(now.loc[:, added], then.loc[:, added], rtol=2e-3, atol=2e-4)


@pytest.mark.parametrize("method", [method for method in METHODS if method != "blend"])
def test_label_writes_the_released_result(tmp_path, method):
    out = tmp_path / "out.csv"
    flags = "--method", method, "-o", out, *EVERY_COLUMN
    if method == "propagation":  # on the graph that was its default
        table = pd.read_csv(RELEASE / "loans.csv").drop(columns="label")
        X = Columns.learn(table).encode(table)
        flags += "--graph-width", mean_distance(distances(X)) / 4
    run("label", RELEASE / "loans.csv", *flags)
    assert_same_answers(out, RELEASE / f"labeled-by-{method}.csv")


@pytest.mark.parametrize("result", ["labeled.xlsx", *(f"labeled-by-{m}.csv" for m in METHODS)])
def test_no_column_of_a_released_result_becomes_a_feature(tmp_path, result):
    run("label", RELEASE / result, "-o", tmp_path / "out.csv", *EVERY_COLUMN)
    assert_same_answers(tmp_path / "out.csv", RELEASE / "labeled-by-s3vm-us.csv")


@pytest.mark.parametrize("release", ["release-2", "release-3"])
@pytest.mark.parametrize("form", FORMATS)
def test_a_released_model_with_a_percent_column_keeps_its_answers(tmp_path, release, form):
    stored = RELEASE.parent / release
    model, new = stored / f"model-from-{form}.npz", stored / f"new-loans.{form}"
    run("apply", model, new, "-o", tmp_path / "out.csv", "--confidence")
    assert_same_answers(tmp_path / "out.csv", stored / f"applied-from-{form}.csv")


@pytest.mark.parametrize("method", MODEL_METHODS)
def test_a_released_model_reads_every_kind_of_cell_as_it_did(tmp_path, method):
    model, out = RELEASE / f"parcels-{method}.npz", tmp_path / "out.csv"
    run("apply", model, RELEASE / "new-parcels.csv", "-o", out, "--confidence")
    assert_same_answers(out, RELEASE / f"parcels-{method}.csv")


def test_a_released_audit_reads_its_answers_as_it_did(tmp_path):
    run("audit", RELEASE / "checked.csv", "-o", tmp_path / "final.csv")
    assert (tmp_path / "final.csv").read_text() == (RELEASE / "final.csv").read_text()


@pytest.mark.parametrize(("version", "new"), [(2, "new-loans.csv"), (3, "new-parcels.csv")])
def test_the_sample_of_each_format_of_models_keeps_its_answers(tmp_path, version, new):
    stored, out = RELEASE.parent / f"model-{version}", tmp_path / "out.csv"
    run("apply", stored / "table.npz", RELEASE / new, "-o", out, "--confidence")
    assert_same_answers(out, stored / "applied.csv")
