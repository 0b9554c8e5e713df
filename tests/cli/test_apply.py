from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from s3vm_ref import load_model
from s3vm_ref.pipeline import METHODS

from .test_label import columns
from .test_label_options import GIVEN, TABLE

MIXED = "size,colour,label\n0,red,small\n10,blue,=1+1\n1,red,\n9,blue,\n,blue,\n2,red,\n"


@pytest.fixture
def apply(cli):
    def run(text, *flags):
        Path("new.csv").write_text(text)
        return cli("apply", "model.npz", "new.csv", *flags)

    return run


@pytest.mark.parametrize("method", METHODS)
def test_the_model_repeats_the_predictions_of_label(label, apply, method):
    flags = "--method", method, "--sample", 30, "--confidence", "--save", "model.npz"
    first = columns(label(TABLE, *flags).out)
    header, *rows = TABLE.splitlines()
    reordered = [",".join(row.split(",")[-2::-1]) for row in [header, *np.array(rows)[~GIVEN]]]
    again = columns(apply("\n".join(reordered), "--confidence").out)
    for name in ("predicted", "confidence"):
        assert again[name].tolist() == first[name][~GIVEN].tolist()
    assert set(again["source"]) == {"model"}


def test_the_library_applies_the_commands_model(label, apply):
    label(MIXED, "--save", "model.npz")
    done = apply("id;Colour;size\nx;RED;0,5\ny;blue;\n")
    assert done.out.splitlines()[1:] == ["x;RED;0,5;small;model", "y;blue;;=1+1;model"]
    frame = pd.DataFrame({"colour": ["red", "blue"], "size": [0.5, None]})
    assert load_model("model.npz").predict(frame).labels.tolist() == ["small", "=1+1"]


def test_an_svmlight_model(label, apply):
    label("1 1:5\n-1 7:2\n0 7:1\n0 1:4\n", "--save", "model.npz")
    assert apply("0 7:3 9:1\n0 1:6\n").out.splitlines() == [
        "0 7:3 9:1 # predicted=-1 source=model",
        "0 1:6 # predicted=1 source=model",
    ]


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("size,hue\n1,red\n", [], "no column 'colour'"),
        ("size,colour\n1,green\n", [], "green"),
        ("size,colour\n1,red\n", ["-o", "model.npz"], "is an input"),
        ("size,colour\n1,red\n", ["-o", "new.csv"], "never overwritten"),
    ],
)
def test_a_refusal_names_its_cause_and_loses_nothing(label, apply, text, flags, cause):
    label(MIXED, "--save", "model.npz")
    before, done = Path("model.npz").read_bytes(), apply(text, *flags)
    assert (done.status, done.out, Path("model.npz").read_bytes()) == (2, "", before)
    assert cause in done.err


def test_filled_cells_and_rows_that_are_no_data_are_reported(label, apply):
    label(MIXED, "--save", "model.npz")
    err = apply("id,size,colour\np,1,red\nq,,\nr,8,blue\nTotal,9,\n").err
    assert "Column 'size': 1 missing cell(s) filled" in err
    assert "have no feature, first on line 3" in err
    assert "The totals on line 5 were left out" in err


def test_features_become_numbers_in_a_workbook(label, apply):
    label(MIXED, "--save", "model.npz")
    apply("id;Size;colour\n1,10;1,50;red\n", "-o", "out.xlsx")
    assert list(load_workbook("out.xlsx").active.values)[1][:2] == ("1,10", 1.5)


def test_a_single_column_is_written_with_commas(label, apply):
    label("x,label\n0,a\n9,b\n1,\n", "--save", "model.npz")
    assert apply("x\n8\n").out == "x,predicted,source\n8,b,model\n"
