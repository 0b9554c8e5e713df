"""Read a delimited file into text cells, and write them back with columns added."""

import csv
import io
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import mode
from unicodedata import normalize

from charset_normalizer import from_bytes

# In a tie the earlier one wins: commas also occur inside numbers and names.
SEPARATORS = "\t;|,"


def key(text: str) -> str:
    """What is left of a name or a label when spaces, letter case and glyph form do not count."""
    return " ".join(normalize("NFKC", text).split()).casefold()


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]
    lines: list[int]  # the line of the file on which each row starts
    header_line: int
    separator: str
    newline: str
    encoding: str  # for the output

    def name(self, column: int) -> str:
        return self.header[column].strip() or f"#{column + 1}"

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def where(self, row: int, column: int) -> str:
        return f"line {self.lines[row]}, column {self.name(column)!r}"

    def matching(self, name: str) -> list[int]:
        return [column for column in range(len(self.header)) if key(self.name(column)) == key(name)]

    def find(self, name: str) -> list[int]:
        if not self.matching(name):
            names = ", ".join(map(self.name, range(len(self.header))))
            raise ValueError(f"there is no column {name!r}; line {self.header_line} names {names}")
        return self.matching(name)

    def with_columns(self, added: Mapping[str, Sequence[str]]) -> bytes:
        names = []
        for name in added:
            while self.matching(name):  # The user's own column keeps its name.
                name += "_new"
            names.append(name)
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.separator, lineterminator=self.newline)
        writer.writerow(self.header + names)
        writer.writerows([*row, *cells] for row, *cells in zip(self.rows, *added.values()))
        return text.getvalue().encode(self.encoding)


def read_table(data: bytes) -> Table:
    decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None or "\0" in str(decoded):
        raise ValueError("the file is not text in UTF-8, UTF-16 or Windows-1252: save it as CSV")
    text = str(decoded)
    separator = max(SEPARATORS, key=lambda separator: _regularity(text, separator))
    records = _records(text, separator, strict=True)
    if not records:
        raise ValueError("the file is empty")

    header_line = _header_line(records)
    header = records[header_line]
    rows = {line: row for line, row in records.items() if line > header_line}
    if not rows:
        raise ValueError(f"there are no rows below the header on line {header_line}")
    # Every row may end in a spare separator. In one row alone, it may have shifted the cells.
    width = max(len(header), mode(map(len, rows.values())))
    for line, row in rows.items():
        if len(row) != width or any(map(str.strip, row[len(header) :])):
            expected = len(header) if len(row) == width else width
            raise ValueError(
                f"line {line} has {len(row)} cell(s), but the table that starts on line "
                f"{header_line} has {expected}: keep the {separator!r} before an empty cell, "
                f"and quote a cell that contains {separator!r}"
            )
    return Table(
        header,
        [row[: len(header)] for row in rows.values()],
        list(rows),
        header_line,
        separator,
        newline="\r\n" if "\r\n" in text else "\n",
        encoding="utf-8"
        if decoded.encoding in ("ascii", "utf_8") and not decoded.bom
        else "utf-8-sig",
    )


def _records(text: str, separator: str, *, strict: bool) -> dict[int, list[str]]:
    """The rows that hold something, by the line on which they start."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=strict)
    records, line = {}, 1
    try:
        for row in reader:
            if any(map(str.strip, row)):
                records[line] = row
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise ValueError(f"line {line} has a misplaced or unclosed quote: {error}") from None
    return records


def _regularity(text: str, separator: str) -> int:
    """How many rows this separator splits into the same number of cells, two or more."""
    widths = Counter(len(row) for row in _records(text[:100_000], separator, strict=False).values())
    return max((count for width, count in widths.items() if width > 1), default=0)


def _header_line(records: dict[int, list[str]]) -> int:
    """The first row that is about as full as a usual one. Those above it are a title."""
    filled = {line: sum(bool(cell.strip()) for cell in row) for line, row in records.items()}
    usual, width = mode(filled.values()), mode(map(len, records.values()))
    for line, row in records.items():
        # A header may leave the column of row names blank, or lack the rows' trailing separator.
        if filled[line] >= max(2, usual - (not row[0].strip())) and len(row) >= width - 1:
            return line
    raise ValueError("found only one column: separate columns by commas, semicolons or tabs")
