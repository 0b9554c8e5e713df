"""A table's cells. They are held in blocks, on disk if they are many, and never all as strings."""

import weakref
from array import array
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain, islice
from tempfile import SpooledTemporaryFile, gettempdir

from ...base.progress import Progress
from ...base.quoting import listed
from ...base.writing import naming
from ..cells.meanings import SAMPLED_CELLS, fold, plain_name
from ..cells.numerals import number_in
from ..file_options import Options
from .header import MOST_TITLE_ROWS, find_header, is_comment
from .rows import NumberedRow
from .totals import LAST_ROWS, count_totals

BLOCK_CELLS = 10_000  # A block of this size stays in the processor's cache.
HEAD_CELLS = 20_000  # The header is looked for among so many.
BYTES_IN_MEMORY = 2**24  # Cells beyond these 16 MB wait on disk.
MOST_CELLS = 500_000_000


class CellStore:
    """Blocks of rows. In a block, each column's cells are one piece of text, joined by NULs."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(max_size=BYTES_IN_MEMORY)  # noqa: SIM115
        self._offsets: list[array[int]] = []  # of each block's pieces, and of its end
        self.rows = 0  # Lowering it hides the last rows.
        weakref.finalize(self, self._file.close)

    def append(self, rows: Sequence[Sequence[str]]) -> None:
        pieces = ["\0".join(cells).encode() for cells in zip(*rows)]
        self._offsets.append(array("q", accumulate(map(len, pieces), initial=self._file.tell())))
        with naming(gettempdir()):
            self._file.write(b"".join(pieces))
            self._file.flush()
        self.rows += len(rows)

    def column(self, j: int) -> list[str]:
        cells = list(chain.from_iterable(self._piece(offsets, j) for offsets in self._offsets))
        del cells[self.rows :]
        return cells

    def blocks(
        self, columns: Sequence[int], progress: Progress
    ) -> Iterator[tuple[slice, list[list[str]]]]:
        """Some rows at a time, with their cells in each of these columns."""
        first = 0
        for offsets in self._offsets:
            if first < self.rows:
                progress(first / self.rows)
                block = [self._piece(offsets, j)[: self.rows - first] for j in columns]
                yield slice(first, first + len(block[0])), block
                first += len(block[0])

    def _piece(self, offsets: Sequence[int], j: int) -> list[str]:
        self._file.seek(offsets[j])
        return self._file.read(offsets[j + 1] - offsets[j]).decode().split("\0")


class Table(Mapping[str, list[str]]):
    """The rows below the header, as a mapping from each column's name to its cells."""

    def __init__(
        self,
        numbered: Iterator[NumberedRow],
        options: Options,
        separator: str,
        total_lines: Collection[int] = (),
    ) -> None:
        """`total_lines` are those that the file itself marks as totals."""
        head = _head(numbered)
        header = find_header(head, options)
        self.header, self.header_line, self.notes = list(header.cells), header.line, header.notes
        # Without a header, `header.line` is the line of the first row of data.
        self.has_header = head[header.first_row - 1][0] == header.line and header.first_row > 0
        self.first_rows = [row for _, row in head[header.first_row :]]
        self.lines = array("q")  # on which each row starts
        self.short: list[int] = []  # the rows that lack their last cell
        last_rows = deque[list[str]](maxlen=LAST_ROWS)
        self.has_row_names = False
        self.totals: list[list[str]] = []  # the last rows, if they only sum up the others
        self.store, self._separator, self._comments = CellStore(), separator, 0

        while len(self.header) > header.width and not self.header[-1].strip():
            self.header.pop()
        self.width = max(len(self.header), header.width)
        rows = self._fitting(chain(head[header.first_row :], numbered), header.cells, options)
        while block := list(islice(rows, max(20, BLOCK_CELLS // self.width))):
            self.store.append(block)
            last_rows.extend(block[-LAST_ROWS:])
            if len(self.lines) * self.width > MOST_CELLS:
                raise ValueError(f"the table has more than {MOST_CELLS:,} cells: split it")
        if not self.lines:
            raise ValueError(f"there are no rows below the header on line {self.header_line}")
        if self._comments:
            self.notes.append(f"{self._comments} comment(s) among the rows were left out.")
        if not options.all_rows:
            self._set_totals_aside(list(last_rows), total_lines)
        self._explain_spare_cells()
        self.names = _distinct_names(self.header)
        self._positions = {name: j for j, name in enumerate(self.names)}

    def __getitem__(self, name: str) -> list[str]:
        return self.cells(self._positions[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def cells(self, column: int) -> list[str]:
        return self.store.column(column)

    def place(self, row: int) -> str:
        return f"line {self.lines[row]}"

    def matching(self, name: str) -> list[int]:
        """The columns of this name, in any spacing and letter case."""
        wanted = fold(plain_name(name))
        if not wanted:
            return []
        return [
            j
            for j, own in enumerate(self.names)
            if wanted in (fold(own), fold(plain_name(self.header[j])))
        ]

    def find(self, name: str) -> list[int]:
        """The columns of this name, or else the one at a position such as #3."""
        found = self.matching(name) or [j for j in range(len(self)) if name == f"#{j + 1}"]
        if not found:
            names = listed(self.names, most=30)
            raise ValueError(f"there is no column {name!r}; the columns are {names}")
        return found

    def misfit(self, line: int, cells: int, expected: int | None = None) -> ValueError:
        """The error for a row with the wrong number of cells."""
        return ValueError(
            f"line {line} has {cells} cell(s), but the table that starts on line "
            f"{self.header_line} has {expected or self.width}: keep the {self._separator!r} "
            f"before an empty cell or write ? in it, quote a cell that contains "
            f"{self._separator!r}, and delete a line that is no data"
        )

    def _fitting(
        self, numbered: Iterable[NumberedRow], header: list[str], options: Options
    ) -> Iterator[list[str]]:
        """The rows of data, each with as many cells as the table is wide."""
        for line, row in numbered:
            if options.header is None and row == header:
                raise ValueError(f"line {line} repeats the header: delete it")
            if "\0" in "".join(row):  # The store would take it for the end of a cell.
                raise ValueError(f"line {line} has a NUL character, which is not text: delete it")
            if len(row) != self.width:
                if is_comment(row) or (row[0], self._separator) == ("#", " "):
                    self._comments += 1
                    continue
                # In one row alone, a spare separator may have shifted the cells.
                if len(row) != self.width - 1:
                    raise self.misfit(line, len(row))
                self.short.append(len(self.lines))
                row = [*row, ""]
            self.lines.append(line)
            yield row

    def _set_totals_aside(self, last_rows: list[list[str]], total_lines: Collection[int]) -> None:
        marked = self.lines[-1] in total_lines and len(self.lines) > 1
        count = 1 if marked else count_totals(last_rows, lru_cache(maxsize=1)(self.cells))
        if count:
            places = listed(map(self.place, range(-count, 0)))
            self.notes.append(
                f"The totals on {places} were left out, and get no label; see --all-rows."
            )
            self.totals = last_rows[-count:]
            del self.lines[-count:], self.first_rows[len(self.lines) :]
            self.store.rows = len(self.lines)
            self.short = [row for row in self.short if row < len(self.lines)]

    def _explain_spare_cells(self) -> None:
        """Rows that are longer than the header end in spare separators, or start with names."""
        named = len(self.header)
        spare = (enumerate(self.cells(j)) for j in range(named, self.width))
        filled = [row for row, cell in chain.from_iterable(spare) if cell.strip()]
        if not filled:
            return
        names = self.cells(0)
        fractions = any((number_in(name, ".") or 0) % 1 for name in names[:SAMPLED_CELLS])
        # Row names are all different, and no fractions: 1,5 may be a number that a comma split.
        repeats = len(set(names)) < len(names)
        one_long_row = len(filled) == 1 and len(names) > 1
        if self.width > named + 1 or one_long_row or fractions or repeats:
            raise self.misfit(self.lines[min(filled)], self.width, expected=named)
        self.header.insert(0, "")
        self.has_row_names = True


def _head(numbered: Iterator[NumberedRow]) -> list[NumberedRow]:
    """The first rows, among which the header is looked for."""
    head, cells = [], 0
    for record in numbered:
        head.append(record)
        cells += len(record[1])
        if cells > HEAD_CELLS and len(head) > MOST_TITLE_ROWS:
            break
    return head


def _distinct_names(header: Sequence[str]) -> list[str]:
    """A column without a name is #3 if it is the third. The second x is "x (2)"."""
    names, seen = [], Counter[str]()
    for j, cell in enumerate(header):
        name = unique = plain_name(cell) or f"#{j + 1}"
        while seen[unique]:
            seen[name] += 1
            unique = f"{name} ({seen[name]})"
        seen[unique] += 1
        names.append(unique)
    return names
