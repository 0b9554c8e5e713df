"""One table gives the same features, and a model the same labels, in every format and dtype."""

import io
from datetime import datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.datasets import load_svmlight_file

from s3vm_ref import Columns, DoubtWarning, induce, load_model
from s3vm_ref.estimators import TableEncoder
from s3vm_ref.loading import columns_from_json

from ..helpers import ROOT
from .test_users_workbooks import by_xlsxwriter
from .test_workbooks import book_of, saved

COUNT = 12
LABELS = ["a", "b", *[None] * (COUNT - 2)]
DAYS = [datetime(2024, 1, 31), datetime(2024, 2, 1, 9, 30)]
SHARES = st.integers(0, 999).map(lambda n: n / 1000)
# For each kind of column: its values, how a text file may spell one, and the dtypes that hold them.
KINDS = {
    "share": (SHARES, lambda v: f"{v:.1%}", ["float32", "Float32", "double[pyarrow]", object]),
    "count": (st.integers(-99, 99), lambda v: f"{v}.0", ["Int8", "int64[pyarrow]", "category"]),
    "truth": (st.booleans(), str, ["boolean", "bool[pyarrow]", object]),
    "word": (st.sampled_from(["é", "no"]), str.upper, ["string", "string[pyarrow]", "category"]),
    "day": (
        st.sampled_from(DAYS),
        datetime.isoformat,
        ["datetime64[ns]", "datetime64[s]", "timestamp[us][pyarrow]", "category", object],
    ),
    "hour": (st.sampled_from([time(8), time(17, 30)]), lambda v: f"{v.hour}:{v:%M}", [object]),
    "grade": (st.just(None), lambda v: f"{v:.2f}" if v != "top" else v, [object, "category"]),
}


