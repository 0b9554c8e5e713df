"""Mark a table's rows for an audit, and read the marked file after the user has checked them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...base.arrays import Array, Ints
from ..cells.meanings import fold, is_missing, quoted
from ..documents.output import is_workbook_name
from ..documents.reading import Document
from ..documents.table_document import TableDocument
from ..labels.classes import class_codes
from ..labels.markers import is_placeholder
from ..layout.table import Table
from .answers import (
    check_classes,
    check_marked_rows_not_sorted,
    check_not_filled_down,
    check_not_sorted,
    places,
)
from .keys import MarkedResult, is_key, read_keys, write_keys

MARK = "check"


@dataclass(frozen=True)
class CheckedFile:
    result: MarkedResult
    names: list[str]  # the result's classes, and then those that first appear in the answers
    answers: Ints  # for each row, the class that the label column holds now, or -1


def check_can_mark(document: Document, out: Path | None) -> None:
    if not isinstance(document, TableDocument):
        raise ValueError("--audit needs a table: an SVMlight file has no column to mark rows in")
    if is_workbook_name(out) and not document.table.has_header:
        raise ValueError("--audit needs named columns in a workbook: add a header, or write a .csv")


def audit_columns(result: MarkedResult) -> dict[str, Array]:
    marks = np.where(result.marked, MARK, "").astype(object)
    return {"audit": marks, "audit_key": np.array(write_keys(result), dtype=object)}


def read_checked(
    document: TableDocument, new_classes: Sequence[str], as_typed: bool
) -> CheckedFile:
    """Read the answers, and prepare the document to be written without its marks.

    `new_classes` are meant as they are spelled, though they resemble a class of the result.
    With `as_typed`, the label column may look as if it was sorted or filled down.
    """
    table = document.table
    keys = document.added_column("audit_key")
    if keys is None or not any(map(is_key, table.cells(keys))):
        raise ValueError(
            "the file has no column audit_key: give the file that s3vm-ref label --audit N wrote, "
            "with that column, after you have filled in the marked rows"
        )
    result, marks = read_keys(table.cells(keys), table.place), document.added_column("audit")
    if marks is not None:
        _check_marks(table, marks, result)

    label = _label_column(document, result.label_column)
    document.check_cells([label])
    markers = [*result.unlabeled, *document.options.unlabeled]
    cells = table.cells(label)
    # Only so can a word that usually means "no label", such as NA, be an answer.
    unusual = sorted(
        n for n in {*new_classes} & {*cells} - {*result.names} if is_missing(n) or is_placeholder(n)
    )
    names, answers = class_codes(cells, [*result.names, *unusual], markers)
    check_classes(table, result, names, answers, class_codes(new_classes, names, ())[1])
    if not as_typed:
        check_not_sorted(table, result, answers)
        check_not_filled_down(table, result, answers)
        check_marked_rows_not_sorted(result, answers)

    predicted = document.added_column("predicted")
    if predicted is not None and _holds_the_predictions(document, predicted, result):
        document.replaced.add(predicted)
    document.replaced |= {keys} if marks is None else {keys, marks}
    document.pass_through(
        {label, *(j for j, name in enumerate(table.names) if name in result.ignored)}
    )
    return CheckedFile(result, names, answers)


def _label_column(document: TableDocument, written: str) -> int:
    table, named = document.table, document.options.label_column
    if named is not None:
        return table.find(named)[0]
    found = [table.names.index(written)] if written in table.names else table.matching(written)
    if not found:
        raise ValueError(f"the label column, {written!r}, is gone: name it with --label-column")
    return found[0]


def _check_marks(table: Table, column: int, result: MarkedResult) -> None:
    cells = table.cells(column)
    marks = np.array(["" if is_missing(cell) else fold(cell) for cell in cells])
    changed = marks != np.where(result.marked, MARK, "")
    if changed.any():
        row = int(changed.argmax())
        was = repr(MARK) if result.marked[row] else "nothing"
        raise ValueError(
            f"the marks in column {table.names[column]!r} were changed on {places(table, changed)}"
            f": the first held {was}, and now holds {quoted(cells[row])}. Only the rows that were "
            f"drawn give a guarantee, so put the marks back. Answers go in {result.label_column!r}"
        )


def _holds_the_predictions(document: TableDocument, column: int, result: MarkedResult) -> bool:
    """Refuse it if it is ours but was changed: an answer typed over a prediction would be lost."""
    table = document.table
    predicted = class_codes(table.cells(column), result.names, ())[1]
    changed = (predicted >= 0) & (predicted != result.labels)
    if column not in document.earlier:  # Without `source` beside it, it may be the user's own.
        return np.array_equal(predicted, result.labels)
    if changed.any():
        raise ValueError(
            f"column {table.names[column]!r} was changed on {places(table, changed)}: put it back "
            f"or empty those cells, and give your answers in {result.label_column!r}"
        )
    return True
