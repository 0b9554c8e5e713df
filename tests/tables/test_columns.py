import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse import csr_matrix

from s3vm_ref.base.arrays import dense
from s3vm_ref.loading import columns_from_json
from s3vm_ref.scaling import SCALINGS, scale_columns
from s3vm_ref.tables.features.columns import Columns
from s3vm_ref.tables.features.sparse_columns import SparseColumns

FRAME = pd.DataFrame(
    {
        "x": [0.1, 1.234, np.nan, 7.0],
        "n": pd.array([1, None, 5, 3], dtype="Int64"),
        "colour": pd.Categorical(["red", "blue", None, "red"]),
        "ok": [True, False, True, True],
    }
)
TEXT = {
    "OK": ["true", "FALSE", "True", "TRUE"],
    "other": list("abcd"),
    "colour": ["Red", "blue", "", "red "],
    "n": ["1", "NA", "5.0", "3"],
    "x": ["0,1", "1,234", "?", "7"],
}


def through_json(columns):
    return columns_from_json(json.loads(json.dumps(columns.to_json(), allow_nan=False)))


@pytest.mark.parametrize("scale", [None, *SCALINGS])
def test_any_form_of_the_same_rows_gets_the_same_bits(scale):
    columns = Columns.learn(FRAME, scale)
    X = columns.encode(FRAME)
    assert through_json(columns) == columns
    for table in (TEXT, FRAME.astype(object), FRAME.to_dict("list")):
        assert_array_equal(through_json(columns).encode(table), X)
    assert_array_equal(columns.encode(FRAME[2:]), X[2:])


@pytest.mark.parametrize("scale", SCALINGS)
def test_a_named_scale_is_that_of_scale_columns(scale):
    unscaled = Columns.learn(FRAME, "none").encode(FRAME)
    assert_allclose(unscaled[2], [8.334 / 3, 5, 1 / 3, 2 / 3, 0, 1])
    X = Columns.learn(FRAME, scale).encode(FRAME)
    assert_allclose(X, scale_columns(unscaled, scale), atol=1e-15)

    S = sparse.csr_matrix([[0, 2.0, 0, 1], [0, 5, 0, 0], [0, 0, 0, 3]])
    found = through_json(SparseColumns.learn(S, scale)).encode(S)
    assert_array_equal(dense(found), dense(scale_columns(S, scale))[:, [1, 3]])


def test_names_that_differ_only_in_case_are_kept_apart():
    columns = Columns.learn({"a": [1, 2], "A": [3, 4]}, "none")
    assert columns.encode({"A": [3], "a": [1]}).tolist() == [[1, 3]]
    with pytest.raises(ValueError, match="no column 'A'"):
        columns.encode({"a": [1]})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"colour": ["red", "pink", "", ""]}, r"'colour' has .* 'pink' \(row 1\)"),
        ({"x": [1, np.inf, 2, 3]}, "row 1, column 'x': the number is too large"),
        ({"n": [1, 2]}, "column 'n' has 2 cells, not 4"),
        ({"n": [[1], [2], [3], [4]]}, "1 dimension"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(change, cause):
    with pytest.raises(ValueError, match=cause):
        Columns.learn(FRAME).encode(TEXT | change)


@pytest.mark.parametrize(
    "change", [{"spread": [0]}, {"fill": []}, {"origin": [None]}, {"name": 1}, {"extra": 1}]
)
def test_a_damaged_record_is_refused(change):
    column = Columns.learn(FRAME).to_json()["columns"][0] | change
    broken = {"kind": "sparse", "indices": [2, 1], "spread": [1, 1]}
    for record in ({"kind": "table", "columns": [column]}, broken, {"kind": "other"}, None):
        with pytest.raises(ValueError, match="damaged"):
            columns_from_json(record)


@pytest.mark.parametrize("scale", ["minmax", "standard"])
@pytest.mark.parametrize("kind", [np.array, sparse.csr_matrix])
def test_scaling_undoes_any_unit(scale, kind):
    X = np.array([[0.0, 2], [3, 0], [1, 7]])
    found = scale_columns(kind(X * [1e-170, 1e130]), scale)
    assert_allclose(dense(found), dense(scale_columns(kind(X), scale)))


def test_by_default_flat_columns_and_categories_do_not_outweigh_the_rest():
    tailed = np.append(np.zeros(99), 8)
    table = {"tailed": tailed, "flat": [0, 10] * 50, "colour": ["red", "blue"] * 50}
    X = Columns.learn(table).encode(table)
    assert_allclose(X[-1], [1, 0.4, 0.2, 0])


def test_rows_without_names_are_no_table():
    for use in (Columns.learn, Columns.learn({"a": [1, 2]}).encode):
        with pytest.raises(ValueError, match="must be a DataFrame"):
            use(np.eye(2))


def test_a_model_of_format_1_finds_its_categories_as_they_were_spelled():
    categories = ["0.50", "1", "1.0", "no", "no."]
    column = {"name": "c", "categories": categories, "decimal": None}
    column |= {"fill": [0.2] * 5, "origin": [0] * 5, "spread": [1] * 5}
    columns = columns_from_json({"kind": "table", "columns": [column]})
    X = columns.encode({"c": [".5", "1", "1.0", "No", "No."]})
    assert_allclose(X, np.eye(5))


def test_a_code_in_a_sparse_matrix_of_integers_gets_its_whole_fill():
    columns = SparseColumns.learn(csr_matrix(np.c_[[*[2.0, 3.0] * 20, -999]]), "none")
    assert columns.select(csr_matrix([[-999]]))[0].toarray().tolist() == [[2.5]]
