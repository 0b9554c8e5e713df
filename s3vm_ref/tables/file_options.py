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
    classes: Sequence[str] = ()  # These are classes, whatever they look like.
    keep: Sequence[str] = ()  # columns to use as they are
    exact_text: bool = False  # Each spelling is a class or a category of its own.
    all_rows: bool = False  # A last row is data, even if it looks like a total.
    allow_formulas: bool = False  # Write text even where a spreadsheet will take it for a formula.
