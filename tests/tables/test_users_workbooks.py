"""Workbooks as other programs write them, and our output as a second reader sees it."""

import io
import re
import zipfile
from datetime import date, datetime
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from python_calamine import CalamineWorkbook

from .test_workbooks import ADDED, ROWS, book_of, saved, values, with_results

SHEET = "xl/worksheets/sheet1.xml"


def by_xlsxwriter(rows, finish=lambda book, sheet: None, **options):
    file = io.BytesIO()
    options = {"strings_to_urls": False, "default_date_format": "yyyy-mm-dd", **options}
    with xlsxwriter.Workbook(file, options) as book:
        sheet = book.add_worksheet("Data")
        for i, row in enumerate(rows):
            sheet.write_row(i, 0, row)
        finish(book, sheet)
    return file.getvalue()


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return file.getvalue()


def second_reading(data):
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return [book.get_sheet_by_name(name).to_python(False) for name in book.sheet_names]


@pytest.fixture
def labeled(label):
    def run(data, *flags):
        done = label(data, "-o", "out.xlsx", *flags)
        assert done.status == 0, done.err
        return Path("out.xlsx").read_bytes()

    return run


def results(data):
    return [row[2:4] for row in second_reading(data)[0]]


PIECES = st.sampled_from([*"\r\n\t <&\"=é😀\x07'", "_x000D_", "_x005F_", "_x0041", "#N/A", "007"])
TEXTS = st.lists(PIECES, min_size=1, max_size=4).map("".join)
ANY_VALUE = st.one_of(
    TEXTS,
    st.booleans(),
    st.floats(-1e30, 1e30),
    st.datetimes(datetime(1950, 1, 1), datetime(2100, 1, 1)),
    st.none(),
)


@settings(max_examples=12)
@given(st.lists(ANY_VALUE, min_size=8, max_size=8), st.booleans())
def test_every_cell_on_every_sheet_outlives_several_runs(labeled, cells, inline_texts):
    def finish(book, sheet):
        sheet.write_column("C1", ["note", *cells[:4]])
        other = book.add_worksheet("Other")
        other.write_row("B2", cells[4:])
        other.write("A1", 20240131, book.add_format({"num_format": "yyyy-mm-dd"}))
        other.write_formula("A3", "=SUM(Data!A2:A5)", None, 20.125)

    options = {"strings_to_formulas": False}
    data = first = by_xlsxwriter(ROWS, finish, **options)
    if inline_texts:
        rows = [[*row, cell] for row, cell in zip(ROWS, ["note", *cells[:4]])]
        data = first = by_xlsxwriter(rows, constant_memory=True, **options)
    for flags in (["--explain"], [], ["--confidence"]):
        data = labeled(data, "--ignore", "note", "--header", "--decimal", "point", *flags)
        (table, *others), (own_table, *own_others) = second_reading(data), second_reading(first)
        assert ([row[:3] for row in table], others) == (own_table, own_others)
        assert [row[3:5] for row in table] == ADDED


@settings(max_examples=12)
@given(TEXTS.map("a{}z".format))
def test_any_text_survives_writing(labeled, name):
    text = 'x,label\n0,"{}"\n9,b\n1,\n'.format(name.replace('"', '""'))
    first = labeled(text)
    for data in (first, labeled(first)):
        table = second_reading(data)[0]
        assert table[1][1] == table[3][2] == name


def test_an_escaped_line_ending_is_no_part_of_a_class(examples):
    data = by_xlsxwriter([*ROWS, [2, "a\r\n"]])
    assert examples(data).classes.names == ["a", "b"]


