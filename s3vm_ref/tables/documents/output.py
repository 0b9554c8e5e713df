"""Where a result goes, and how its values become text."""

import bz2
import gzip
import lzma
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from ...base.arrays import Array
from ...base.extras import require
from ...base.writing import naming, writing
from ..cells.numerals import is_number

UNWRITABLE = (".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".parquet", ".feather", ".json", ".zip")
COMPRESSORS: dict[str, Any] = {
    # With the gzip program's own level, and without the name of our draft inside the file
    ".gz": lambda file: gzip.GzipFile(filename="", mode="wb", compresslevel=6, fileobj=file),
    ".bz2": partial(bz2.open, mode="wb"),
    ".xz": partial(lzma.open, mode="wb"),
}


def is_workbook_name(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == ".xlsx"


def check_format(out: Path | None) -> None:
    """Refuse a name that promises a format which cannot be written."""
    if is_workbook_name(out):
        require("excel", "a workbook")
    elif out and format_suffix(out) in UNWRITABLE:
        raise ValueError(f"cannot write the format of {out}: end the name in .csv or .xlsx")


def format_suffix(path: Path) -> str:
    """The suffix that names the format, before that of any compression."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSORS else path).suffix.lower()


@contextmanager
def open_output(out: Path | None) -> Iterator[IO[bytes]]:
    if out is None:
        with naming("standard output"):
            yield sys.stdout.buffer
            sys.stdout.flush()
    elif out.suffix.lower() in COMPRESSORS:
        with writing(out) as file, COMPRESSORS[out.suffix.lower()](file) as compressed:
            yield compressed
    else:
        with writing(out) as file:
            yield file


def first_formula(texts: Iterable[str]) -> str | None:
    """The first of these that a spreadsheet program would take for a formula in a text file."""
    return next((t for t in texts if re.match(r"=.|[-+@].*\w", t) and not is_number(t)), None)


def as_texts(values: Array, decimal: str = ".") -> list[str]:
    def text(value: object) -> str:
        if value is None or value != value:  # Only NaN differs from itself.
            return ""
        return f"{value:.4g}".replace(".", decimal) if isinstance(value, float) else str(value)

    return [value if isinstance(value, str) else text(value) for value in values.tolist()]
