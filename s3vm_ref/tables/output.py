"""Where a result goes, and how its values become text."""

import bz2
import gzip
import lzma
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from ..base.arrays import Array
from ..base.extras import require
from ..base.writing import writing
from .numerals import is_number

OTHER_FORMATS = (".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".parquet", ".feather", ".json", ".zip")
COMPRESSIONS: dict[str, Any] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", 6, file),
    ".bz2": partial(bz2.open, mode="wb"),
    ".xz": partial(lzma.open, mode="wb"),
}


def is_workbook_name(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == ".xlsx"


def check_outputs(file: str, out: Path | None, others: Mapping[str, Path | None] = {}) -> None:
    """Find out before the fit, and not after it, that its result could not be kept.

    `others` has the further files that the command writes, by their flags.
    """
    if (file == "-" and sys.stdin is None) or (out is None and sys.stdout is None):
        raise ValueError("standard input or output is closed: name a file instead")
    source = os.fstat(sys.stdin.fileno()) if file == "-" else os.stat(file)
    flags: dict[str, str] = {}
    for flag, path in {"--out": out, **others}.items():
        if path is None:
            continue
        real = os.path.realpath(path)
        if path.is_file() and os.path.samestat(path.stat(), source):
            raise ValueError(
                f"{path} is the input, which is never overwritten: choose another name"
            )
        if path.is_dir() or not os.path.isdir(os.path.dirname(real)):
            raise ValueError(f"cannot write {path}: it must be a file in a folder that exists")
        if not os.access(path if path.exists() else os.path.dirname(real), os.W_OK):
            raise ValueError(f"cannot write {path}: permission denied")
        if flags.setdefault(real, flag) != flag:
            raise ValueError(f"{flags[real]} and {flag} name the same file")
    if out is None:
        with suppress(OSError):  # Standard output need not be a file at all.
            if os.path.isfile(file) and os.path.samestat(os.fstat(sys.stdout.fileno()), source):
                raise ValueError("standard output is the input, which is never overwritten")
    elif is_workbook_name(out):
        require("excel", "a workbook")
    elif format_suffix(out) in OTHER_FORMATS:
        raise ValueError(f"cannot write the format of {out}: end the name in .csv or .xlsx")


def format_suffix(path: Path) -> str:
    """The suffix that names the format, before that of any compression."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path).suffix.lower()


@contextmanager
def open_output(out: Path | None) -> Iterator[IO[bytes]]:
    if out is None:
        yield sys.stdout.buffer
        sys.stdout.flush()
    elif out.suffix.lower() in COMPRESSIONS:
        with writing(out) as file, COMPRESSIONS[out.suffix.lower()](file) as compressed:
            yield compressed
    else:
        with writing(out) as file:
            yield file


def formula_warning(texts: Iterable[str]) -> list[str]:
    """A text file cannot mark a cell as text, and an escape would change it for other readers."""
    risky = (text for text in texts if re.match(r"=.|[-+@].*\w", text) and not is_number(text))
    return [
        f"warning: a spreadsheet program may open {text[:60]!r} as a formula; "
        "to keep it text there, write to a name that ends in .xlsx"
        for text in islice(risky, 1)
    ]


def as_texts(values: Array, decimal: str = ".") -> list[str]:
    def text(value: object) -> str:
        if value is None or value != value:
            return ""
        return f"{value:.4g}".replace(".", decimal) if isinstance(value, float) else str(value)

    return [value if isinstance(value, str) else text(value) for value in values.tolist()]
