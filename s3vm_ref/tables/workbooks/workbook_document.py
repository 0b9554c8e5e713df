"""One sheet of a workbook as a table, and the same workbook with columns added to that sheet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from ...base.progress import Progress, unreported
from ...base.quoting import listed
from ...base.writing import writing
from ..cells.meanings import as_cell, quoted
from ..cells.numerals import evident_mark, is_number
from ..documents.document import Added, Examples
from ..documents.output import check_format, first_formula, is_workbook_name
from ..documents.table_document import TableDocument
from ..file_options import Options
from ..layout.rows import Dialect
from ..layout.table import Table
from .archive import Archive
from .creating import SHEET_COLUMNS, sheet_value
from .sheet_editing import SheetEditor
from .sheet_reading import UnusableWorkbook, find_sheet
from .sorting import sort_together

_BOOLEANS: dict[object, bool] = {"TRUE": True, "FALSE": False}


class WorkbookDocument(TableDocument):
    def __init__(self, data: bytes, options: Options, progress: Progress) -> None:
        with _refusing_damage():
            sheet = find_sheet(data, options.sheet, progress)
        self.data, self.sheet = data, replace(sheet, rows={})  # The table will hold the cells.
        rows = sheet.rows.values()
        margin = min(next(j for j, value in enumerate(row) if value != "") for row in rows)
        width = max(map(len, rows))
        self.sheet_columns = range(margin + 1, width + 1)  # where the table's columns are
        texts = dict.fromkeys(value for row in rows for value in row if isinstance(value, str))
        mark = options.decimal or _decimal_mark(list(filter(is_number, texts)))

        def cells(row: list[object]) -> list[str]:
            return [as_cell(value, mark) for value in row[margin:]] + [""] * (width - len(row))

        with _naming_sheet(sheet.notes):
            numbered = ((line, cells(row)) for line, row in sheet.rows.items())
            table = Table(numbered, options, separator=",", total_lines=sheet.rows_of_totals)
            # A sheet has no dialect or encoding. These are for a result that is saved as CSV.
            super().__init__(table, replace(options, decimal=mark), Dialect(), "utf-8-sig")
        self.sheets = sheet.all_titles
        self.texts = texts  # the cells that the sheet marks as text
        table.notes += sheet.notes
        # An earlier run's columns are replaced. But we write no formulas, so one with any stays.
        self.replaced = {j for j in self.replaced if not self._in_table(sheet.formula_rows, j)}

    def examples(
        self, scale: str | None, progress: Progress = unreported, *, expect_unlabeled: bool = True
    ) -> Examples:
        with _naming_sheet(self.sheet.notes):
            return super().examples(scale, progress, expect_unlabeled=expect_unlabeled)

    def check_cells(self, columns: Sequence[int]) -> None:
        for j in columns:
            if rows := self._in_table(self.sheet.uncomputed_rows, j):
                raise ValueError(
                    f"the formula in cell {get_column_letter(self.sheet_columns[j])}{rows[0]} has "
                    "no stored result: open the workbook in a spreadsheet program, have it "
                    "recalculate, and save it"
                )
            # LibreOffice saves XlsxWriter's zeros as results, unless it is told to recalculate.
            formulas = self._in_table(self.sheet.formula_rows, j)
            if self.sheet_columns[j] in self.sheet.zero_columns and len(formulas) > 1:
                self.table.notes.append(
                    f"warning: every formula in column {self.table.names[j]!r} has the result 0; "
                    "if that is wrong, have the workbook recalculated, and save it"
                )

    def check_output(self, out: Path | None) -> None:
        """Refuse to write a text cell such as =1+1 to CSV, where it would open as a formula.

        A text file cannot mark a cell as text, and an escape would change it for other readers.
        """
        check_format(out)
        if is_workbook_name(out) or self.options.allow_formulas or not first_formula(self.texts):
            return
        table = self.table
        for j, column in enumerate(self.sheet_columns):
            # Cells that are formulas in the workbook are meant as such.
            formulas = set(self.sheet.uncomputed_rows.get(column, ()))
            cells = (c for line, c in zip(table.lines, table.cells(j)) if line not in formulas)
            texts = [cell for cell in cells if cell in self.texts]
            if text := first_formula(table.header[j : j + 1] + texts):
                raise ValueError(
                    f"in a text file, a spreadsheet program would open {quoted(text)} as a "
                    "formula: write to a name that ends in .xlsx, or add --allow-formulas if no "
                    "such program will open it"
                )

    def write_workbook(self, added: Added, out: Path, progress: Progress) -> list[str]:
        kept, names, notes = self.layout(added)
        with _refusing_damage():
            archive = Archive(self.data)
            editor = SheetEditor(archive, self.sheet.title)
            places = self._add_columns(editor, dict(zip(names, added.values())), kept[-1], progress)
            if archive.make_plain():
                notes.append("The copy has no macros, since an .xlsx file cannot hold any.")
        with writing(out) as file, _refusing_damage():
            archive.save(file)
        where = listed(f"{name} ({get_column_letter(j)})" for name, j in zip(names, places))
        return [*notes, f"Added to sheet {self.sheet.title!r}: {where}."]

    def _add_columns(
        self, editor: SheetEditor, added: Added, styled_like: int, progress: Progress
    ) -> list[int]:
        """Fill the columns of an earlier run, and then free ones. Return the columns' numbers."""
        table = self.table
        rows = range(table.header_line, table.lines[-1] + 1)
        earlier = [self.sheet_columns[j] for j in sorted(self.replaced)]
        free = editor.free_columns(self.sheet.last_column, rows)
        places = [column for _, column in zip(added, chain(earlier, free))]
        if max(places) > SHEET_COLUMNS:
            raise UnusableWorkbook("the sheet has no free column on its right: write a CSV file")
        emptied = dict.fromkeys(earlier)  # None clears an earlier column that is not filled again.

        names = emptied | dict(zip(places, added))
        editor.unmerge(rows, names)
        if table.has_header:
            style = editor.style(table.header_line, self.sheet_columns[styled_like])
            editor.put(table.header_line, names, style)
        # The user's block of cells ends before the first column that is empty or ours.
        first = self.sheet_columns[0]
        after = next(j for j in count(first + 1) if j in places or not self._is_filled(j))
        data = CellRange(min_col=first, min_row=rows[0], max_col=after - 1, max_row=rows[-1])
        sort_together(editor, data, names, adjoins=after in places)
        for done, (line, *values) in enumerate(zip(table.lines, *added.values())):
            progress(done / self.rows)
            editor.put(line, emptied | dict(zip(places, map(self._typed, values))))
        for column in places:
            editor.show(column)
        editor.finish(max(self.sheet.last_column, *places))
        return places

    def _is_filled(self, column: int) -> bool:
        if column not in self.sheet_columns:
            return False
        j = self.sheet_columns.index(column)
        return bool(self.table.header[j].strip()) or any(self.table.cells(j))

    def _typed(self, value: object) -> object:
        """A label has the type that it has in the sheet: the text "1", the number 1, or TRUE."""
        if value and value in self.texts:
            return value
        return _BOOLEANS.get(value, sheet_value(value, self.decimal))

    def _in_table(self, rows_by_column: dict[int, list[int]], j: int) -> list[int]:
        """The sheet's rows that are listed for column j, from the table's header to its end."""
        rows = rows_by_column.get(self.sheet_columns[j], [])
        return [row for row in rows if self.table.header_line <= row <= self.table.lines[-1]]


@contextmanager
def _naming_sheet(notes: Sequence[str]) -> Iterator[None]:
    """A table may be refused only because it is on the wrong sheet."""
    try:
        yield
    except ValueError as error:
        raise ValueError(". ".join([str(error), *notes])) from None


@contextmanager
def _refusing_damage() -> Iterator[None]:
    """Turn whatever a library raises on a damaged workbook into one message."""
    try:
        yield
    except (UnusableWorkbook, MemoryError, OSError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # python-calamine's panics are no Exceptions.
        raise ValueError(
            f"the file is a zip archive, but not text or a whole .xlsx workbook ({error}): "
            "unpack it, or save it as .xlsx or CSV"
        ) from None


def _decimal_mark(numerals: Sequence[str]) -> str:
    """That of the numbers which the sheet stores as text. 1.250 has decimals, unless in euros."""
    mark = evident_mark(numerals)
    doubtful = [text for text in numerals if "," in text or {".", "€"} <= set(text)]
    if mark is None and doubtful:
        raise ValueError(
            f"the text {doubtful[0]!r} could have decimals or thousands: "
            "add --decimal point or --decimal comma"
        )
    return mark or "."
