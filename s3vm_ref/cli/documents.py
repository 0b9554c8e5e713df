"""The two kinds of file that `label` reads: a table, and SVMlight's format."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .classes import Classes, find_label_column, read_classes
from .extras import require
from .features import Features, read_features
from .table import read_table

# Comments, then a line that starts like "-1 3:0.5", after any rows that have no features.
SVMLIGHT = re.compile(
    rb"(?:[ \t]*(?:#.*|[-+]?[0-9.]+[ \t]*)?\r?\n)*?[ \t]*[-+]?[0-9.]+[ \t]+(?:qid|[0-9]+):"
)


@dataclass(frozen=True)
class Document:
    features: Features
    classes: Classes
    notes: list[str]
    with_columns: Callable[[Mapping[str, Sequence[str]]], bytes]  # the file, with these added


def read_bytes(file: str) -> bytes:
    data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    try:
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(f"the gzip file is damaged: {error}") from None


def read_document(
    data: bytes,
    label_column: str | None = None,
    ignore: Sequence[str] = (),
    markers: Sequence[str] = (),
    decimal: str | None = None,
) -> Document:
    if SVMLIGHT.match(data):
        if label_column or ignore:
            raise ValueError("an SVMlight file has no column names for --label-column or --ignore")
        return _read_svmlight(data, markers)
    table = read_table(data)
    ignored = [column for name in ignore for column in table.find(name)]
    label = find_label_column(table, label_column, ignored)
    classes = read_classes(table.cells(label), markers, f"column {table.name(label)!r}")
    columns = [j for j in range(len(table.header)) if j != label and j not in ignored]
    features = read_features(table, columns, decimal)
    notes = [*classes.notes, *features.notes]
    if table.header_line > 1:
        notes.append(f"The header is on line {table.header_line}; what is above it was left out.")
    if set(table.matching("predicted")) & set(columns):
        notes.append("warning: column 'predicted' is used as a feature; --ignore an earlier result")
    return Document(features, classes, notes, table.with_columns)


def _read_svmlight(data: bytes, markers: Sequence[str]) -> Document:
    require("sklearn", "an SVMlight file")
    from sklearn.datasets import load_svmlight_file

    try:
        X = load_svmlight_file(io.BytesIO(data), zero_based=False)[0]
    except ValueError as error:
        raise ValueError(f"not a valid SVMlight file, whose indices start at 1: {error}") from None
    lines = data.split(b"\n")
    records = [i for i, line in enumerate(lines) if line.partition(b"#")[0].strip()]
    targets = [lines[i].partition(b"#")[0].split()[0].decode() for i in records]
    classes = read_classes(targets, ["0", *markers], "the target")

    def with_comments(added: Mapping[str, Sequence[str]]) -> bytes:
        """The format has no room for columns, but it allows a comment after each row."""
        output = lines.copy()
        for i, *cells in zip(records, *added.values()):
            comment = " ".join(f"{name}={cell}" for name, cell in zip(added, cells) if cell)
            row = lines[i].removesuffix(b"\r")
            output[i] = row + f" # {comment}".encode() + lines[i][len(row) :]
        return b"\n".join(output)

    notes = [*classes.notes, f"Features used: 1 to {X.shape[1]}."]
    return Document(Features(X, []), classes, notes, with_comments)
