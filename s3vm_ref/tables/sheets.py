"""Put values into a spreadsheet's cells so that a text stays that text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.table import TableColumn

from ..base.writing import writing
from .table import Table

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767  # the format's own limits
SPARE_COLUMNS = 100  # for those that are added

_PLAIN_NUMBER = {
    mark: re.compile(rf"-?(0|[1-9][0-9]{{0,14}})([{mark}][0-9]+)?([eE][-+]?[0-9]{{1,2}})?")
    for mark in ".,"
}
_ILLEGAL = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def number_text(value: float, mark: str) -> str:
    return repr(value).removesuffix(".0").replace(".", mark)


def as_value(value: object, mark: str, *, measured: bool = False) -> object:
    """A text becomes a number if that is spelled the same: 7 does, but not 007 or 1.10.

    In a `measured` column the spelling of a plain number does not matter.
    """
    if isinstance(value, str) and _PLAIN_NUMBER[mark].fullmatch(value):
        number = float(value.replace(mark, "."))
        if measured or (number_text(number, mark) == value and len(value) <= 16):
            return number
    return None if value == "" or value != value else value


def put(cell: Any, value: object) -> Any:
    cell.value = value
    if isinstance(value, str):
        cell.data_type = "s"  # openpyxl takes =1+1 for a formula, and #N/A for an error.
        if value.startswith(("=", "+", "-", "@")):
            cell.quotePrefix = True  # It stays text when someone edits the cell.
    return cell


def widen_ranges(sheet: Any, row: int, changed: Sequence[int], last: int) -> None:
    """Take the new columns into a filter or table headed on this row: sorting moves only those."""

    def widen(owner: Any) -> CellRange | None:
        area = CellRange(owner.ref) if owner is not None and owner.ref else None
        if not area or area.min_row != row or not area.min_col <= min(changed) <= area.max_col + 1:
            return None
        area.max_col = max(area.max_col, last)
        owner.ref = area.coord
        return area

    widen(sheet.auto_filter)
    for table in sheet.tables.values():
        if not (table.headerRowCount and (area := widen(table))):
            continue
        widen(table.autoFilter)
        columns = table.tableColumns
        for i, j in enumerate(range(area.min_col, area.max_col + 1)):
            if i == len(columns):
                columns.append(TableColumn(id=max(c.id for c in columns) + 1, name=""))
            if j in changed or not columns[i].name:  # Excel wants the name of the header's cell.
                cell = sheet.cell(row, j)
                columns[i].name = put(cell, str(cell.value or f"Column{j}")).value


def check_fits(table: Table) -> None:
    if len(table.lines) >= MOST_ROWS or len(table) > MOST_COLUMNS - SPARE_COLUMNS:
        raise ValueError(
            f"a sheet holds {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns, "
            "too few for this table: write a CSV file"
        )
    for j, name in enumerate(table.names):
        for line, cell in zip([table.header_line, *table.lines], [name, *table.cells(j)]):
            if len(cell) > LONGEST_CELL or _ILLEGAL.search(cell):
                raise ValueError(
                    f"line {line}, column {name!r}: a sheet's cell cannot hold a control "
                    f"character or over {LONGEST_CELL:,} characters; write a CSV file"
                )


def write_sheet(
    out: Path,
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    mark: str,
    measured: Mapping[int, str],
) -> None:
    """A new workbook. `measured` has the decimal mark of each column that is read as numbers."""
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")

    def cell(j: int, value: object) -> object:
        value = as_value(value, measured.get(j, mark), measured=j in measured)
        return put(WriteOnlyCell(sheet), value) if isinstance(value, str) else value

    sheet.append([put(WriteOnlyCell(sheet), name or None) for name in header])
    for row in rows:
        sheet.append([cell(j, value) for j, value in enumerate(row)])
    with writing(out) as file:
        book.save(file)
