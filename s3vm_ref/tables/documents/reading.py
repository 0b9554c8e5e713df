"""Open a file as the kind of document that it is."""

from pathlib import Path
from typing import TypeAlias

from ...base.extras import require
from ...base.progress import Progress, unreported
from ..file_options import Options
from ..layout.decoding import open_bytes, read_text, starts_with
from ..layout.rows import find_dialect
from ..layout.table import Table
from .svmlight import SvmlightDocument, is_svmlight
from .table_document import TableDocument

# A command calls the same methods on either. Those of TableDocument say what each is for.
Document: TypeAlias = TableDocument | SvmlightDocument

NO_OPTIONS = Options()
# Formats in which tables are often kept, by the bytes with which their files begin
BINARY_FORMATS = {
    b"PAR1\x15": "Parquet",
    b"ARROW1\0": "Feather (Arrow)",
    b"FEA1": "Feather (Arrow)",
    b"\x89HDF": "HDF5",
    b"\x93NUMPY": "a NumPy array",
    b"SQLite format 3\0": "an SQLite database",
    b"MATLAB 5.0 MAT": "a MATLAB file",
    b"$FL2@(#)": "an SPSS file",
    b"<stata_dta>": "a Stata file",
    b"\x80\x04\x95": "a pickle",
    b"\x80\x05\x95": "a pickle",
}


def read_document(
    file: str | Path, options: Options = NO_OPTIONS, progress: Progress = unreported
) -> Document:
    """Split a file into rows and count them. No cell is converted yet; "-" is standard input."""
    with open_bytes(file) as data:
        if starts_with(data, b"PK\x03\x04"):  # a zip archive
            require("excel", "a workbook")
            from ..workbooks.workbook_document import WorkbookDocument

            return WorkbookDocument(data.read(), options, progress)
        if starts_with(data, b"\xd0\xcf\x11\xe0"):  # Microsoft's older container
            raise ValueError(
                "the workbook is an old .xls or has a password: save it as plain .xlsx"
            )
        for signature, kind in BINARY_FORMATS.items():
            if starts_with(data, signature):
                raise ValueError(f"the file is {kind}: convert it to CSV, as pandas' to_csv does")
        if options.sheet is not None:
            raise ValueError("--sheet is for a workbook, and this file is not one")
        text = read_text(data, options.encoding, progress)
        if "\0" in text.start:  # as in any other binary format, or in UTF-16 without its mark
            line = text.start[: text.start.index("\0")].count("\n") + 1
            advice = "delete it, name the file's --encoding, or save it as CSV"
            raise ValueError(f"line {line} has a NUL character, which is not text: {advice}")
        if options.separator is None and is_svmlight(text.start):
            return SvmlightDocument(text, options)
        dialect = find_dialect(text.start, options.separator)
        table = Table(dialect.rows(text.lines), options, dialect.separator)
        table.notes += text.notes
        return TableDocument(table, options, dialect, text.output_encoding)
