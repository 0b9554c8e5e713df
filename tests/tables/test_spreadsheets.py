"""The result is fit to be opened, sorted and compared in a spreadsheet program."""

from pathlib import Path

import pytest
from openpyxl import load_workbook
from openpyxl.worksheet.table import Table

from .test_workbooks import book_of, saved

ROWS = [["x", "label"], [0, True], [9, False], [1, None], [7, None]]


def test_a_label_that_is_true_or_false_stays_so(label):
    label(saved(book_of(ROWS)), "-o", "out.xlsx")
    predicted = [row[2] for row in load_workbook("out.xlsx").active.values]
    assert predicted == ["predicted", True, False, True, False]


def test_a_filter_takes_in_the_new_columns(label):
    book = book_of(ROWS)
    book.active.auto_filter.ref = "A1:B5"
    label(saved(book), "-o", "out.xlsx")
    assert load_workbook("out.xlsx").active.auto_filter.ref == "A1:D5"


def test_a_table_takes_in_the_new_columns_and_keeps_their_names(label):
    book = book_of(ROWS)
    book.active.add_table(Table(displayName="Rows", ref="A1:B5"))
    data = saved(book)
    for flags, last in ((["--confidence"], "confidence"), ([], "Column5"), ([], "Column5")):
        assert label(data, "-o", "out.xlsx", *flags).status == 0
        sheet, data = load_workbook("out.xlsx").active, Path("out.xlsx").read_bytes()
        table = sheet.tables["Rows"]
        assert table.ref == table.autoFilter.ref == "A1:E5"
        names = ["x", "label", "predicted", "source", last]
        assert table.column_names == list(next(sheet.values)) == names


@pytest.mark.parametrize(
    ("name", "warns"), [("=1+1", True), ("-ve", True), ("@me", True), ("-1", False), ("+", False)]
)
def test_a_label_that_would_open_as_a_formula_is_unchanged_and_gets_a_warning(label, name, warns):
    text = f"x,label\n0,{name}\n9,b\n1,\n"
    done = label(text)
    assert f"1,,{name},svm" in done.out
    assert ("as a formula" in done.err) == warns
    assert "as a formula" not in label(text, "-o", "out.xlsx").err


def test_so_does_any_text_of_a_workbook(label):
    book = book_of([[note, *row] for note, row in zip(["note", "-see p. 2", *"abc"], ROWS)])
    assert "'-see p. 2' as a formula" in label(saved(book), "--ignore", "note").err


def test_a_name_in_tsv_gets_tabs(label):
    label("x,label\n0,a\n9,b\n1,\n", "-o", "out.tsv")
    assert Path("out.tsv").read_text().endswith("\n1\t\ta\tsvm\n")
