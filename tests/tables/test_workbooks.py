import io
import zipfile
from datetime import datetime
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

from s3vm_ref.base import extras
from s3vm_ref.tables.workbooks import sheet_reading

ROWS = [["x", "label"], [0.125, "a"], [10, "b"], [1, None], [9, None]]
ADDED = [["predicted", "source"], ["a", "given"], ["b", "given"], ["a", "svm"], ["b", "svm"]]


def book_of(rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def with_results(data, *replacements):
    """openpyxl computes nothing, so put in what a spreadsheet program would have stored."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"<v></v>", b"<v />").replace(b"<v/>", b"<v />")
            for before, after in replacements:
                part = part.replace(before, after)
            new.writestr(name, part)
    return file.getvalue()


def values(name="out.xlsx", sheet=0):
    return [list(row) for row in load_workbook(name).worksheets[sheet].values]


@pytest.mark.parametrize(
    "content", [saved(book_of(ROWS)), "x,label\n0.125,a\n10,b\n1,\n9,\n"], ids=["xlsx", "csv"]
)
def test_all_four_directions(label, content):
    assert label(content, "-o", "out.xlsx").status == 0
    assert values() == [row + added for row, added in zip(ROWS, ADDED)]
    assert label(content).out.split()[1::3] == ["0.125,a,a,given", "9,,b,svm"]


def test_other_sheets_formulas_formats_and_charts_stay(label):
    book = book_of([["Survey"], [], *([None, *row] for row in ROWS)])
    sheet = book.active
    sheet.title, sheet["C3"].font, sheet["B4"].number_format = "Data", Font(bold=True), "0.0%"
    sheet["B7"] = "=B5-1"
    sheet.merge_cells("A1:F1")
    chart = BarChart()
    chart.add_data(Reference(sheet, 2, 4, 2, 7))
    sheet.add_chart(chart, "H1")
    book.create_sheet("Cover", 0)["A1"] = "=SUM(Data!B4:B7)"
    data = with_results(saved(book), (b"B5-1</f><v />", b"B5-1</f><v>9</v>"))
    assert "'Data' was read; --sheet chooses among 'Cover', 'Data'" in label(data).err
    assert "--sheet chooses" in label(data, "--ignore", "x").err.partition("error:")[2]
    assert label(data, "--sheet", "Cover").status == 2

    assert label(data, "--sheet", "data", "-o", "out.xlsx").status == 0
    cover, sheet = load_workbook("out.xlsx").worksheets
    assert [row[3:5] for row in values(sheet=1)[2:]] == ADDED
    assert (cover["A1"].value, sheet["B7"].value) == ("=SUM(Data!B4:B7)", "=B5-1")
    assert (sheet["B4"].number_format, sheet["C3"].font.b, sheet["D3"].font.b) == ("0.0%", 1, 1)
    assert "xl/charts/chart1.xml" in zipfile.ZipFile("out.xlsx").namelist()


def test_a_formula_needs_a_stored_result_only_if_it_is_used(label):
    book = book_of([[y, *row] for y, row in zip(["y", 1, "=1+1", 3, 5], ROWS)])
    assert "formula in cell A3 has no stored result" in label(saved(book)).err
    assert label(saved(book), "--ignore", "y").status == 0
    empty = with_results(saved(book), (b'<c r="A3">', b'<c r="A3" t="str">'))
    assert "'y': 1 missing" in label(empty).err


@pytest.mark.parametrize("name", ["=1+1", "#REF!", "007", "1.10", "-x", "12345678901234567890"])
def test_a_label_stays_text(label, name):
    label(f"x,label\n0,{name}\n9,b\n1,\n", "-o", "first.xlsx")
    label(Path("first.xlsx").read_bytes(), "-o", "out.xlsx")
    for file in ("first.xlsx", "out.xlsx"):
        sheet = load_workbook(file).active
        assert {(sheet[at].value, sheet[at].data_type) for at in ("B2", "C4")} == {(name, "s")}


@pytest.mark.parametrize("classes", [(1, 2), ("1", "2")])
def test_a_prediction_has_the_type_of_its_label(label, classes):
    label(saved(book_of([["x", "label"], *zip((0, 9), classes), [1]])), "-o", "out.xlsx")
    assert values()[3][2] == classes[0]


@pytest.mark.parametrize("header", [True, False])
def test_a_second_run_replaces_the_first_result(label, header):
    flags = ["-o", "out.xlsx", "--header" if header else "--no-header"]
    label(saved(book_of(ROWS[not header :])), *flags, "--explain")
    assert label(Path("out.xlsx").read_bytes(), *flags).status == 0
    assert [row[2:] for row in values()] == ADDED[not header :]


def test_dates_truth_values_and_numbers_stored_as_text(label, examples):
    rows = [["day", "ok", "x", "label"], [datetime(2026, 1, 2), True, 1.234, "a"]]
    data = saved(book_of([*rows, [None, False, "2,5", "b"]]))
    assert examples(data, ignore=["day", "ok"]).X.tolist() == [[1.234], [2.5]]
    assert label(data, "--ignore", "day").out.split()[1].startswith("2026-01-02,TRUE,")
    assert "--decimal" in label(saved(book_of([*rows, [None, False, "2,500", "b"]]))).err


def test_decimal_commas_become_numbers(label):
    label("x;label\n0,50;a\n9,5;b\n", "-o", "out.xlsx")
    assert [row[0] for row in values()] == ["x", 0.5, 9.5]


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (saved(book_of(ROWS)), ["--sheet", "z"], "no sheet 'z'; the workbook has 'Sheet'"),
        (saved(book_of([])), [], "workbook is empty"),
        (saved(book_of(ROWS))[:900], [], "whole .xlsx workbook"),
        ("x,label\n0,a\n9,b\n", ["--sheet", "z"], "--sheet is for a workbook"),
        (
            "x,label\n0,a\n9," + "b" * 32_768,
            [],
            "line 3, column 'label': a sheet's cell cannot hold",
        ),
        ("1 1:0\n-1 1:1\n", [], "cannot be written as a workbook"),
    ],
    ids=range(6),
)
def test_a_refusal_names_its_cause_and_writes_nothing(label, content, flags, cause):
    done = label(content, "-o", "out.xlsx", *flags)
    assert (done.status, Path("out.xlsx").exists()) == (2, False)
    assert cause in done.err


def test_the_limit_and_the_extra(label, monkeypatch):
    monkeypatch.setattr(sheet_reading, "MOST_FILLED_CELLS", 5)
    assert "over 5 cells" in label(saved(book_of(ROWS))).err
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    assert "[excel]" in label(saved(book_of(ROWS))).err
    assert "[excel]" in label("x,label\n0,a\n9,b\n", "-o", "out.xlsx").err
