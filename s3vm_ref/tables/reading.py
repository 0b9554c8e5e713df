"""Open a file as the kind of document that it is."""

from pathlib import Path

from ..base.extras import require
from ..base.progress import Progress, unreported
from .decoding import open_bytes, read_text, starts_with
from .document import Document, Options
from .rows import find_dialect
from .svmlight import SvmlightDocument, is_svmlight
from .table import Table
from .table_document import TableDocument

AS_IT_SHOWS = Options()


def read_document(
    file: str | Path, options: Options = AS_IT_SHOWS, progress: Progress = unreported
) -> Document:
    """Split a file into rows and count them. No cell is converted yet; "-" is standard input."""
    with open_bytes(file) as data:
        if starts_with(data, b"PK\x03\x04"):
            require("excel", "a workbook")
            from .workbooks.workbook_document import WorkbookDocument

            return WorkbookDocument(data.read(), options, progress)
        if starts_with(data, b"\xd0\xcf\x11\xe0"):
            raise ValueError(
                "the workbook is an old .xls or has a password: save it as plain .xlsx"
            )
        if options.sheet is not None:
            raise ValueError("--sheet is for a workbook, and this file is not one")
        text = read_text(data, options.encoding, progress)
        if options.separator is None and is_svmlight(text.start):
            return SvmlightDocument(text, options)
        dialect = find_dialect(text.start, options.separator)
        table = Table(dialect.rows(text.lines), options, dialect.separator)
        table.notes += text.notes
        return TableDocument(table, options, dialect, text.output_encoding)
