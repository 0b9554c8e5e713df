"""A table as a document, whether it came from text or from a workbook."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from ..base.arrays import Rows
from ..base.progress import Progress, unreported
from .cells import Decimals, is_missing, key
from .classes import read_classes
from .columns import Columns, SparseColumns
from .dialect import Dialect
from .document import Added, Examples, Options
from .features import learn_features, repeat_features
from .header import USUAL_NAMES
from .numerals import evident_mark
from .output import (
    as_texts,
    check_format,
    format_suffix,
    formula_warning,
    is_workbook_name,
    open_output,
)
from .roles import earlier_columns, find_label_column, is_added_name, row_name_columns
from .table import Table


class TableDocument:
    def __init__(self, table: Table, options: Options, dialect: Dialect, encoding: str) -> None:
        self.table, self.options, self.dialect, self.encoding = table, options, dialect, encoding
        self.rows = len(table.lines)
        self.ignored = {j for name in options.ignore for j in table.find(name)}
        # A column that the user names is theirs, even if an earlier run wrote it.
        labels = [] if options.label_column is None else table.find(options.label_column)
        self.earlier = [j for j in earlier_columns(table) if j not in {*self.ignored, *labels}]
        self.decimal = options.decimal or "."  # for the numbers that are added
        self.marks: dict[int, str] = {}  # of the columns that were read as numbers
        self.texts: Collection[str] = ()  # the cells that the file itself marks as text

    def examples(
        self, scale: str | None, progress: Progress = unreported, *, to_fill: bool = True
    ) -> Examples:
        table, options = self.table, self.options
        if len(table) == 1:
            raise ValueError("found only one column: separate columns by commas, tabs or spaces")
        row_names = [j for j in row_name_columns(table) if j not in self.ignored]
        skipped = {*self.ignored, *self.earlier, *row_names}
        kept = [j for j in range(len(table)) if j not in skipped]
        label = find_label_column(table, options, kept, to_fill)
        used = [j for j in kept if j != label]
        self.check_cells([*used, label])
        notes = self._short_rows(may_be_absent=label == len(table) - 1)
        source, named = f"column {table.names[label]!r}", options.label_column is not None
        classes = read_classes(table.cells(label), options.unlabeled, source, named)
        guessed = not named and key(table.names[label]) not in USUAL_NAMES
        gaps, decimals = guessed * int((classes.codes < 0).sum()), self._decimals(used)
        columns, X, made = learn_features(table, used, decimals, scale, progress, gaps)
        marks = {c.name: c.decimal for c in columns.columns if not c.categories}
        self.decimal = next(filter(None, marks.values()), self.decimal)
        self.marks = {j: marks[name] or "." for j, name in enumerate(table.names) if name in marks}

        notes += [f"Column {table.names[j]!r} names the rows and was left out." for j in row_names]
        if self.earlier:
            notes.append(f"Columns from an earlier run were left out: {self._list(self.earlier)}.")
        if set(table.matching("predicted")) & set(used):
            notes.append(
                "warning: column 'predicted' is used as a feature; --ignore an earlier result"
            )
        return Examples(X, classes, columns, [*classes.notes, *made, *table.notes, *notes])

    def encode(
        self, columns: Columns | SparseColumns, progress: Progress = unreported
    ) -> tuple[Rows, list[str]]:
        if not isinstance(columns, Columns):
            raise ValueError("the model was made from a sparse file, but this file is a table")
        table, names = self.table, set(columns.find(self.table.names))
        used = [j for j, name in enumerate(table.names) if name in names]
        self.check_cells(used)
        notes = self._short_rows(may_be_absent=len(table) - 1 not in used)
        decimals = self._decimals(used)
        X, marks, made = repeat_features(table, columns, decimals, progress)
        self.marks = {j: marks[name] for j, name in enumerate(table.names) if name in marks}
        self.decimal = decimals.given or decimals.likely or "."
        self.earlier = sorted(set(self.earlier) - set(used))
        if others := sorted(set(range(len(table))) - set(used)):
            notes.append(f"Columns that the model does not use: {self._list(others)}.")
        return X, [*made, *table.notes, *notes]

    def check_cells(self, columns: Sequence[int]) -> None:
        """Refuse these columns if their values are not known. In a text file they always are."""

    def check_output(self, out: Path | None) -> None:
        check_format(out)
        if is_workbook_name(out):
            from .sheets import check_fits

            check_fits(self.table)

    def write(self, added: Added, out: Path | None, progress: Progress = unreported) -> list[str]:
        if out and is_workbook_name(out):
            return self.write_workbook(added, out, progress)
        return self.write_text(added, out, progress)

    def write_workbook(self, added: Added, out: Path, progress: Progress) -> list[str]:
        from .sheets import write_sheet

        kept, names, notes = self.layout(added)
        rows = (
            row
            for part, cells in self.blocks(kept, progress)
            for row in zip(*cells, *(values[part].tolist() for values in added.values()))
        )
        measured = {i: self.marks[j] for i, j in enumerate(kept) if j in self.marks}
        write_sheet(out, [self.table.header[j] for j in kept] + names, rows, self.decimal, measured)
        return notes

    def write_text(self, added: Added, out: Path | None, progress: Progress) -> list[str]:
        kept, names, notes = self.layout(added)
        header = [self.table.header[j] for j in kept][self.table.has_row_names :] + names
        dialect = self.dialect
        if out and format_suffix(out) == ".tsv":
            dialect = Dialect("\t", dialect.newline)
        with open_output(out) as file:
            file.write(dialect.header_line(header).encode(self.encoding))
            for rows, cells in self.blocks(kept, progress):
                cells += [as_texts(values[rows], self.decimal) for values in added.values()]
                file.write(dialect.text(cells).encode())
        labels = dict.fromkeys(added.get("predicted", ()))
        return [*notes, *formula_warning([*map(str, labels), *self.texts])]

    def layout(self, added: Added) -> tuple[list[int], list[str], list[str]]:
        """The columns that stay, the names of the new ones, and a note on those they replace."""
        own = self.table.names
        nameless = not self.table.has_header
        stale = [j for j in self.earlier if nameless or own[j] in added or is_added_name(own[j])]
        kept = [j for j in range(len(own)) if j not in stale]
        taken, names = {key(own[j]) for j in kept}, []
        for name in added:
            while key(name) in taken:  # The user's own column keeps its name.
                name += "_new"
            names.append(name)
        note = f"The new columns replace the earlier run's: {self._list(stale)}."
        return kept, names, [note] if stale else []

    def blocks(
        self, columns: Sequence[int], progress: Progress
    ) -> Iterator[tuple[slice, list[list[str]]]]:
        """Some rows at a time, with their cells in each of these columns."""
        first = 0
        for cells in self.table.store.blocks(columns):
            progress(first / self.rows)
            rows = slice(first, first + len(cells[0]))
            yield rows, cells
            first = rows.stop

    def _decimals(self, used: Sequence[int]) -> Decimals:
        cells = (row[j] for j in used for row in self.table.sample if j < len(row))
        doubtful = ",." if self.dialect.separator == ";" else ","
        return Decimals(self.options.decimal, evident_mark(cells), doubtful)

    def _short_rows(self, may_be_absent: bool) -> list[str]:
        """Rows may stop before an empty label, if all do. Otherwise any cell could be missing."""
        table, last = self.table, len(self.table) - 1
        if not table.short:
            return []
        gaps = sum(map(is_missing, table.cells(last)))
        if not may_be_absent or gaps > len(table.short):
            raise table.misfit(table.lines[table.short[0]], table.width - 1)
        return [f"{len(table.short)} row(s) end before column {table.names[last]!r}."]

    def _list(self, columns: Sequence[int]) -> str:
        return ", ".join(self.table.names[j] for j in columns)
