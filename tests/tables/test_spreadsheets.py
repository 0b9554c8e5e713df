"""The result is fit to be opened, sorted and compared in a spreadsheet program."""

import re
from functools import partial
from pathlib import Path

import pytest
from openpyxl import load_workbook
from openpyxl.worksheet.table import Table

from .test_users_workbooks import by_xlsxwriter, parts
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
    for more, ref in ((["confidence"], "A1:E5"), ([], "A1:D5"), (["confidence"], "A1:E5")):
        flags = [f"--{name}" for name in more]
        assert label(data, "-o", "out.xlsx", *flags).status == 0
        sheet, data = load_workbook("out.xlsx").active, Path("out.xlsx").read_bytes()
        table = sheet.tables["Rows"]
        assert table.ref == table.autoFilter.ref == ref
        names = ["x", "label", "predicted", "source", *more]
        assert table.column_names == list(filter(None, next(sheet.values))) == names


@pytest.mark.parametrize(
    ("name", "warns"), [("=1+1", True), ("-ve", True), ("@me", True), ("-1", False), ("+", False)]
)
def test_a_label_that_would_open_as_a_formula_is_unchanged_and_gets_a_warning(label, name, warns):
    text = f"x,label\n0,{name}\n9,b\n1,\n"
    done = label(text)
    assert f"1,,{name},svm" in done.out
    assert ("as a formula" in done.err) == warns
    assert "as a formula" not in label(text, "-o", "out.xlsx").err


@pytest.mark.parametrize("text", ["=1+1", "-see p. 2", "@me"])
@pytest.mark.parametrize("row", [0, 1])
def test_a_workbooks_text_is_not_written_where_it_would_be_a_formula(label, text, row):
    rows = [[note, *cells] for note, cells in zip(["note", *"abcd"], ROWS)]
    rows[row][0] = text
    run = partial(label, by_xlsxwriter(rows, strings_to_formulas=False), "--ignore", "#1")
    for out in ([], ["-o", "out.csv"]):
        done = run(*out)
        assert (done.status, done.out, Path("out.csv").exists()) == (2, "", False)
        assert f"{text!r} as a formula: write to a name that ends in .xlsx" in done.err
    assert run("-o", "out.xlsx").status == 0
    assert text in run("--allow-formulas").out


def with_note(finish):
    def both(book, sheet):
        sheet.write("D1", "a note")
        finish(sheet)

    return by_xlsxwriter(ROWS, both)


@pytest.mark.parametrize("finish", [lambda s: s.autofilter("A1:B5"), lambda s: None])
def test_a_filter_reaches_our_columns_beyond_a_note(label, finish):
    assert label(with_note(finish), "-o", "out.xlsx").status == 0
    assert load_workbook("out.xlsx").active.auto_filter.ref == "A1:F5"
    assert b"!$A$1:$F$5<" in parts(Path("out.xlsx").read_bytes())["xl/workbook.xml"]


def test_the_filters_hidden_name_grows_too(label):
    def finish(book, sheet):
        sheet.autofilter("A1:B5")
        book.add_worksheet("Other").autofilter("A1:B2")

    label(by_xlsxwriter(ROWS, finish), "-o", "out.xlsx")
    names = parts(Path("out.xlsx").read_bytes())["xl/workbook.xml"].decode()
    assert re.findall(r"!([$:A-Z0-9]+)<", names) == ["$A$1:$D$5", "$A$1:$B$2"]


def test_a_table_that_cannot_grow_is_refused(label):
    columns = [{"header": name} for name in ROWS[0]]
    done = label(with_note(lambda s: s.add_table("A1:B5", {"columns": columns})), "-o", "out.xlsx")
    assert (done.status, Path("out.xlsx").exists()) == (2, False)
    assert "'Table1' cannot grow" in done.err


@pytest.mark.parametrize("name", ["Total", "合計"])
def test_an_excel_tables_totals_stay_and_are_no_data(label, cli, name):
    columns = [
        {"header": "x", "total_string": name},
        {"header": "label", "total_function": "count"},
    ]
    options = {"columns": columns, "total_row": True}
    data = by_xlsxwriter(ROWS, lambda _, sheet: sheet.add_table("A1:B6", options))
    done = label(data, "--audit", 2, "-o", "marked.xlsx")
    assert "FALSE (1), TRUE (1); 2 rows unlabeled" in done.err
    book = load_workbook("marked.xlsx")
    book.active["B4"], book.active["B5"] = True, False
    book.save("marked.xlsx")
    assert cli("audit", "marked.xlsx", "-o", "final.xlsx").status == 0
    sheet = load_workbook("final.xlsx").active
    assert [cell.value for cell in sheet[6]][:4] == [name, "=SUBTOTAL(103,[label])", None, None]
    assert sheet.tables["Table1"].column_names == ["x", "label", "predicted", "source"]


def test_a_name_in_tsv_gets_tabs(label):
    label("x,label\n0,a\n9,b\n1,\n", "-o", "out.tsv")
    assert Path("out.tsv").read_text().endswith("\n1\t\ta\tsvm\n")