@st.composite
def tables(draw):
    table = {}
    for name, (values, _, _) in KINDS.items():
        table[name] = draw(st.lists(values, min_size=COUNT - 1, max_size=COUNT - 1))
        table[name].insert(draw(st.integers(2, COUNT - 1)), None)
    table["grade"] = draw(st.permutations([0.5, 2, "top"] * (COUNT // 3)))
    dtypes = {name: draw(st.sampled_from(kind[2])) for name, kind in KINDS.items()}
    return table, dtypes


def files_of(table):
    rows = [[*table, "label"], *zip(*table.values(), LABELS)]
    spelled = [["" if v is None else KINDS[n][1](v) for v in table[n]] for n in table]
    lines = [rows[0], *zip(*spelled, (label or "" for label in LABELS))]
    text = "".join(",".join(line) + "\n" for line in lines)
    with_commas = text.replace(",", ";").replace(".", ",")
    return [text.encode(), with_commas.encode(), saved(book_of(rows)), by_xlsxwriter(rows)]


@settings(max_examples=12)
@given(tables())
@pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")
def test_every_form_gives_the_same_features_and_labels(cli, label, document, drawn):
    table, dtypes = drawn
    frame = pd.DataFrame({name: pd.Series(table[name], dtype=dtypes[name]) for name in table})
    files, learned = files_of(table), Columns.learn(frame)
    X = learned.encode(frame)
    for file in files:
        examples = document(file).examples(None)
        assert_array_equal(examples.X, X)
        assert_array_equal(document(file).encode(learned).X, X)
        assert_array_equal(examples.columns.encode(frame), X)

    def predicted(done):
        return pd.read_csv(io.StringIO(done.out), sep=None, engine="python")["predicted"][
            2:
        ].tolist()

    expected = predicted(label(files[-1], "--save", "model.npz"))
    assert load_model("model.npz").predict(frame).labels[2:].tolist() == expected
    for file in files:
        Path("new").write_bytes(file)
        assert predicted(cli("apply", "model.npz", "new")) == expected


@pytest.mark.parametrize(
    "forms",
    [
        [[0.1, "x"], ["0.10", "X"], ["10%", b"x"], [Decimal("0.1"), "x"], [np.float32(0.1), "x"]],
        [
            [timedelta(hours=26), timedelta(0)],
            pd.to_timedelta([26, 0], "h").as_unit("ns"),
            ["1 days 02:00:00", "0 days 00:00:00"],
            ["26:00", "0:00:00"],
        ],
        [
            pd.DatetimeIndex(DAYS, tz="UTC"),
            ["2024-01-31 09:00:00+09:00", "2024-02-01T04:30-0500"],
            ["2024-01-31T00:00:00Z", "2024-02-01 09:30:00.000+00:00"],
        ],
        [[time(0, 5), time(12), time(17, 30)], ["12:05 AM", "12:00:00 PM", "5:30pm"]],
        [DAYS, ["2024/01/31", "2024/2/1 9:30 AM"]],
    ],
    ids=["numbers", "durations", "zones", "twelve hours", "slashes"],
)
def test_a_category_is_known_in_any_spelling(forms):
    learned = [Columns.learn({"c": [*form, *form]}) for form in forms]
    for columns in learned:
        assert columns == learned[0]
        for form in forms:
            assert_array_equal(columns.encode({"c": form}), columns.encode({"c": forms[0]}))


@pytest.mark.parametrize(
    "cells",
    [
        [" $1,200.00 ", " $(3.50)", " $-   "],
        ["$   1,200.00", "$   (3.50)", "$   -"],
        ["1.200,00 €", "-3,50 €", " -   € "],
        ["¥1,200", "-¥3.5", "¥0"],
    ],
)
def test_an_accounting_format_gives_the_numbers_behind_it(cells):
    assert Columns.learn({"x": cells}, "none").encode({"x": cells}).tolist() == [
        [1200],
        [-3.5],
        [0],
    ]


def test_a_model_from_a_workbook_reads_percent_signs(cli, label):
    rows = [["rate", "label"], [0.1, "low"], [0.12], [0.9, "high"], [0.8]]
    label(by_xlsxwriter(rows), "--save", "model.npz")
    Path("new.csv").write_text("rate\n12%\n85%\n")
    done = cli("apply", "model.npz", "new.csv")
    assert (done.out.split()[1:], "warning" in done.err) == (["12%,low,model", "85%,high,model"], 0)


def test_percentages_with_and_without_the_sign_are_refused(cli, label):
    assert "line 3, column 'x': 12% is read as 0.12" in label("x,label\n10,a\n90%,b\n15,\n").err
    assert "warning" not in label("x,label\n0,a\n90%,b\n0.15,\n").err
    label("x,label\n10,a\n90,b\n15,\n", "--save", "model.npz")
    Path("new.csv").write_text("x\n85%\n")
    assert "12% is read as 0.12" in cli("apply", "model.npz", "new.csv").err


def test_format_1_keeps_its_reading_and_warns_where_that_misleads(cli):
    release = ROOT / "tests" / "stored" / "release-2"
    for form, warns in (("xlsx", True), ("csv", False)):
        done = cli("apply", release / f"model-from-{form}.npz", release / "new-loans.csv")
        assert ("format 1 reads 12% as 12" in done.err) == warns

    def format_1(*categories):
        count = max(1, len(categories))
        numbers = {"fill": [0] * count, "origin": [0] * count, "spread": [1] * count}
        column = {"name": "c", "categories": [*categories], "decimal": None, **numbers}
        return columns_from_json({"kind": "table", "columns": [column]})

    assert format_1().encode({"c": np.array([5], "datetime64[us]")}).tolist() == [[5000]]
    assert format_1().encode({"c": np.float32([0.1])}).tolist() == [[float(np.float32(0.1))]]
    found = format_1("1", "1.0", "5.0000000000000000e-01").encode({"c": ["1", "1.0", 0.5]})
    assert found.tolist() == np.eye(3).tolist()


@pytest.mark.parametrize(
    ("learned", "new"),
    [
        ("x,y,label\n0.5,0,a\n2,0,b\n", "x;y\n1,250;0\n"),
        ("x;y;label\n0,5;0;a\n2;0;b\n", "x,y\n1.250,0\n"),
    ],
)
def test_a_models_decimal_mark_is_not_forced_on_another_kind_of_file(document, learned, new):
    columns = document(learned).examples("none").columns
    with pytest.raises(ValueError, match="add --decimal"):
        document(new).encode(columns)


def test_a_workbook_made_from_text_has_the_same_numbers(label, examples):
    text = "x;label\n1.250;a\n2,5;b\n0,30000000000000004;\n"
    label('x,label\n"1,250",a\n2.5,b\n', "-o", "grouped.xlsx")
    assert examples(Path("grouped.xlsx").read_bytes()).X.tolist() == [[1250], [2.5]]
    label(text.replace("1.250", "1.250 €"), "-o", "euros.xlsx")
    assert "'1.250 €' could have decimals" in label(Path("euros.xlsx").read_bytes()).err
    label(text, "-o", "out.xlsx")
    assert examples(Path("out.xlsx").read_bytes()).X.tolist() == [[1250], [2.5], [0.1 + 0.2]]


@pytest.mark.parametrize("zero_based", [True, "auto"])
def test_a_model_from_an_svmlight_file_takes_any_matrix(label, zero_based):
    done = label("1 1:5\n-1 4:2\n0 2:1 4:1\n0 1:4\n", "--save", "model.npz")
    expected = [line.split("predicted=")[1].split()[0] for line in done.out.splitlines()]
    model, X = load_model("model.npz"), load_svmlight_file("in.csv", zero_based=zero_based)[0]
    for rows in (X, X.toarray(), X.toarray().tolist(), sparse.coo_array(X)):
        assert model.predict(rows).labels.tolist() == expected
    with pytest.warns(DoubtWarning, match="new to the model and were left out: 3"):
        model.predict([[0, 1, 0, 1, 0]])


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas], ids=["polars", "Arrow"])
def test_a_table_of_another_library_is_read_as_one_of_pandas(convert):
    frame = pd.DataFrame(
        {
            "share": np.float32([0.1, 0.9, np.nan, 0.7]),
            "count": pd.array([1, None, 5, 3], dtype="Int64"),
            "word": pd.Categorical(["red", "blue", None, "red"]),
            "truth": pd.array([True, False, None, True], dtype="boolean"),
            "day": DAYS * 2,
            "zoned": pd.DatetimeIndex(DAYS * 2, tz="Asia/Tokyo"),
        }
    )
    columns = Columns.learn(frame)
    X = columns.encode(frame)
    assert Columns.learn(convert(frame)) == columns
    assert_array_equal(columns.encode(convert(frame.iloc[:, ::-1])), X)
    assert_array_equal(TableEncoder().fit_transform(convert(frame)), X)

    numbers = pd.DataFrame({"x": [0.0, 9], "y": [9, 0]})
    found = induce(convert(numbers), ["a", "b"], convert(numbers[["y", "x"]]))
    assert (found.labels.tolist(), found.model.names) == (["a", "b"], ("x", "y"))
    for table in (frame[["day"]], convert(frame[["day"]]), convert(frame[["count", "zoned"]])):
        with pytest.raises(ValueError, match="has dates or times"):
            induce(table, list("abab"), table)


def test_truth_values_are_one_and_zero_to_a_model():
    forms = [
        [True, False, np.nan],
        ["TRUE", "false", ""],
        [1, 0, None],
        np.ma.masked_equal([1, 0, 9], 9),
    ]
    for learned in forms:
        columns = Columns.learn({"c": learned}, "none")
        for form in forms:
            assert columns.encode({"c": form})[:, -1].tolist() == [1, 0, 0.5]


def test_a_name_that_starts_with_a_hash_is_found_in_either_form(document):
    text, table = "#items,label\n0,a\n9,b\n", {"#items": [0, 9]}
    assert document(text).examples("none").columns.encode(table).tolist() == [[0], [9]]
    assert document(text).encode(Columns.learn(table, "none")).X.tolist() == [[0], [9]]
