"""What the user said about a file."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    """A field that is None is read from the file itself."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    label_column: str | None = None
    ignore: Sequence[str] = ()
    unlabeled: Sequence[str] = ()
