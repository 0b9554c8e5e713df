"""Read one sheet of a workbook as a table, and add columns to that sheet."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import datetime, time
from itertools import count
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import get_column_letter

from ..base.progress import Progress, unreported
from ..base.writing import writing
from .document import Added, Examples, Options
from .numerals import evident_mark, is_number
from .rows import Dialect
from .sheets import as_value, number_text, put, widen_ranges
from .table import Table
from .table_document import TableDocument

MOST_CELLS = 5_000_000  # openpyxl takes about 2.5 GB to hold so many.
TRUTHS = {"TRUE": True, "FALSE": False}
LOSSES = "The copy has no macros or shapes, and any formulas are computed when it is next opened."


@dataclass
class Sheet:
    name: str
    notes: list[str]
    rows: dict[int, list[Any]] = field(default_factory=dict)  # those with a value, by number
    uncomputed: dict[int, str] = field(default_factory=dict)  # by column, a formula's place


class WorkbookDocument(TableDocument):
    def __init__(self, data: bytes, options: Options, progress: Progress) -> None:
        with _refusing_damage():
            sheet = _read_sheet(data, options.sheet, progress)
        self.data, self.sheet_name, self.uncomputed = data, sheet.name, sheet.uncomputed
        rows = sheet.rows.values()
        self.left = min(next(j for j, v in enumerate(row) if v is not None) for row in rows)
        self.right = max(map(len, rows))
        texts = dict.fromkeys(value for row in rows for value in row if isinstance(value, str))
        mark = options.decimal or _decimal_mark(list(filter(is_number, texts)))

        def cells(row: list[Any]) -> list[str]:
            return [_text(v, mark) for v in row[self.left :]] + [""] * (self.right - len(row))

        records = ((number, cells(row)) for number, row in sheet.rows.items())
        with _naming_sheet(sheet.notes):
            table = Table(records, options, ",")
            super().__init__(table, replace(options, decimal=mark), Dialect(), "utf-8-sig")
        self.choice, self.texts = sheet.notes, texts
        table.notes += sheet.notes

    def examples(
        self, scale: str | None, progress: Progress = unreported, *, to_fill: bool = True
    ) -> Examples:
        with _naming_sheet(self.choice):
            return super().examples(scale, progress, to_fill=to_fill)

    def check_cells(self, columns: Sequence[int]) -> None:
        for j in columns:
            if place := self.uncomputed.get(self.left + j):
                raise ValueError(
                    f"the formula in cell {place} has no stored result: "
                    "open the workbook in a spreadsheet program, and save it"
                )

    def write_workbook(self, added: Added, out: Path, progress: Progress) -> list[str]:
        """Nothing moves, so every formula still points to the same cells."""
        table = self.table
        kept, names, notes = self.layout(added)
        with _refusing_damage():
            book = load_workbook(io.BytesIO(self.data))
        sheet, book.template = book[self.sheet_name], False
        stale = [self.left + j + 1 for j in range(len(table)) if j not in kept]
        for column in stale:
            for row in (table.header_line, *table.lines):
                sheet.cell(row, column).value = None
        merged = [m.max_col for m in sheet.merged_cells.ranges if m.max_row >= table.header_line]
        fresh = count(max([self.right, *merged]) + 1)
        places = [stale.pop(0) if stale else next(fresh) for _ in names]

        model = sheet.cell(table.header_line, self.left + kept[-1] + 1)
        for done, (column, name, values) in enumerate(zip(places, names, added.values())):
            progress(done / (len(names) + 1))
            if table.has_header:
                cell = put(sheet.cell(table.header_line, column), name)
                for part in ("font", "fill", "border", "alignment"):
                    setattr(cell, part, copy(getattr(model, part)))
            for row, value in zip(table.lines, values.tolist()):
                if value not in self.texts:  # A label has the type that it has in the sheet.
                    value = TRUTHS.get(value, as_value(value, self.decimal))
                put(sheet.cell(row, column), value)
        widen_ranges(sheet, table.header_line, [*places, *stale], max(places))
        with writing(out) as file:
            book.save(file)
        where = ", ".join(f"{name} ({get_column_letter(j)})" for name, j in zip(names, places))
        return [*notes, f"Added to sheet {self.sheet_name!r}: {where}.", LOSSES]


@contextmanager
def _naming_sheet(notes: Sequence[str]) -> Iterator[None]:
    """A table may be refused only because it is on the wrong sheet."""
    try:
        yield
    except ValueError as error:
        raise ValueError(". ".join([str(error), *notes])) from None


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (_Refusal, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise ValueError(
            f"the file is a zip archive, but not text or a whole .xlsx workbook ({error}): "
            "unpack it, or save it as .xlsx or CSV"
        ) from None


class _Refusal(ValueError):
    """The workbook opens, but cannot be used."""


def _read_sheet(data: bytes, name: str | None, progress: Progress) -> Sheet:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about what saving would lose.
        results, formulas = (
            load_workbook(io.BytesIO(data), read_only=True, data_only=stored)
            for stored in (True, False)
        )
        titles = [sheet.title for sheet in results.worksheets]
        if name is None:
            wanted = [s.title for s in results.worksheets if s.sheet_state == "visible"]
        else:
            wanted = [title for title in titles if title.casefold() == name.casefold()]
        listed = ", ".join(map(repr, titles))
        if not wanted:
            raise _Refusal(f"there is no sheet {name!r}; the workbook has {listed}")
        cover = None
        for title in wanted:
            note = f"Sheet {title!r} was read; --sheet chooses among {listed}."
            sheet = Sheet(title, [note] if name is None and len(titles) > 1 else [])
            _fill(sheet, results[title], formulas[title], progress)
            if sum(sum(v is not None for v in row) > 1 for row in sheet.rows.values()) > 2:
                return sheet
            cover = cover or (sheet if sheet.rows else None)  # too little for a table with labels
    if cover:
        return cover
    raise _Refusal("the workbook is empty" if name is None else f"sheet {name!r} is empty")


def _fill(sheet: Sheet, results: Any, formulas: Any, progress: Progress) -> None:
    height, cells = results.max_row or 1, 0
    for view in (results, formulas):
        view.reset_dimensions()  # Some programs state a wrong size.
    for number, (row, written) in enumerate(zip(results.rows, formulas.rows), 1):
        progress(min(1, number / height))
        values = [cell.value for cell in row]
        for j, (result, cell) in enumerate(zip(row, written)):
            # A formula whose result is the empty text has the type "str".
            if cell.data_type == "f" and result.value is None and result.data_type == "n":
                sheet.uncomputed.setdefault(j, cell.coordinate)
                values[j] = getattr(cell.value, "text", cell.value)
        while values and values[-1] in (None, ""):
            values.pop()
        if any(str(value).strip() for value in values if value is not None):
            sheet.rows[number] = values
        cells += len(values)
        if cells > MOST_CELLS:
            raise _Refusal(f"sheet {sheet.name!r} has over {MOST_CELLS:,} cells: save it as CSV")


def _decimal_mark(numerals: Sequence[str]) -> str:
    mark = evident_mark(numerals)
    doubtful = [text for text in numerals if "," in text]
    if mark is None and doubtful:
        raise ValueError(
            f"the text {doubtful[0]!r} could have decimals or thousands: "
            "add --decimal point or --decimal comma"
        )
    return mark or "."


def _text(value: object, mark: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return number_text(value, mark)
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return "" if value is None else str(value)
