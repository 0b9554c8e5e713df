"""Write a table as a new workbook, so that a text stays that text and a number that number."""

import re
from collections.abc import Iterable, Mapping, Sequence
from math import isinf
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.writer.excel import ExcelWriter

from ...base.writing import writing
from ..cells.meanings import as_cell
from ..cells.numerals import number_in
from ..layout.table import Table

SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767  # the format's own limits
SPARE_COLUMNS = 100  # for those that are added
SPREADSHEET_DIGITS = 15  # A spreadsheet program shows no more of a number.
FORMULA_STARTS = ("=", "+", "-", "@")

# Without a unit or a leading zero, and with no more whole digits than a spreadsheet shows
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})([.,][0-9]+)*([eE][-+]?[0-9]{1,2})?")
# What XML cannot hold, and the underscore of a text that would be taken for such an escape
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def escaped(text: str) -> str:
    """A text as a workbook stores it: a carriage return, for one, is _x000D_."""
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def sheet_value(value: object, mark: str, *, is_feature: bool = False) -> object:
    """A text becomes a number if that is spelled the same: 7 does, but not 007 or 1.10.

    In a feature, the spelling of a plain number does not matter. An empty cell is None.
    """
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and isinf(value):
        return str(value)
    if not isinstance(value, str):
        return None if value != value else value
    number = number_in(value, mark) if _PLAIN_NUMBER.fullmatch(value) else None
    if number is None:
        return value or None
    if is_feature or (as_cell(number, mark) == value and len(value) <= SPREADSHEET_DIGITS + 1):
        return number
    return value


def check_fits(table: Table) -> None:
    if len(table.lines) >= SHEET_ROWS or len(table) > SHEET_COLUMNS - SPARE_COLUMNS:
        raise ValueError(
            f"a sheet holds {SHEET_ROWS:,} rows and {SHEET_COLUMNS:,} columns, "
            "too few for this table: write a CSV file"
        )
    for j, name in enumerate(table.names):
        for line, cell in zip([table.header_line, *table.lines], [name, *table.cells(j)]):
            if len(escaped(cell)) > CELL_CHARACTERS:
                raise ValueError(
                    f"line {line}, column {name!r}: a sheet's cell cannot hold "
                    f"over {CELL_CHARACTERS:,} characters; write a CSV file"
                )


def create_workbook(
    out: Path,
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    mark: str,
    feature_marks: Mapping[int, str],
) -> None:
    """`feature_marks` has the decimal mark of each column that was read as numbers."""
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")

    def cell(value: object) -> object:
        # Left to itself, openpyxl takes =1+1 for a formula, and drops a number's 17th digit.
        if isinstance(value, str):
            typed = WriteOnlyCell(sheet, escaped(value))
            typed.data_type = "s"
            if value.startswith(FORMULA_STARTS):
                typed.quotePrefix = True  # It stays text when someone edits the cell.
            return typed
        if isinstance(value, float) and float(f"{value:.16g}") != value:
            typed = WriteOnlyCell(sheet, as_cell(value, "."))
            typed.data_type = "n"
            return typed
        return value

    sheet.append([cell(name or None) for name in header])
    for row in rows:
        sheet.append(
            cell(sheet_value(value, feature_marks.get(j, mark), is_feature=j in feature_marks))
            for j, value in enumerate(row)
        )
    # book.save would leave its archive open after Ctrl-C, and Python would print a traceback.
    with writing(out) as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        ExcelWriter(book, archive).write_data()