def test_parts_that_were_not_edited_are_the_same_bytes(labeled):
    def finish(book, sheet):
        sheet.insert_textbox("H2", "mine")
        sheet.add_sparkline("H9", {"range": "A2:A5"})
        sheet.write_comment("A1", "in metres")
        book.add_worksheet().write_rich_string("A1", "so ", book.add_format({"bold": 1}), "bold")

    before = parts(by_xlsxwriter(ROWS, finish))
    before["xl/pivotCache/pivotCacheDefinition1.xml"] = b"<unknown to us/>"
    after = parts(labeled(zipped(before)))
    edited = {SHEET, "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "[Content_Types].xml"}
    assert list(after) == list(before)
    assert {name for name in before if after[name] != before[name]} <= edited
    # Excel refuses a sheet that has lost a prefix which it declared.
    declared = r'xmlns:?\w*="[^"]+"|mc:Ignorable|<x14:sparkline>'
    assert re.findall(declared, after[SHEET].decode()) == re.findall(
        declared, before[SHEET].decode()
    )


def strict(data):
    old, new = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
    return with_results(
        data,
        (old + b"spreadsheetml/2006/main", new + b"spreadsheetml/main"),
        (old + b"officeDocument/2006/relationships", new + b"officeDocument/relationships"),
    )


def with_sheet(change):
    found = parts(by_xlsxwriter(ROWS))
    return zipped(found | {SHEET: change(found[SHEET])})


def with_merge(area):
    merges = b'<mergeCells><mergeCell ref="%b"/></mergeCells>' % area
    return with_sheet(lambda xml: xml.replace(b"</sheetData>", b"</sheetData>" + merges))


def without_drawing():
    found = parts(by_xlsxwriter(ROWS, lambda book, sheet: sheet.insert_textbox("H2", "gone")))
    del found["xl/drawings/drawing1.xml"]
    return zipped(found)


def prefixed(xml):
    return re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x=")


ODD = {
    "Strict Open XML": lambda: strict(by_xlsxwriter(ROWS)),
    "a drawing that is gone": without_drawing,
    "prefixed tags": lambda: with_sheet(prefixed),
    "no cell references": lambda: with_sheet(lambda xml: re.sub(rb' r="\w+"', b"", xml)),
    "a wrong extent": lambda: with_sheet(lambda xml: xml.replace(b"A1:B5", b"A1")),
    "a style that openpyxl refuses": lambda: with_results(
        by_xlsxwriter(ROWS), (b'<patternFill patternType="none"/>', b"")
    ),
    "a merge across a row below": lambda: with_merge(b"A7:XFD7"),
    "a merge as LibreOffice writes it": lambda: with_merge(b"7:7"),
    "a merge to the end of a row": lambda: with_merge(b"B4:XFD4"),
}


@pytest.mark.parametrize("form", ODD)
def test_an_odd_workbook_is_labeled(labeled, form):
    assert results(labeled(labeled(ODD[form]()))) == ADDED


@pytest.mark.parametrize("area", ["C2:C3", "C4:D5", "C1:D1", "D1:E1"])
def test_merged_results_are_replaced(labeled, area):
    book = load_workbook(io.BytesIO(labeled(saved(book_of(ROWS)))))
    book.active.merge_cells(area)
    labeled(saved(book))
    assert [row[2:] for row in values()] == ADDED


def test_the_result_is_visible_and_other_columns_stay_hidden(labeled):
    labeled(by_xlsxwriter(ROWS, lambda _, s: s.set_column("C:XFD", None, None, {"hidden": True})))
    spans = load_workbook("out.xlsx").active.column_dimensions.values()
    assert [(span.min, span.max) for span in spans if span.hidden] == [(5, 16_384)]


def test_xlsxwriters_zeros_are_no_results(label):
    def with_formulas(*stored):
        def finish(book, sheet):
            sheet.write("C1", "y")
            for row, result in enumerate(stored, 1):
                sheet.write_formula(row, 2, f"=A{row + 1}*2", None, result)

        return by_xlsxwriter(ROWS, finish)

    assert "formula in cell C2 has no stored result" in label(with_formulas(0, 0, 0, 0)).err
    assert "0.125,a,=A2*2," in label(with_formulas(0, 0, 0, 0), "--ignore", "y").out
    assert label(with_formulas(0, 20, 2, 18)).status == 0
    saved_again = with_results(with_formulas(0, 0, 0, 0), (b' fullCalcOnLoad="1"', b""))
    assert "every formula in column 'y' has the result 0" in label(saved_again).err
    assert "line 3, column 'y': '#DIV/0!'" in label(with_formulas(0, "#DIV/0!", 2, 18)).err


@pytest.mark.parametrize("error", ["#SPILL!", "#CALC!"])
def test_an_error_of_a_newer_excel_spoils_only_its_cell(label, error):
    def finish(book, sheet):
        sheet.write("C1", "y")
        sheet.write_formula("C2", "=1/0", None, "#DIV/0!")

    data = with_results(by_xlsxwriter(ROWS, finish), (b"#DIV/0!", error.encode()))
    assert f"a,{error},a,given" in label(data, "--ignore", "y").out


def test_a_nul_in_a_cell_does_not_shift_its_column(label):
    rows = [["note", "x", "label"], ["a\0b", 0, "a"], ["c", 9, "b"], ["d", 1, None]]
    assert "line 2 has a NUL character" in label(by_xlsxwriter(rows), "--ignore", "note").err


def test_a_shared_string_without_a_number_is_an_empty_cell(examples):
    blank = b'<c r="B4" t="s"><v></v></c></row><row r="5"'
    data = with_sheet(lambda xml: xml.replace(b'</row><row r="5"', blank))
    assert blank in parts(data)[SHEET]
    assert examples(data).classes.codes.tolist() == [0, 1, -1, -1]


def test_formulas_keep_their_results_and_their_cells(labeled):
    def finish(book, sheet):
        sheet.write_formula("A5", "=A3-1", None, 9)
        sheet.write_formula("C2", '=IF(A2>99,"check","")', None, "")

    data = with_results(by_xlsxwriter(ROWS, finish), (b'<c r="C2">', b'<c r="C2" t="str">'))
    table = second_reading(labeled(labeled(data)))[0]
    assert (table[4][0], [row[3:] for row in table]) == (9, ADDED)
    assert values()[1][2] == '=IF(A2>99,"check","")'


@pytest.mark.parametrize("header", [True, False])
def test_remarks_beside_the_result_stay(labeled, header):
    flags = ["--header"] if header else ["--no-header", "--label-column", "#2"]
    book = load_workbook(io.BytesIO(labeled(saved(book_of(ROWS if header else ROWS[1:])), *flags)))
    book.active.cell(4, 5, "doubtful")
    labeled(saved(book), *flags, "--confidence")
    assert values()[3][4] == "doubtful"


def test_a_template_with_macros_becomes_a_plain_workbook(label, tmp_path):
    (tmp_path / "macros.bin").write_bytes(b"code")
    data = by_xlsxwriter(ROWS, lambda book, _: book.add_vba_project(str(tmp_path / "macros.bin")))
    assert "no macros" in label(data, "-o", "out.xlsx").err
    found = parts(Path("out.xlsx").read_bytes())
    assert not any(re.search(b"vbaProject|macroEnabled", part) for part in found.values())
    assert "xl/vbaProject.bin" not in found


def test_a_cell_in_the_far_corner_is_refused_before_it_fills_the_memory(label):
    data = by_xlsxwriter(ROWS, lambda _, sheet: sheet.write("XFD1048576", date(2024, 1, 1)))
    assert "far outside the table" in label(data).err


@pytest.mark.parametrize("content", ["x,label\n0,a\n9,b\n1,\n", by_xlsxwriter(ROWS)], ids=type)
def test_ctrl_c_while_a_workbook_is_written(label, monkeypatch, content):
    unraisable, write = [], zipfile._ZipWriteFile.write

    def interrupt(file, data):
        write(file, data)
        raise KeyboardInterrupt

    monkeypatch.setattr(zipfile._ZipWriteFile, "write", interrupt)
    monkeypatch.setattr("sys.unraisablehook", unraisable.append)
    done = label(content, "-o", "out.xlsx")
    assert (done.status, done.err.splitlines()[-1], unraisable) == (130, "interrupted", [])
    assert [path.name for path in Path().iterdir()] == ["in.csv"]
