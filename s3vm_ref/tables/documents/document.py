"""What a command gets from any kind of file, and what it gives back to be written."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from ...base.arrays import Array, Rows
from ..features.columns import Columns
from ..features.sparse_columns import SparseColumns
from ..labels.classes import Classes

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
