"""Find the row that names the columns, among titles and comments."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from ..cells.meanings import fold, is_missing, plain_name
from ..cells.numerals import is_number
from ..file_options import Options
from .rows import NumberedRow

LABEL_NAMES = ("label", "class", "target")
MOST_TITLE_ROWS = 30
# Enough to tell a header from data, however large the table
SAMPLED_COLUMNS = 200
SAMPLED_ROWS = 20


@dataclass(frozen=True)
class RowEvidence:
    """How a row's cells compare with the cells below them."""

    words: int  # above numbers
    numbers: int  # above numbers; or marks of a missing value, such as NA
    recurring: int  # texts that occur again in their own column
    filled: int

    @property
    def suggests_data(self) -> bool:
        return self.numbers + self.recurring > self.words

    @property
    def shows_data(self) -> bool:
        return self.suggests_data and (self.numbers > 0 or 2 * self.recurring >= self.filled)


@dataclass(frozen=True)
class Header:
    cells: list[str]  # In a table without a header they are #1, #2 and so on.
    line: int
    first_row: int  # the position of the first row of data, among those that were looked at
    width: int  # of a usual row
    notes: list[str]


def is_comment(row: Sequence[str]) -> bool:
    return row[0].startswith("# ")


def find_header(head: Sequence[NumberedRow], options: Options) -> Header:
    """Where the table begins among a file's first rows."""
    if not head:
        raise ValueError("the file is empty")
    rows = [row for _, row in head]
    body = [row for row in rows if not is_comment(row)] or rows
    width = mode(map(len, reversed(body)))  # In a tie, a later row is more likely to be data.
    top = _top(rows, body, width, options)
    line, row = head[top]
    begins = "The table starts" if options.header is False else "The header is"
    notes = [f"{begins} on line {line}; what is above it was left out."] if top > 0 else []
    numbered = [f"#{j + 1}" for j in range(max(len(row), width))]
    if len(row) > 1 and row[:2] == numbered[:2]:  # An earlier run wrote these names.
        return Header(row, line, top + 1, width, notes)
    if options.header is False:
        return Header(numbered, line, top, width, notes)
    if options.header is None and not _names_labels(rows, top, options):
        evidence = _evidence(rows, top)
        if evidence.shows_data:
            raise ValueError(
                f"line {line} looks like data, since its cells are like those below them: "
                "add --no-header, which names the columns #1, #2 and so on; "
                "or, if it does name the columns, add --header"
            )
        if evidence.suggests_data:
            notes.append(f"warning: line {line} was taken as the header; see --no-header")
    return Header(row, line, top + 1, width, notes)


def _top(rows: Sequence[list[str]], body: Sequence[list[str]], width: int, options: Options) -> int:
    """The header's position, or that of the first row of a table without one."""
    usual = mode(map(_filled, body))

    def is_full(row: list[str]) -> bool:
        # A header may leave the column of row names blank, or lack the rows' trailing separator.
        least = max(2, usual if row[0].strip() else usual - 1)
        return least <= _filled(row) <= width + 1 and len(row) >= width - 1

    full = [i for i, row in enumerate(rows) if is_full(row) and not is_comment(row)]
    full = full or [i for i, row in enumerate(rows) if len(row) > 1] or [0]
    top = full[0] if options.header is False else _below_titles(rows, full, options)
    while top > 0 and _goes_on_upward(rows, top, width, options):
        top -= 1
    return top


def _below_titles(rows: Sequence[list[str]], full: Sequence[int], options: Options) -> int:
    """The header's position: the first of the `full` rows, unless that is a title.

    A later one, before any data, wins if it names the labels, or is fuller and has words above
    numbers.
    """
    top = full[0]
    for i in full[:MOST_TITLE_ROWS]:
        evidence = _evidence(rows, i)
        if _names_labels(rows, i, options) and (i == top or not evidence.numbers):
            return i
        if evidence.suggests_data or (evidence.numbers and i > top):
            break
        if evidence.words and _filled(rows[i]) > _filled(rows[top]):
            top = i
    return top


def _goes_on_upward(rows: Sequence[list[str]], top: int, width: int, options: Options) -> bool:
    """Whether the row above is part of the table: a half-empty row, or an odd header."""
    above = rows[top - 1]
    if is_comment(rows[top]) or _names_labels(rows, top, options):
        return False
    may_have_header = options.header is not False
    if is_comment(above):  # NumPy writes its header as a comment: "# x,y,label".
        fits = len(above) == width and may_have_header
    else:
        # Two kinds of row can be one cell short: a row of data without its empty label, and a
        # header from R's write.table, which has no cell for the column of row names.
        is_data = _evidence(rows, top - 1).suggests_data
        shortest = width - 1 if is_data or may_have_header else width
        is_title = _filled(above) < 2 and not is_data
        fits = len(above) >= shortest and not is_title
    return fits and (_evidence(rows, top).suggests_data or _names_labels(rows, top - 1, options))


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _values_in_column(rows: Sequence[list[str]], j: int) -> list[str]:
    cells = (row[j] for row in rows if j < len(row))
    return [cell for cell in cells if not is_missing(cell)]


def _names_labels(rows: Sequence[list[str]], i: int, options: Options) -> bool:
    """Whether a cell is the label column's name, and not a class that happens to be called so."""
    names = {*LABEL_NAMES, fold(plain_name(options.label_column or "label"))}
    return any(
        name in names and (name == fold(options.label_column or "") or not _recurs(rows, i, j))
        for j, name in enumerate(fold(plain_name(cell)) for cell in rows[i])
    )


def _recurs(rows: Sequence[list[str]], i: int, j: int) -> bool:
    """Whether cell j of row i occurs below it. A header repeated whole does not count."""
    others = [row for row in rows[i + 1 :] if row != rows[i]]
    return fold(rows[i][j]) in map(fold, _values_in_column(others, j))


def _evidence(rows: Sequence[list[str]], i: int) -> RowEvidence:
    words = numbers = recurring = 0
    for j, cell in enumerate(rows[i][:SAMPLED_COLUMNS]):
        below = _values_in_column(rows[i + 1 :], j)
        if not cell.strip() or not below:
            continue
        if is_missing(cell):
            numbers += 1
        elif 2 * sum(map(is_number, below[:SAMPLED_ROWS])) > len(below[:SAMPLED_ROWS]):
            if is_number(cell):
                numbers += 1
            else:
                words += 1
        elif fold(cell) in map(fold, below):
            recurring += 1
    return RowEvidence(words, numbers, recurring, _filled(rows[i][:SAMPLED_COLUMNS]))
