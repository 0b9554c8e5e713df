"""What every kind of file offers to a command."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeAlias

from ...base.arrays import Array, Rows
from ...base.progress import Progress, unreported
from ..features.columns import Columns
from ..features.sparse_columns import SparseColumns
from ..file_options import Options
from ..labels.classes import Classes

__all__ = ["Added", "Document", "Encoded", "Examples", "Options"]

# A value for each row under each new name: texts, numbers, and None, NaN or "" for an empty cell.
Added: TypeAlias = Mapping[str, Array]


@dataclass(frozen=True)
class Examples:
    """A file to learn from."""

    X: Rows
    classes: Classes
    columns: Columns | SparseColumns  # how X was made from the file
    notes: list[str]  # for the summary
    label_column: str | None = None  # An SVMlight file has none.


@dataclass(frozen=True)
class Encoded:
    """A file whose features were made as for the one that a model learned from."""

    X: Rows
    notes: list[str]
    unseen: Mapping[int, str]  # by row, the names of the columns that have a new category there


class Document(Protocol):
    rows: int
    options: Options

    def place(self, row: int) -> str:
        """Where in the file a row is, such as "line 7"."""

    def examples(
        self, scale: str | None, progress: Progress = unreported, *, expect_unlabeled: bool = True
    ) -> Examples:
        """The features and the labels. Without `expect_unlabeled`, all rows may have one."""

    def encode(self, columns: Columns | SparseColumns, progress: Progress = unreported) -> Encoded:
        """The features for a model that has these columns. No labels are needed."""

    def earlier_predictions(self) -> Sequence[str] | None:
        """What an earlier run predicted for each row, if the file is the result of one."""

    def check_output(self, out: Path | None) -> None:
        """Refuse, before any long work, an output whose format cannot hold this file."""

    def write(self, added: Added, out: Path | None, progress: Progress = unreported) -> list[str]:
        """Write the file with these columns, to standard output if None, and return notes."""
