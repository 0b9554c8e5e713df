"""Refuse to replace a result of ours into which the user has typed since."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from ...base.arrays import Ints, Mask
from ..cells.meanings import SAMPLED_CELLS, fold, is_missing
from ..documents.reading import Document, read_document
from ..documents.svmlight import SvmlightDocument
from ..documents.table_document import TableDocument
from ..file_options import Options
from ..labels.classes import class_codes
from ..layout.decoding import open_bytes
from .files import MARK
from .keys import is_key, read_keys

START_BYTES = 2**20  # A result shows by then that it is one.
SIGNS = (b"predicted", b"audit_key", b"PK\x03\x04")  # The last begins a workbook, which may be one.


def check_nothing_typed(outputs: Mapping[str, Path | None], source: Document) -> None:
    """`outputs` maps each flag to its file, and `source` is the file that the command has read."""
    for flag, path in outputs.items():
        if path and path.is_file() and (sign := _typing_in(path, source)):
            raise ValueError(
                f"{path} is an earlier result that was edited since ({sign}), and would be lost: "
                f"give {flag} another name, or delete the file"
            )


def _typing_in(path: Path, source: Document) -> str | None:
    """A sign that the user has typed into this file, if it is a result of ours."""
    start = b""
    try:
        with open_bytes(path) as file:
            start = file.read(START_BYTES)
        # In UTF-16, a NUL byte stands beside each of these letters.
        if not any(sign in start or sign in start.replace(b"\0", b"") for sign in SIGNS):
            return None
        sheet = source.options.sheet if start.startswith(b"PK") else None
        old = read_document(path, Options(sheet=sheet, header=True, decimal="."))
    except ValueError as error:
        # An unreadable file is protected only if it was marked for an audit.
        return f"it cannot be read: {error}" if b",audit_key" in start.replace(b";", b",") else None
    if isinstance(old, SvmlightDocument):
        return "a target was filled in" if old.has_new_targets() else None
    return next(_signs(old, source), None)


def _signs(old: TableDocument, source: Document) -> Iterator[str]:
    """Each way in which an earlier result differs from what a run would have written."""
    table, markers = old.table, source.options.unlabeled
    keys, predicted, origin = map(old.added_column, ("audit_key", "predicted", "source"))
    if keys is not None and any(map(is_key, table.cells(keys))):
        try:
            result = read_keys(table.cells(keys), table.place)
        except ValueError:
            yield "its rows or keys were changed"
            return
        names, labels, known = result.names, result.labels, result.given
        markers, marks = result.unlabeled, old.added_column("audit")
        if marks is not None and any(
            _is_filled(c) and fold(c) != MARK for c in set(table.cells(marks))
        ):
            yield "a mark was typed over"
        if predicted in old.earlier and predicted is not None:
            shown = class_codes(table.cells(predicted), names, ())[1]
            if np.any((shown >= 0) & (shown != labels)):
                yield "a prediction was changed"
    elif predicted in old.earlier and predicted is not None and origin is not None:
        names = list(dict.fromkeys(map(str.strip, table.cells(predicted))))
        labels = class_codes(table.cells(predicted), names, ())[1]
        known = np.isin(table.cells(origin), ("given", "checked"))
        if predicted not in old.replaced:
            yield "a prediction or its source was changed"
    else:
        return

    if known.any() and (column := _label_column(old, names, labels, known)) is not None:
        cells = table.cells(column)
        answers = class_codes(cells, names, markers)[1]
        # What most predicted rows hold, unless it is a class, is the user's marker for no label.
        usual = Counter(answers[~known].tolist()).most_common(1)
        marker = usual[0][0] if usual and usual[0][0] >= len(names) else -1
        typed = np.where(known, answers != labels, (answers >= 0) & (answers != marker))
        if typed.any():
            yield f"{table.place(int(typed.argmax()))} has a new label"

    ours = {*old.replaced, predicted, origin, keys, old.added_column("audit")}
    yield from _additions(
        old, source, ours, first=min(j for j in (predicted, keys) if j is not None)
    )


def _additions(
    old: TableDocument, source: Document, ours: Collection[int | None], first: int
) -> Iterator[str]:
    """Remarks in a column after the `first` of ours, or anywhere in a file to be audited."""
    if not isinstance(source, TableDocument):
        return
    read, is_marked = source.table, old.added_column("audit_key") is not None
    for j, name in enumerate(old.table.names):
        if j in ours:
            continue
        was_empty = is_marked and name in read and not any(map(_is_filled, read[name]))
        is_new = was_empty or (name not in read and j > first)
        if is_new and any(map(_is_filled, old.table.cells(j))):
            yield f"column {name!r} was filled in"
    if is_marked and len(old.sheets) > 1 and (added := set(old.sheets) - set(source.sheets)):
        yield f"it has the sheet {max(added)!r}"


def _is_filled(cell: str) -> bool:
    return not is_missing(cell)


def _label_column(
    old: TableDocument, names: Sequence[str], labels: Ints, known: Mask
) -> int | None:
    """Of the user's columns, the one that agrees best with the labels that were given."""
    rows = np.flatnonzero(known)[:SAMPLED_CELLS].tolist()

    def agreement(j: int) -> tuple[int, int]:
        cells = old.table.cells(j)
        agreeing = class_codes([cells[row] for row in rows], names, ())[1] == labels[rows]
        return int(agreeing.sum()), cells.count("")  # A feature may agree too, but has few gaps.

    own = [j for j in range(len(old.table)) if j not in old.earlier]
    return max(own, key=agreement, default=None)
