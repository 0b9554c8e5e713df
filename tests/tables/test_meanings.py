"""Which columns are features, and which cells are the same, missing, or numbers."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from s3vm_ref import Columns, DoubtWarning, load_model

from .test_real_work import result, two_classes

ROWS = np.arange(200)
GIVEN = ROWS < 10


def of_labels(*cells):
    return "x,label\n" + "".join(f"{i},{cell}\n" for i, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("id", ROWS + 1),
        ("Serial", ROWS),
        ("Sample code number", ROWS // 1.01 * 37),
        ("PassengerId", 7 * ROWS + 1000),
        ("order_no", np.random.default_rng(0).permutation(200) * 3),
        ("id", [*ROWS[:-1], ""]),
        ("annotator", np.where(GIVEN, np.where(ROWS % 2, "ann", "bob"), "")),
        ("seconds", np.where(GIVEN, ROWS % 2 * 30 + 2, np.nan)),
        ("seconds", np.where(GIVEN | (ROWS == 50), ROWS + 2, np.nan)),
        ("seconds", np.where(GIVEN, ROWS + 2, 0)),
        ("comment", [f"note {i}" if i < 4 else "NA" for i in ROWS]),
        ("status", np.where(GIVEN, "done", "todo")),
        ("score", np.where(GIVEN, np.nan, ROWS / 200)),
        ("predicted", np.where(ROWS % 3, "p", "q")),
    ],
)
def test_a_column_that_says_nothing_of_the_class_is_left_out(examples, name, cells):
    frame = two_classes()
    text = frame.assign(**{name: cells}).to_csv(index=False)
    found = examples(text)
    assert_array_equal(found.X, examples(frame.to_csv(index=False)).X)
    assert any(f"{name!r}" in note and "--keep" in note for note in found.notes)
    if name != "comment":
        assert name in examples(text, keep=[name]).columns.names


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("year", ROWS + 1800),
        ("cycle", ROWS + 1),
        ("paid", 7 * ROWS),
        ("ward_id", ROWS % 9),
        ("weight", np.where(ROWS % 2, ROWS / 7, np.nan)),
        ("rare", ROWS == 3),
    ],
)
def test_an_ordinary_column_is_kept(examples, name, cells):
    text = two_classes().assign(**{name: cells}).to_csv(index=False)
    assert examples(text).columns.names == ["a", "b", name]


def test_python_leaves_the_same_row_numbers_out():
    table = {"id": ROWS, "x": ROWS % 7}
    with pytest.warns(DoubtWarning, match="'id' only numbers the rows and was left out"):
        assert Columns.learn(table).names == ["x"]
    assert Columns.learn(table, keep=["id"]).names == ["id", "x"]
    assert Columns.learn({"id": ROWS}).names == ["id"]


@pytest.mark.parametrize("marker", ["-", "--", ".", "n.a.", "(blank)", "#REF!"])
def test_a_placeholder_is_no_label_unless_the_file_has_another(label, examples, marker):
    text = of_labels("a", "b", marker, "a")
    assert examples(text).classes.codes.tolist() == [0, 1, -1, 0]
    assert marker in examples(text, classes=[marker]).classes.names
    assert marker in examples(of_labels("a", marker, "")).classes.names

    both = of_labels("a", "b", marker, "")
    done = label(both)
    assert done.status == 2 and "--class" in done.err and "--unlabeled" in done.err
    assert len(examples(both, classes=[marker]).classes.names) == 3
    assert len(examples(both, unlabeled=[marker]).classes.names) == 2


@pytest.mark.parametrize("word", ["unknown", "TBD", "Na"])
def test_a_word_for_no_label_is_a_class_beside_empty_cells(label, examples, word):
    assert examples(of_labels("a", "b", *[word] * 3)).classes.names == ["a", "b"]
    assert f"{word} was read as a class" in label(of_labels("a", "b", word, "")).err


def test_final_zeros_that_part_two_classes_are_named(label):
    assert "has '0.50' and '0.5', which were read as" in label(of_labels("0.5", "0.50", 2, "")).err


@pytest.mark.parametrize("marker", ["None", "-1", "-999", "99"])
def test_a_class_that_may_be_the_marker_is_refused_where_it_fills_the_column(label, marker):
    assert "--class" in label(of_labels(1, 2, *[marker] * 3)).err
    for cells in ((1, 2, marker), (1, 2, marker, "")):
        done = label(of_labels(*cells))
        assert (done.status, f"add --unlabeled {marker}" in done.err) == (0, True)
        assert "read as a class" not in label(of_labels(*cells), f"--class={marker}").err


@pytest.mark.parametrize(
    "names",
    [
        ["Cl", "K", "Na"],
        ["Ann", "Nan"],
        ["1.1", "1.10", "1.2"],
        ["+", "-"],
        ["+", "-", "0"],
        ["mild", "none", "severe"],
    ],
)
def test_different_classes_stay_different(label, names):
    done = label(of_labels(*names, ""), "--class-shares=" + ",".join(f"{n}=1" for n in names))
    rows = [line.split(",") for line in done.out.splitlines()[1:-1]]
    assert [row[2:] for row in rows] == [[name, "given"] for name in names]


def test_na_among_codes_like_it_must_be_settled(label, examples):
    text = of_labels("EU", "AF", "NA", "")
    assert "add --class NA or --unlabeled NA" in label(text).err
    assert examples(text, classes=["NA"]).classes.names == ["AF", "EU", "NA"]
    assert examples(text, unlabeled=["NA"]).classes.names == ["AF", "EU"]
    assert examples(of_labels("EU", "AF", "NA")).classes.names == ["AF", "EU"]


def test_exact_text_keeps_every_spelling_apart(label, examples):
    text = "hue,label\nred,A\nRed,a\nblue,B\nred,\nRed,\nblue,\n"
    assert "'Red' = 'red'; see --exact-text" in label(text).err
    found = examples(text, exact_text=True)
    assert (found.classes.names, found.X.shape[1]) == (["A", "a", "B"], 3)


@pytest.mark.parametrize(
    "names", [["AA", "Aa", "aa"], ["Cl", "K", "Na"], ["1.1", "1.10", "beta", "rc", "final"]]
)
def test_different_categories_stay_different_in_the_model_too(label, names):
    table = pd.DataFrame(
        {"c": names * 4, "label": [*"vwxyz"[: len(names)], *[""] * 3 * len(names)]}
    )
    found = result(label(table.to_csv(index=False), "--save", "model.npz"))
    assert found["predicted"].tolist() == [*"vwxyz"[: len(names)]] * 4
    assert "".join(load_model("model.npz").predict({"c": names}).labels) == "vwxyz"[: len(names)]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["5M", "19M", "6.5M", "0", ""], [5, 19, 6.5, 0, 7.625]),
        (["1 year", "2 years", "10 Years"], [1, 2, 10]),
        (["-3,5 °C", "20 °C"], [-3.5, 20]),
        (["$5M", "$1.5M"], [5, 1.5]),
        (["80 m2", "1,200.5 m2"], [80, 1200.5]),
    ],
)
def test_numbers_with_one_unit_are_numbers(cells, numbers):
    columns = Columns.learn({"x": cells}, "none")
    assert columns.encode({"x": cells})[:, 0].tolist() == numbers
    assert columns.encode({"x": [7]}).tolist() == [[7]]
    with pytest.raises(ValueError, match="'7 lb' is not a number"):
        columns.encode({"x": ["7 lb"]})


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([f"{i}{'kM'[i % 2]}" for i in range(1, 41)] * 5, "several units, 'm', 'k'"),
        (["$5", "$7", "€6", "$1"] * 50, "several units, $, €"),
        (["10", "90%", "15", "20"] * 50, "12% is read as 0.12"),
    ],
)
def test_several_units_are_refused_unless_they_are_meant(label, cells, cause):
    text = two_classes().assign(size=cells).to_csv(index=False)
    done = label(text)
    assert (done.status, cause in done.err, "--keep size" in done.err) == (2, True, True)
    assert label(text, "--keep", "size").status == 0


@pytest.mark.parametrize(
    "names",
    [
        ["1st", "2nd", "3rd", *(f"{floor}th" for floor in range(4, 25))],
        [f"{year}{letter}" for year in range(5, 13) for letter in "ABC"],
    ],
)
def test_ordinals_and_seats_are_categories(examples, names):
    found = examples(two_classes().assign(c=np.resize(names, 200)).to_csv(index=False))
    assert (found.columns.width, "warning" in " ".join(found.notes)) == (26, False)
