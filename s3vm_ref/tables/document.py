"""What every kind of file offers to a command."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeAlias

from ..base.arrays import Array, Rows
from ..base.progress import Progress, unreported
from .classes import Classes
from .columns import Columns, SparseColumns

# A value for each row under each new name: texts, numbers, and None, NaN or "" for an empty cell.
Added: TypeAlias = Mapping[str, Array]


@dataclass(frozen=True)
class Options:
    """What the user said about a file. The rest is read from the file itself."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    label_column: str | None = None
    ignore: Sequence[str] = ()
    unlabeled: Sequence[str] = ()


@dataclass(frozen=True)
class Examples:
    X: Rows
    classes: Classes
    columns: Columns | SparseColumns  # how X was made from the file
    notes: list[str]  # for the summary


class Document(Protocol):
    rows: int

    def examples(
        self, scale: str | None, progress: Progress = unreported, *, to_fill: bool = True
    ) -> Examples:
        """The features and the labels. Unless `to_fill`, a label on every row is expected."""

    def encode(
        self, columns: Columns | SparseColumns, progress: Progress = unreported
    ) -> tuple[Rows, list[str]]:
        """The features as they were made for another file, and notes. No labels are needed."""

    def check_output(self, out: Path | None) -> None:
        """Refuse, before any long work, an output whose format cannot hold this file."""

    def write(self, added: Added, out: Path | None, progress: Progress = unreported) -> list[str]:
        """Write the file with these columns, to standard output if None, and return notes."""
