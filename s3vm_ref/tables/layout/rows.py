"""From lines of text to rows of cells, and back."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import mode
from typing import TypeAlias

# In a tie the earlier one wins: commas also occur inside numbers and names.
SEPARATORS = "\t;|, "
LONGEST_CELL = 10_000_000
MOST_CELL_LINES = 100  # between aligned columns; a longer cell is an unclosed quote

NumberedRow: TypeAlias = tuple[int, list[str]]  # the line on which a row starts, and its cells

_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_QUOTED_CELL = re.compile(rf"(?<![^\s,;|]){_QUOTED}(?![^\s,;|])")
_ALIGNED_CELL = re.compile(rf"{_QUOTED}(?![^ \t\r\n])|[^ \t\r\n]+")
_NOT_DELIMITED = {
    r"(?i)(\s*%.*\n)*\s*@relation\s": (
        "ARFF: keep the lines below @data and add --no-header, or save it as CSV from Weka"
    ),
    r'\s*(\[\s*)?\{\s*"|\s*\[\s*\[': (
        "JSON: convert it to CSV, as pandas.read_json(...).to_csv(...) does"
    ),
    r"(?i)\s*<(\?xml|!doctype|html|table)": "XML or HTML: save it as CSV or .xlsx",
}
_OTHER_SEPARATOR = re.compile(r"[;|]|,(?!\d)|(?<!\d),")


@dataclass(frozen=True)
class Dialect:
    separator: str = ","
    newline: str = "\n"
    aligned: bool = False  # Any run of spaces and tabs separates.
    padded: bool = False  # Spaces stand between a separator and a quote.
    backslashed: bool = False  # A quote in a cell is \" as in R's write.table, not "".

    def rows(self, lines: Iterable[str]) -> Iterator[NumberedRow]:
        """The rows that hold something."""
        if self.backslashed:
            lines = (line.replace('\\"', '""') for line in lines)
        above_table = self.separator == " "
        for line, row in _aligned(lines) if self.aligned else self._separated(lines):
            if not any(map(str.strip, row)):
                continue
            # Above the table, # is no cell: it starts a comment, or numpy.savetxt's header.
            above_table = above_table and row[0] == "#"
            if above_table:  # "#", "x", "y" becomes "# x", "y".
                row[:2] = ["# " + "".join(row[1:2])]
            yield line, row

    def _separated(self, lines: Iterable[str]) -> Iterator[NumberedRow]:
        csv.field_size_limit(LONGEST_CELL)
        reader = csv.reader(
            lines, delimiter=self.separator, skipinitialspace=self.padded, strict=True
        )
        line = 1
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            if "limit" in str(error):
                cause = f"a cell of over {LONGEST_CELL:,} characters, or an unclosed quote"
                raise ValueError(f"line {line} has {cause}") from None
            raise ValueError(f"line {line} has a misplaced or unclosed quote: {error}") from None

    def with_quotes(self, cells: Sequence[str]) -> Sequence[str]:
        """The cells as they must be written to read back the same."""
        # A separator that would win a tie against ours must be hidden in quotes too.
        rivals = SEPARATORS[: SEPARATORS.index(self.separator) + 1]
        special, spaced = f'"\r\n\ufeff{rivals}', self.separator == " "
        text = "".join(cells)
        if not any(character in text for character in special) and (all(cells) or not spaced):
            return cells
        # Between spaces, an empty cell shows only in quotes.
        needs_quotes = re.compile(rf"[{special}]|\A\Z" if spaced else f"[{special}]").search
        return [
            '"' + cell.replace('"', '""') + '"' if needs_quotes(cell) else cell for cell in cells
        ]

    def header_line(self, names: Sequence[str]) -> str:
        """The header as text. A leading "# " that `rows` joined to a name stays unquoted."""
        mark = "# " if self.separator == " " and names[0].startswith("# ") else ""
        cells = self.with_quotes([names[0].removeprefix(mark), *names[1:]])
        return mark + self.separator.join(cells) + self.newline

    def text(self, columns: Iterable[Sequence[str]]) -> str:
        rows = map(self.separator.join, zip(*map(self.with_quotes, columns)))
        return self.newline.join(rows) + self.newline


def _aligned(lines: Iterable[str]) -> Iterator[NumberedRow]:
    """The rows of a table whose columns are lined up by runs of spaces or tabs."""
    numbered = enumerate(lines, 1)
    for line, text in numbered:
        row = _ALIGNED_CELL.findall(text)
        if '"' in text:
            while any(cell[0] == '"' and not re.fullmatch(_QUOTED, cell) for cell in row):
                more = next(numbered, None)
                if more is None or text.count('"') % 2 == 0 or text.count("\n") > MOST_CELL_LINES:
                    raise ValueError(f"line {line} has a misplaced or unclosed quote")
                text += more[1]  # A quoted cell goes on in the next line.
                row = _ALIGNED_CELL.findall(text)
            row = [cell[1:-1].replace('""', '"') if cell[0] == '"' else cell for cell in row]
        yield line, row


def find_dialect(start: str, separator: str | None) -> Dialect:
    """The dialect that the first lines of a file show."""
    for pattern, advice in _NOT_DELIMITED.items():
        if re.match(pattern, start):
            raise ValueError(f"the file is {advice}")
    # With each quoted cell reduced to one NUL, only the file's own structure is left.
    plain, unescaped = (
        _QUOTED_CELL.sub("\0", text) for text in (start, start.replace('\\"', '""'))
    )
    backslashed = '"' in plain and '"' not in unescaped
    bare = unescaped if backslashed else plain
    lines = [line for line in re.split("[\r\n]", bare) if line.strip()]
    lines = [line for line in lines if not line.startswith("# ")] or lines
    separator = separator or _separator(lines)
    return Dialect(
        separator,
        newline="\r\n" if "\r\n" in bare else "\n",
        aligned=separator == " " and _is_aligned(lines),
        padded=separator != " " and bool(re.search(f"[{separator}] +\0", bare)),
        backslashed=backslashed,
    )


def _separator(lines: Sequence[str]) -> str:
    """The separator that gives the most lines the same number of cells."""
    widths = {s: [line.count(s) + 1 for line in lines] for s in SEPARATORS}
    best = max(SEPARATORS[:-1], key=lambda s: _regular(widths[s]))
    # Spaces also stand between words, so they count only in lines with no other separator.
    spaced = [line for line in lines if not _OTHER_SEPARATOR.search(line)]
    in_runs = _by_runs(spaced)
    if best == "\t" and 2 * _regular(widths[best]) > len(lines):
        # Tabs may only align the columns. Then they fit in runs, and not one by one.
        aligns = spaced == lines and _misfits(in_runs) == 0 and _misfits(widths[best]) > 0
        return " " if aligns else best
    singly = [line.count(" ") + 1 for line in spaced if " " in line.strip()]
    if max(_regular(in_runs), _regular(singly)) >= max(1, _regular(widths[best])):
        return " "
    return best if _regular(widths[best]) else ","


def _is_aligned(lines: Sequence[str]) -> bool:
    """Whether a run of spaces is one separator, and not several with empty cells between.

    Only single spaces can show an empty cell, so they win if both ways give the same widths.
    """
    in_runs, singly = _by_runs(lines), [line.count(" ") + 1 for line in lines]
    if _regular(in_runs) == _regular(singly) > 0:
        return mode(in_runs) != mode(singly)
    return _regular(in_runs) >= _regular(singly)


def _by_runs(lines: Sequence[str]) -> list[int]:
    """The number of cells in each line, if any run of spaces and tabs separates."""
    return [len(_ALIGNED_CELL.findall(line)) for line in lines]


def _regular(widths: Sequence[int]) -> int:
    """How many lines have the same number of cells, two or more."""
    return max(Counter(width for width in widths if width > 1).values(), default=0)


def _misfits(widths: Sequence[int]) -> int:
    """How many lines have an unusual number of cells, below the first with the usual number."""
    if not widths:
        return 0
    usual = mode(widths)
    return sum(width != usual for width in widths[widths.index(usual) :])
