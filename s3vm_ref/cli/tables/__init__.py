"""Files in and out: read one as features and labels, and write it back with columns added.

source.py     bytes: standard input, compression and decoding
dialect.py    text to rows of cells, and back
header.py     which row names the columns
table.py      the cells, held compactly and read a column at a time
roles.py      which column has the labels, and which are no features
classes.py, features.py, totals.py     what the cells mean
document.py   what a command sees; tabular.py, workbook.py and svmlight.py provide it
output.py, sheets.py     where the result goes, as text or as a spreadsheet's cells
"""

from pathlib import Path

from ...progress import Progress, unreported
from ..extras import require
from .delimited import read_delimited
from .document import Document, Examples, Options
from .output import check_outputs
from .source import open_source, read_text, starts_with
from .svmlight import SvmlightDocument, is_svmlight

__all__ = ["Document", "Examples", "Options", "check_outputs", "read_document"]

AS_IT_SHOWS = Options()


def read_document(
    file: str | Path, options: Options = AS_IT_SHOWS, progress: Progress = unreported
) -> Document:
    """Split a file into rows and count them. No cell is converted yet; "-" is standard input."""
    with open_source(file) as source:
        if starts_with(source, b"PK\x03\x04"):
            require("excel", "a workbook")
            from .workbook import WorkbookDocument

            return WorkbookDocument(source.read(), options, progress)
        if starts_with(source, b"\xd0\xcf\x11\xe0"):
            raise ValueError(
                "the workbook is an old .xls or has a password: save it as plain .xlsx"
            )
        if options.sheet is not None:
            raise ValueError("--sheet is for a workbook, and this file is not one")
        text = read_text(source, options.encoding, progress)
        if options.separator is None and is_svmlight(text.start):
            return SvmlightDocument(text, options)
        return read_delimited(text, options)
