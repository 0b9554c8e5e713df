"""Stray cells, columns of many categories, and categories that a model has not seen."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from s3vm_ref import Columns, DoubtWarning, load_model
from s3vm_ref.base.arrays import dense
from s3vm_ref.base.scaling import ordinary_range
from s3vm_ref.experiments.data import BUNDLED, load

TRUTH = np.arange(200) % 2


def two_classes():
    rng = np.random.default_rng(0)
    labels = np.where(np.arange(200) < 10, np.array(["p", "q"])[TRUTH], "")
    return pd.DataFrame({"a": rng.normal(6 * TRUTH), "b": rng.normal(size=200), "label": labels})


def result(done):
    assert done.status == 0, done.err
    return pd.read_csv(io.StringIO(done.out), keep_default_na=False)


@pytest.mark.parametrize(
    ("column", "strays"),
    [
        ("a", {50: 9999}),
        ("a", {50: 99}),
        ("a", {3: -999}),
        ("b", {50: 1e30}),
        ("a", {50: 9999, 60: -999, 70: 99999}),
        ("a", dict.fromkeys(range(50, 200, 5), -999)),
        ("b", dict.fromkeys(range(50, 170), -999)),
        ("b", dict.fromkeys(range(50, 90), 998) | dict.fromkeys(range(90, 130), 9999)),
    ],
)
def test_a_few_cells_do_not_spoil_the_other_rows(label, column, strays):
    frame, others = two_classes(), ~np.isin(np.arange(200), list(strays))
    frame.loc[list(strays), column] = list(strays.values())
    done = label(frame.to_csv(index=False))
    assert np.mean((result(done)["predicted"] == "q")[others] == TRUTH[others]) > 0.97
    warning = (
        f"warning: line {min(strays) + 2}, column {column!r}: {strays[min(strays)]:g} lies far"
    )
    assert warning in done.err
    assert warning in label(frame.to_csv(index=False), "--scale", "minmax").err


@pytest.mark.parametrize("others", [[1, 2, 3, 4], [0] * 96 + [1] * 3])
def test_a_code_for_missing_needs_few_other_values(others):
    assert ordinary_range(np.array([*others, 9999.0])) == (min(others), max(others))


@pytest.mark.parametrize("high", [200, 1000])
def test_two_distant_classes_are_not_merged(label, high):
    dose = [{0: high, 1: 100}.get(row % 10, row % 7) for row in range(200)]
    truth = [{high: "high", 100: "middle"}.get(value, "low") for value in dose]
    table = pd.DataFrame({"dose": dose, "label": truth[:20] + [""] * 180})
    assert result(label(table.to_csv(index=False)))["predicted"].tolist() == truth


@pytest.mark.parametrize("far", [[50, 200, 900, 4000], range(3993, 4001)])
def test_far_cells_that_are_no_strays_are_named(label, far):
    frame = two_classes()
    assert "warning" not in label(frame.to_csv(index=False)).err
    frame.loc[range(60 - len(far), 60), "a"] = list(far)
    assert "line 61, column 'a': 4000 squeezes" in label(frame.to_csv(index=False)).err


def test_a_model_holds_strays_as_label_did():
    table = {"a": [*range(20), 9999, None]}
    with pytest.warns(DoubtWarning, match="row 20, column 'a': 9999 lies far .* counts as 38"):
        columns = Columns.learn(table)
    with pytest.warns(DoubtWarning, match="row 0, column 'a': 5000"):
        X = columns.encode({"a": [5000, 38, None, 9.5, -50, 0]})[:, 0]
    assert (X[0], X[2], X[5]) == (X[1], X[3], 0)
    assert_allclose(X[4], X[1] * -50 / 38)


def test_a_stray_in_an_svmlight_file_is_named(label):
    text = "".join(f"{(1, -1, 0)[i % 3]} 1:{i} 2:{9999 if i == 7 else 1}\n" for i in range(12))
    assert "line 8, index 2: 9999 is one of 1 value(s) far" in label(text).err


@pytest.mark.parametrize("name", BUNDLED)
def test_real_columns_have_no_strays(name):
    for column in dense(load(name).X).T:
        assert ordinary_range(column) == (column.min(), column.max())


@pytest.mark.parametrize(
    "values",
    [[0] * 99 + [50], [0] * 96 + [1, 1, 2, 40], [1, 2, 3, 500], [*range(90), *range(900, 910)]],
    ids=["an indicator", "rare counts", "few cells", "a distant class"],
)
def test_what_is_not_a_stray(values):
    assert ordinary_range(np.array(values, dtype=float)) == (min(values), max(values))


def test_many_states_are_encoded_and_rare_ones_pooled(cli, label):
    states = [f"s{i}" for i in range(48)] * 4 + ["rare"] * 2 + [f"once {i}" for i in range(6)]
    text = two_classes().assign(state=states).to_csv(index=False)
    assert "7 rare value(s) share one feature" in label(text, "--save", "model.npz").err
    X = load_model("model.npz").columns.encode(
        {"a": [0] * 3, "b": [0] * 3, "state": ["s0", "Rare", "once 5"]}
    )
    assert (X.shape, np.argmax(X[:, 2:], axis=1).tolist()) == ((3, 51), [0, 48, 48])


def test_only_the_commonest_categories_get_a_feature():
    column = Columns.learn({"town": [f"t{i:03}" for i in range(150)] * 3 + ["t149"]}).columns[0]
    assert (len(column.categories), len(column.rare), column.categories[-1]) == (100, 50, "t149")


@pytest.mark.parametrize(("different", "times"), [(200, 1), (100, 2), (1000, 5)])
def test_names_and_identifiers_are_refused(different, times):
    with pytest.raises(ValueError, match=f"one of {different} different texts"):
        Columns.learn({"id": [f"c{i}" for i in range(different)] * times})


def test_unseen_categories_are_listed_at_once_or_taken_as_missing(cli, label):
    label("x,hue,town,label\n0,red,A,p\n9,blue,B,q\n1,red,B,\n8,blue,A,\n", "--save", "model.npz")
    new = "x,hue,town\n1,pink,A\n8,blue,B\n9,teal,C\n2,Pink,A\n"
    Path("new.csv").write_text(new)
    refused = cli("apply", "model.npz", "new.csv")
    assert (refused.status, refused.out) == (2, "")
    for part in ("'pink' (line 2), 'teal' (line 4),", "'c' (line 4)", "--allow-unseen"):
        assert part in refused.err

    done = cli("apply", "model.npz", "new.csv", "--allow-unseen", "--confidence")
    assert result(done)["unseen"].tolist() == ["hue", "", "hue, town", "hue"]
    Path("again.csv").write_text(done.out)
    assert cli("apply", "model.npz", "again.csv", "--allow-unseen", "--confidence").out == done.out
    Path("gaps.csv").write_text("x,hue,town\n1,,A\n8,blue,B\n9,,\n2,,A\n")
    gaps = result(cli("apply", "model.npz", "gaps.csv", "--confidence"))
    assert_array_equal(result(done)[["predicted", "confidence"]], gaps[["predicted", "confidence"]])
    with pytest.warns(DoubtWarning, match="'teal'"):
        found = load_model("model.npz", allow_unseen=True).predict(pd.read_csv("new.csv"))
    assert_array_equal(found.labels, gaps["predicted"])


def test_the_notes_on_a_wide_table_fit_on_a_screen(examples):
    frame = pd.DataFrame({f"c{j}": ["u", "v", "u", None] for j in range(300)})
    notes = examples(frame.assign(label=["p", "q", "", ""]).to_csv(index=False)).notes
    assert len(notes) < 20 and max(map(len, notes)) < 200


@pytest.mark.parametrize("stray", [6, 9999])
def test_a_far_row_is_not_confident_even_if_the_model_met_a_stray(cli, label, stray):
    frame = two_classes()
    frame.loc[51, "a"] = stray
    label(frame.to_csv(index=False), "--save", "model.npz")
    Path("new.csv").write_text("a,b\n6,0\n5000,0\n-5000,0\n")
    done = cli("apply", "model.npz", "new.csv", "--confidence")
    assert (result(done)["confidence"] > 0.5).tolist() == [True, False, False]
    assert "column 'a' in 2" in done.err
