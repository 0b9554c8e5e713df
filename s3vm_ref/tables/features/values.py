"""What reading a column gives or raises, and what is known of its decimal mark."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...base.arrays import Floats
from ..cells.meanings import (
    SAMPLED_CELLS,
    is_missing,
)
from ..cells.numerals import (
    evident_mark,
)

FEW_VALUES = 20  # So many different values can be classes, or categories of which none is rare.


class CellError(ValueError):
    """A cell that cannot become a feature. A reader of files can name its line instead."""

    def __init__(self, column: str, row: int, problem: str) -> None:
        super().__init__(f"row {row}, column {column!r}: {problem}")
        self.column, self.row, self.problem = column, row, problem


class FreeText(CellError):
    """Texts that seldom recur, such as names or dates, and so are no categories."""


class NotANumber(CellError):
    """A word among numbers."""


class MixedUnits(CellError):
    """Numbers that cannot be compared as they stand, such as 5 kg and 300 g."""


class UnclearMark(CellError):
    """A number such as 1,250, with nothing to show what its mark means."""


@dataclass(frozen=True)
class Decimals:
    """What is known of the decimal mark, apart from what a column's own cells show."""

    given: str | None = None  # by the user; it outranks the cells
    likely: str | None = None  # as the file's other columns show it
    doubtful: str = ","  # A number with one of these marks is refused unless the mark is known.
    usual: str | None = None  # in files with this one's separator


@dataclass(frozen=True)
class ColumnValues:
    """A column that was read. One without categories holds numbers."""

    values: Floats  # a number, or a position in `categories`; NaN where the cell is missing
    decimal: str | None = None
    percent_rows: Sequence[int] = ()  # those whose number has a percent sign
    categories: tuple[str, ...] = ()
    rare: tuple[str, ...] = ()  # These all have the position after the last category.
    unseen: Sequence[tuple[int, str]] = ()  # the row and the value of each cell that is neither
    merged: Sequence[Sequence[str]] = ()  # for each category with several spellings, those
    exact: bool = False  # whether each spelling is a category of its own
    unit: str | None = None  # that the numbers have after them


def sample_of(cells: Sequence[str]) -> list[str]:
    """Cells that are not missing, from all over the column."""
    spaced = [cell for cell in cells[:: 1 + len(cells) // SAMPLED_CELLS] if not is_missing(cell)]
    return spaced or [cell for cell in dict.fromkeys(cells) if not is_missing(cell)][:SAMPLED_CELLS]


def known_mark(cells: Sequence[str], decimals: Decimals) -> str | None:
    return decimals.given or evident_mark(sample_of(cells)) or decimals.likely
