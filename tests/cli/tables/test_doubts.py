"""Where a table could mean something else, the summary says how it was read."""

import pytest


@pytest.mark.parametrize(
    ("first", "note"),
    [
        ("A", "Read as one class: 'A', 'a'."),
        ("1.10", "Read as one class: '1.1', '1.10'."),
        ("NA", "Read as no label: '', 'NA'."),
    ],
)
def test_spellings_that_were_read_alike_are_listed(label, first, note):
    text = "x,label\n0,{}\n1,a\n9,1.1\n7,\n"
    assert note in label(text.format(first)).err
    assert "Read as" not in label(text.format(" a")).err


def test_long_codes_are_different_classes(examples):
    codes = [str(2**53), str(2**53 + 1)]
    assert examples("x,label\n0,{}\n9,{}\n1,\n".format(*codes)).classes.names == codes


def test_an_empty_last_column_may_be_the_wrong_one(label):
    assert "--label-column" in label("x,kind,notes\n0,a,\n1,,\n9,b,\n").err
    assert "--label-column" not in label("1 1:0\n0 1:9\n").err
