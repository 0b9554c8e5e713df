"""Find the sheet that has the table, and read its values."""

import io
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import IO

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ...base.progress import Progress
from ...base.quoting import listed
from .archive import Archive, area_of, descend, numbered_cells, numbered_rows

MOST_FILLED_CELLS = 5_000_000
LARGEST_AREA = 50_000_000  # from A1 to the last cell; python-calamine holds 32 bytes for each


class UnusableWorkbook(ValueError):
    """The workbook opens, but has no table that can be read."""


@dataclass
class Sheet:
    """Rows and columns are numbered from 1."""

    title: str
    rows: dict[int, list[object]] = field(default_factory=dict)  # those that show something
    last_column: int = 0  # with a value or a formula, even one that shows nothing
    formula_rows: dict[int, list[int]] = field(default_factory=dict)  # by column
    uncomputed_rows: dict[int, list[int]] = field(default_factory=dict)  # of those, no result
    zero_columns: set[int] = field(default_factory=set)  # whose formulas all have the result 0
    rows_of_totals: set[int] = field(default_factory=set)  # as an Excel table marks them
    all_titles: list[str] = field(default_factory=list)  # of the workbook's sheets
    notes: list[str] = field(default_factory=list)


def find_sheet(data: bytes, title: str | None, progress: Progress) -> Sheet:
    """The sheet of this title, or else the first visible one that has a table."""
    Archive(data)  # It refuses the other formats that python-calamine would open.
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    titles = listed((repr(sheet.name) for sheet in sheets), most=30)
    if title is None:
        wanted = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    else:
        wanted = [sheet.name for sheet in sheets if sheet.name.casefold() == title.casefold()]
    if not wanted:
        missing = "visible sheet" if title is None else f"sheet {title!r}"
        raise UnusableWorkbook(f"there is no {missing}; the workbook has {titles or 'only charts'}")
    small = []
    for name in wanted:
        sheet = _read_sheet(data, name, progress)
        sheet.all_titles = book.sheet_names
        if title is None and len(sheets) > 1:
            sheet.notes.append(f"Sheet {name!r} was read; --sheet chooses among {titles}.")
        # A table to learn from has a header and two classes. Less is more likely a cover sheet.
        if sum(len(row) - row.count("") > 1 for row in sheet.rows.values()) > 2:
            return sheet
        small += [sheet] if sheet.rows else []
    if not small:
        raise UnusableWorkbook(f"sheet {title!r} is empty" if title else "the workbook is empty")
    return small[0]


def _read_sheet(data: bytes, title: str, progress: Progress) -> Sheet:
    sheet = Sheet(title)
    overrides = _survey(Archive(data), sheet, progress)
    values = CalamineWorkbook.from_filelike(_simplified(data, title)).get_sheet_by_name(title)
    rows: dict[int, list[object]] = {}
    if values.start:  # Its rows start at the sheet's first, but its columns at the first in use.
        margin: list[object] = [""] * values.start[1]
        numbered = enumerate(values.iter_rows(), 1)
        rows = {number: margin + row for number, row in numbered if row.count("") < len(row)}
    for (number, column), text in overrides.items():
        row = rows.setdefault(number, [])
        row += [""] * (column - len(row))
        row[column - 1] = text
    for number, row in sorted(rows.items()):
        while row and row[-1] == "":
            row.pop()
        if any(str(value).strip() for value in row):
            sheet.rows[number] = row
    return sheet


def _simplified(data: bytes, title: str) -> IO[bytes]:
    """Without what python-calamine may fail on: errors such as #SPILL!, and merges such as 9:9."""
    archive, copy = Archive(data), io.BytesIO()
    part = archive.sheet_part(title)
    if not re.search(rb'mergeCell ref="([0-9]+|[A-Z]+):| t="e"', archive.read(part)):
        return io.BytesIO(data)
    for merges in descend(archive.edit(part), "mergeCells"):
        merges.clear()
    for cell in descend(archive.edit(part), "sheetData", "row", "c"):
        if cell.get("t") == "e":
            cell.set("t", "str")
    archive.save(copy)
    copy.seek(0)
    return copy


def _survey(archive: Archive, sheet: Sheet, progress: Progress) -> dict[tuple[int, int], str]:
    """Note the sheet's extent and formulas, and return the cells that python-calamine would hide.

    Those are errors such as #REF!, and formulas without a result, by their row and column.
    """
    part = archive.sheet_part(sheet.title)
    # Count the cells by their closing tags, </c> or </x:c>, before any is parsed.
    if sum(map(archive.read(part).count, (b"</c>", b":c>"))) > MOST_FILLED_CELLS:
        raise UnusableWorkbook(
            f"sheet {sheet.title!r} has over {MOST_FILLED_CELLS:,} cells: save it as CSV"
        )
    for table in map(archive.xml, archive.links(part, "table").values()):
        if table.get("totalsRowCount", "0") != "0":
            sheet.rows_of_totals.add(area_of(table.attrib["ref"]).max_row)
    overrides, formulas = {}, defaultdict[int, list[tuple[int, str, str | None]]](list)
    rows = list(numbered_rows(archive.xml(part)))
    for done, (number, row) in enumerate(rows):
        progress(done / len(rows))
        for column, cell in numbered_cells(row):
            # A cell's child "v" holds its value, and "f" its formula. The type "e" is an error.
            content = {child.tag.rpartition(":")[2]: child.text or "" for child in cell}
            if content:
                sheet.last_column = max(sheet.last_column, column)
            if cell.get("t") == "e":
                overrides[number, column] = content.get("v", "")
            if "f" in content:
                # Only a result of the type "str" can be empty.
                result = content.get("v") or ("" if cell.get("t") == "str" else None)
                formulas[column].append((number, content["f"], result))
            if content and number * sheet.last_column > LARGEST_AREA:
                raise UnusableWorkbook(
                    f"sheet {sheet.title!r} reaches row {number:,} and column "
                    f"{sheet.last_column:,}: delete what lies far outside the table"
                )

    # XlsxWriter stores 0 for every result, and asks that they be computed when the file is opened.
    settings = descend(archive.xml(archive.main_part), "calcPr")
    left_for_later = any(
        s.get("fullCalcOnLoad") in ("1", "true") or s.get("calcMode") == "manual" for s in settings
    )
    for column, cells in formulas.items():
        if all(result in ("0", None) for _, _, result in cells):
            sheet.zero_columns.add(column)
        placeholders = left_for_later and column in sheet.zero_columns
        sheet.formula_rows[column] = [number for number, _, _ in cells]
        for number, formula, result in cells:
            if placeholders or result is None:
                sheet.uncomputed_rows.setdefault(column, []).append(number)
                overrides[number, column] = f"={formula}"
    return overrides
