"""A second file, encoded with the columns that were learned from the first."""

import pytest

FIRST = "x;colour;label\n0,5;red;a\n1,250;blue;b\n;red;\n4;;\n"


@pytest.mark.parametrize(
    "second",
    [
        "Colour;id;X\nblue;p;1,250\nred;q;\n",
        "x;colour;x\n1,250;blue;1,250\n;red;\n",
        "x,colour\n1.250,Blue\nNA,red\n2.5,red\n",
        "x;colour;predicted;source\n1,250;blue;b;svm\n?;red;a;svm\n",
    ],
)
def test_its_rows_get_the_same_features(document, second):
    first = document(FIRST).examples(None)
    assert document(second).encode(first.columns).X[:2].tolist() == first.X[1:3].tolist()


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("x,hue\n1,red\n", "no column 'colour'; the table has x, hue"),
        ("x,colour\n1,red\n2,green\n", r"'colour' has .* 'green' \(line 3\)"),
        ("x,colour\n1,red\nlow,red\n", "line 3, column 'x': 'low' is not a number"),
        ("x,colour,x\n1,red,4\n", "columns 1 and 3 are both named 'x', and differ"),
        ("1 1:2\n", "made from a table"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(document, second, cause):
    columns = document(FIRST).examples(None).columns
    with pytest.raises(ValueError, match=cause):
        document(second).encode(columns)


def test_a_single_column_needs_no_separator(document):
    first = document("x,label\n1,a\n3,b\n").examples("minmax")
    assert document("x\n2\n3\n").encode(first.columns).X.tolist() == [[0.5], [1]]


def test_a_sparse_file_may_have_other_features(document):
    first = document("1 2:3 9:1\n-1 2:7\n0 5:1\n").examples("standard")
    encoded = document("0 2:7 4:1 70:1\n").encode(first.columns)
    assert encoded.X.toarray().tolist() == first.X[1].toarray().tolist()
    assert encoded.notes == ["warning: 2 feature(s) are new to the model and were left out: 4, 70"]
