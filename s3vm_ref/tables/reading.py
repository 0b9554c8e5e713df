"""Open a file as the kind of document that it is."""

from pathlib import Path

from ..base.extras import require
from ..base.progress import Progress, unreported
from .delimited import read_delimited
from .document import Document, Options
from .source import open_source, read_text, starts_with
from .svmlight import SvmlightDocument, is_svmlight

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
