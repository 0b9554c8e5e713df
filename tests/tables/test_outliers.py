"""Far numbers, and codes for a missing value."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from s3vm_ref import Columns, DoubtWarning, load_model
from s3vm_ref.tables.features.outliers import is_code

from .test_real_work import TRUTH, result, two_classes

NUMBERS = st.integers(-20, 20) | st.integers(-(10**7), 10**7) | st.sampled_from([99, 999, -999])


@given(st.lists(NUMBERS, min_size=2, max_size=40), st.lists(NUMBERS, max_size=10))
@pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")
def test_different_numbers_stay_apart_and_in_order_unless_one_is_missing(learned, new):
    columns, values = Columns.learn({"x": learned}), np.unique([*learned, *new]).astype(float)
    features, missing = columns.encode({"x": values})[:, 0], columns.columns[0].are_codes(values)
    assert np.all(np.diff(features[~missing]) > 0)
    assert np.all(is_code(values[missing]))
    assert np.all(features[missing] == columns.encode({"x": [np.nan]})[0, 0])


@given(st.integers(20, 200), st.floats(-1e100, 1e100), st.integers(0, 1000))
@pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")
def test_one_cell_of_any_size_leaves_the_others_most_of_their_spread(count, far, seed):
    others = np.random.default_rng(seed).normal(170, 10, count)
    before, after = (
        Columns.learn({"x": x}).encode({"x": others}) for x in (others, [*others, far])
    )
    assert np.ptp(after) > np.ptp(before) / 3


@pytest.mark.parametrize(
    ("column", "far"),
    [
        ("a", {50: 9999}),
        ("a", {50: 99}),
        ("a", {3: -999}),
        ("a", {50: 1e30}),
        ("b", {50: 1e30}),
        ("a", {50: 9999, 60: -999, 70: 99999}),
        ("a", dict(zip(range(56, 60), [50, 200, 900, 4000]))),
        ("a", dict(zip(range(52, 60), range(3993, 4001)))),
        ("a", dict.fromkeys(range(50, 200, 5), -999)),
        ("b", dict.fromkeys(range(50, 170), -999)),
        ("b", dict.fromkeys(range(50, 90), 998) | dict.fromkeys(range(90, 130), 9999)),
    ],
)
def test_a_few_cells_do_not_spoil_the_other_rows(label, column, far):
    frame, others = two_classes(), ~np.isin(np.arange(200), list(far))
    frame.loc[list(far), column] = list(far.values())
    done = label(frame.to_csv(index=False))
    assert np.mean((result(done)["predicted"] == "q")[others] == TRUTH[others]) > 0.97
    for said in (done.err, label(frame.to_csv(index=False), "--scale", "minmax").err):
        assert f"column {column!r}: " in said and "lies far from the other numbers" in said


@pytest.mark.parametrize("far", [(99, 999), (100, 200), (100, 1000), (999, 9999)])
def test_two_distant_classes_stay_apart(label, far):
    prices = [(*far, 0, 5, 9, 12, 0, 5, 9, 12)[row % 10] for row in range(200)]
    truth = [dict(zip(far, ("middle", "high"))).get(price, "low") for price in prices]
    table = pd.DataFrame({"price": prices, "label": truth[:20] + [""] * 180})
    X = Columns.learn(table[["price"]], keep=["price"]).encode(table)
    assert_allclose(X[:, 0] / X.max(), np.divide(prices, far[1]))
    assert result(label(table.to_csv(index=False)))["predicted"].tolist() == truth


@pytest.mark.parametrize("code", [-999, -99, 999, 9999, -9999.9, 99999, -1, -888, -32768])
@pytest.mark.parametrize("scale", [None, "standard"])
def test_a_lone_code_is_a_missing_cell_in_any_table(code, scale):
    heights = np.linspace(150, 190, 30).tolist()
    with_gap = Columns.learn({"x": [*heights, None]}, scale)
    expected = with_gap.encode({"x": [*heights, None]})
    for learned in ([*heights, code], [*heights, None]):
        with pytest.warns(DoubtWarning, match="row 30, column 'x'.* read as a missing cell"):
            X = Columns.learn({"x": learned}, scale).encode({"x": [*heights, code]})
        assert_array_equal(X, expected)


def test_a_code_that_is_meant_can_be_kept(document):
    text = "x,label\n150,a\n190,b\n160,\n170,\n180,\n-999,\n"
    assert document(text).examples("none").X[-1] == 170
    assert document(text, keep=["X"]).examples("none").X[-1] == -999


@pytest.mark.parametrize("values", [[0] * 99 + [50], [0] * 99 + [999], [1, 2, 500], range(90, 110)])
def test_an_ordinary_column_is_only_stretched(values):
    X = Columns.learn({"x": values}).encode({"x": values})[:, 0]
    assert_allclose(X / X.max(), (np.array(values) - min(values)) / np.ptp(values))


def test_a_code_in_an_svmlight_file_is_missing_to_the_model_too(label, cli):
    rows = [f"{(1, -1, 0)[i % 3]} 1:{i} 2:{9999 if i == 7 else 1 + i % 2}\n" for i in range(12)]
    assert "At index 2, 9999 was read as a" in label("".join(rows), "--save", "model.npz").err
    assert_allclose(load_model("model.npz").columns.encode([[0, 7, 9999]]).data, [7, 16 / 11])
    assert "line 8, index 2: 9999 is one of 1" in label("".join(rows), "--keep", 2).err


@pytest.mark.parametrize("far", [6, 9999])
def test_a_far_row_is_not_confident_even_if_the_model_met_a_code(cli, label, far):
    frame = two_classes()
    frame.loc[51, "a"] = far
    label(frame.to_csv(index=False), "--save", "model.npz")
    Path("new.csv").write_text("a,b\n6,0\n5000,0\n-5000,0\n")
    done = cli("apply", "model.npz", "new.csv", "--confidence")
    assert (result(done)["confidence"] > 0.5).tolist() == [True, False, False]
    assert "column 'a' in 2" in done.err
