"""A table as a document, whether it came from text or from a workbook."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ...base.progress import Progress, unreported
from ...base.quoting import listed
from ..cells.meanings import fold, is_missing, plain_name, quoted
from ..cells.numerals import evident_mark, is_number
from ..features.columns import Columns
from ..features.notes import a_few, keep_advice
from ..features.of_a_file import Features, learn_features, repeat_features
from ..features.sparse_columns import SparseColumns
from ..features.values import Decimals
from ..file_options import Options
from ..labels.classes import read_classes
from ..labels.earlier_runs import find_earlier_columns
from ..labels.roles import assign_roles
from ..layout.rows import Dialect
from ..layout.table import Table
from .document import Added, Examples
from .output import (
    as_texts,
    check_format,
    first_formula,
    format_suffix,
    is_workbook_name,
    open_output,
)

USUAL_MARKS = {",": ".", ";": ","}  # Semicolons separate where the comma is the decimal mark.


class TableDocument:
    sheets: Sequence[str] = ()  # the titles, in a workbook

    def __init__(self, table: Table, options: Options, dialect: Dialect, encoding: str) -> None:
        self.table, self.options, self.dialect, self.encoding = table, options, dialect, encoding
        self.rows, self.place = len(table.lines), table.place
        self.ignored = {j for name in options.ignore for j in table.find(name)}
        # A column that the user names is theirs, even if an earlier run wrote it.
        labels = [] if options.label_column is None else table.find(options.label_column)
        self.kept = {j for name in options.keep for j in table.find(name)}
        found, ours = find_earlier_columns(table)
        self.earlier = sorted(found - {*self.ignored, *self.kept, *labels})
        self.replaced = ours & set(self.earlier)  # by the columns that will be added
        self.decimal = options.decimal or "."  # for the numbers that will be added
        self.marks: dict[int, str] = {}  # of the columns that were read as numbers

    def examples(
        self, scale: str | None, progress: Progress = unreported, *, expect_unlabeled: bool = True
    ) -> Examples:
        """The features and the labels. Without `expect_unlabeled`, all rows may have one."""
        table, options = self.table, self.options
        roles = assign_roles(table, options, {*self.ignored, *self.earlier}, expect_unlabeled)
        self.check_cells([*roles.features, roles.label])
        notes = self._short_rows(may_be_absent=roles.label == len(table) - 1)
        name, named = table.names[roles.label], options.label_column is not None
        source = f"column {name!r}"
        cells = table.cells(roles.label)
        classes = read_classes(
            cells, options, source, named=named, expect_unlabeled=expect_unlabeled
        )
        # Predictions that have lost their column `source` would only repeat an earlier run.
        predictions = sorted(set(table.matching("predicted")) & set(roles.features) - self.kept)
        used = [j for j in roles.features if j not in predictions]
        options = replace(options, keep=[table.names[j] for j in self.kept])  # by their full names
        labeled, decimals = classes.codes >= 0, self._decimals(used)
        features = learn_features(table, used, labeled, decimals, scale, options, progress)
        self._keep_marks(features.marks)

        notes += a_few(
            f"Column {table.names[j]!r} names the rows and was left out." for j in roles.row_names
        )
        if self.earlier:
            notes.append(f"Columns from an earlier run were left out: {self._list(self.earlier)}.")
        for name_of_ours in (table.names[j] for j in predictions):
            advice = keep_advice(name_of_ours)
            notes.append(f"Column {name_of_ours!r} was left out as an earlier result; {advice}.")
        notes = [*classes.notes, *features.notes, *a_few(roles.warnings), *table.notes, *notes]
        return Examples(features.X, classes, features.columns, notes, name)

    def encode(self, columns: Columns | SparseColumns, progress: Progress = unreported) -> Features:
        """The features for a model that has these columns. No labels are needed."""
        if not isinstance(columns, Columns):
            raise ValueError("the model was made from a sparse file, but this file is a table")
        table, names = self.table, set(columns.find(self.table.names))
        used = [j for j, name in enumerate(table.names) if name in names]
        self.check_cells(used)
        self._check_namesakes(used)
        notes = self._short_rows(may_be_absent=len(table) - 1 not in used)
        features = repeat_features(table, columns, self._decimals(used), progress)
        self._keep_marks(features.marks)
        self.replaced -= set(used)
        if others := sorted(set(range(len(table))) - set(used)):
            notes.append(f"Columns that the model does not use: {self._list(others)}.")
        return replace(features, notes=[*features.notes, *table.notes, *notes])

    def earlier_predictions(self) -> list[str] | None:
        """What an earlier run predicted for each row, if the file is the result of one."""
        column = self.added_column("predicted")
        return self.table.cells(column) if column is not None and column in self.earlier else None

    def added_column(self, name: str) -> int | None:
        """The column that a run added under this name, which got _new if the name was taken."""
        names = [fold(own) for own in self.table.names]
        found = [j for j, own in enumerate(names) if re.fullmatch(f"{name}(_new)*", own)]
        return max(found, key=lambda j: len(names[j]), default=None)

    def pass_through(self, texts: Collection[int]) -> None:
        """Prepare to write without reading features. Columns of numbers, but `texts`, stay such."""
        table, others = self.table, [j for j in range(len(self.table)) if j not in texts]
        decimals = self._decimals(others)
        self.decimal = decimals.given or decimals.likely or decimals.usual or "."
        for j in others:
            cells = [row[j] for row in table.first_rows if j < len(row)]
            if all(is_number(cell) or is_missing(cell) for cell in cells):
                self.marks[j] = evident_mark(cells) or self.decimal

    def check_cells(self, columns: Sequence[int]) -> None:
        """Refuse these columns if their values are not known. In a text file they always are."""

    def check_output(self, out: Path | None) -> None:
        """Refuse, before any long work, an output whose format cannot hold this file."""
        check_format(out)
        if is_workbook_name(out):
            from ..workbooks.creating import check_fits

            check_fits(self.table)

    def write(self, added: Added, out: Path | None, progress: Progress = unreported) -> list[str]:
        """Write the file with these columns, to standard output if None, and return notes."""
        if out and is_workbook_name(out):
            return self.write_workbook(added, out, progress)
        return self.write_text(added, out, progress)

    def write_workbook(self, added: Added, out: Path, progress: Progress) -> list[str]:
        from ..workbooks.creating import create_workbook

        kept, names, notes = self.layout(added)
        rows = (
            row
            for part, cells in self.table.store.blocks(kept, progress)
            for row in zip(*cells, *(values[part].tolist() for values in added.values()))
        )
        totals = ([row[j] for j in kept] for row in self.table.totals)
        marks = {i: self.marks[j] for i, j in enumerate(kept) if j in self.marks}
        header = [self.table.header[j] for j in kept] + names
        create_workbook(out, header, chain(rows, totals), self.decimal, marks)
        return notes

    def write_text(self, added: Added, out: Path | None, progress: Progress) -> list[str]:
        kept, names, notes = self.layout(added)
        header = [self.table.header[j] for j in kept] + names
        if self.table.has_row_names:  # R gives their column no cell in the header.
            del header[0]
        dialect = self.dialect
        if out and format_suffix(out) == ".tsv":
            dialect = Dialect("\t", dialect.newline)
        with open_output(out) as file:
            file.write(dialect.header_line(header).encode(self.encoding))
            for rows, cells in self.table.store.blocks(kept, progress):
                cells += [as_texts(values[rows], self.decimal) for values in added.values()]
                file.write(dialect.text(cells).encode())
            for row in self.table.totals:
                total = [row[j] for j in kept] + [""] * len(added)
                file.write(dialect.text([cell] for cell in total).encode())
        # Such a label was in a text file before, or else the user has allowed it.
        label = first_formula(map(str, dict.fromkeys(added.get("predicted", ()))))
        if label and not self.options.allow_formulas:
            notes.append(
                f"warning: a spreadsheet program may open {quoted(label)} as a formula; "
                "to keep it text there, write to a name that ends in .xlsx"
            )
        return notes

    def layout(self, added: Added) -> tuple[list[int], list[str], list[str]]:
        """The columns that stay, the names of the new ones, and notes on what that changes."""
        own = self.table.names
        stale, kept = sorted(self.replaced), [j for j in range(len(own)) if j not in self.replaced]
        taken, names = {fold(own[j]) for j in kept}, []
        for name in added:
            while fold(name) in taken:  # The user's own column keeps its name.
                name += "_new"
            names.append(name)
        notes = (
            [f"The new columns replace the earlier run's: {self._list(stale)}."] if stale else []
        )
        if renamed := [f"{name} is {new}" for name, new in zip(added, names) if name != new]:
            notes.append(f"The file has its own columns of these names, so our {listed(renamed)}.")
        return kept, names, notes

    def _check_namesakes(self, used: Sequence[int]) -> None:
        """Of two columns with one name, as a join leaves them, either could be the model's."""
        table, names = self.table, [plain_name(cell) for cell in self.table.header]
        by_name = {names[j]: j for j in used if names[j]}
        for other in sorted(set(range(len(table))) - {*used, *self.earlier}):
            j = by_name.get(names[other])
            if j is not None and table.cells(j) != table.cells(other):
                raise ValueError(
                    f"columns {j + 1} and {other + 1} are both named {names[j]!r}, and differ: "
                    "rename the one that the model did not learn from"
                )

    def _decimals(self, used: Sequence[int]) -> Decimals:
        """What the user, the first rows of these columns and the separator say of the mark."""
        cells = (row[j] for j in used for row in self.table.first_rows if j < len(row))
        usual = USUAL_MARKS.get(self.dialect.separator)
        doubtful = ",." if usual == "," else ","
        return Decimals(self.options.decimal, evident_mark(cells), doubtful, usual)

    def _keep_marks(self, marks: Mapping[str, str | None]) -> None:
        """Numbers are written with the decimal mark that they were read with."""
        self.decimal = next(filter(None, marks.values()), self.decimal)
        self.marks = {j: marks[n] or "." for j, n in enumerate(self.table.names) if n in marks}

    def _short_rows(self, may_be_absent: bool) -> list[str]:
        """A note on the rows that lack one cell, which is taken to be the last.

        They are refused unless that column `may_be_absent`, and every full row has a value in it.
        """
        table, last = self.table, len(self.table) - 1
        if not table.short:
            return []
        missing = sum(map(is_missing, table.cells(last)))
        if not may_be_absent or missing > len(table.short):
            raise table.misfit(table.lines[table.short[0]], table.width - 1)
        return [f"{len(table.short)} row(s) end before column {table.names[last]!r}."]

    def _list(self, columns: Sequence[int]) -> str:
        return listed(self.table.names[j] for j in columns)
