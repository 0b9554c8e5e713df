"""The flags that say how a file is read and where the result goes, and reading it by them."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path

from ..base.writing import output_path
from ..tables.audit.typed_results import check_nothing_typed
from ..tables.documents.reading import Document, read_document
from ..tables.file_options import Options
from .terminal import progress_bar

SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
MARK_NAMES = {"point": ".", "comma": ","}
PICTURE_FORMATS = (".png", ".svg", ".pdf")
RARELY = "needed only if it cannot be detected"


def add_file_flags(parser: ArgumentParser) -> None:
    """For every command that reads a file and writes it back with columns added."""
    add = parser.add_argument
    add("file", metavar="FILE", help="a table, workbook or SVMlight file; - is standard input")
    add("-o", "--out", type=_file_or_dash, help="write here instead of to standard output")
    add("--allow-formulas", action="store_true", help="write a text such as =1+1 to CSV as it is")
    add_reading_flags(parser)


def output_file(text: str) -> Path:
    """The `type` of every flag that names a file to write."""
    try:
        return output_path(text)
    except ValueError as error:
        raise ArgumentTypeError(error) from None


def picture_file(text: str) -> Path:
    """The `type` of a flag that names a picture to draw."""
    path = output_file(text)
    if path.suffix.lower() not in PICTURE_FORMATS:
        raise ArgumentTypeError(f"it needs a name that ends in {' or '.join(PICTURE_FORMATS)}")
    return path


def _file_or_dash(text: str) -> Path | None:
    return None if text == "-" else output_file(text)


def add_reading_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--sheet",
        metavar="NAME",
        help="the workbook's sheet to read (default: the first with a table)",
    )
    add("--encoding", metavar="NAME", help="default: detect UTF-8, UTF-16 or Windows-1252")
    add("--separator", choices=SEPARATOR_NAMES, help=RARELY)
    add("--decimal", choices=MARK_NAMES, help=RARELY)
    add("--all-rows", action="store_true", help="a last row is data, even if it looks like a total")
    add(
        "--header",
        action=BooleanOptionalAction,
        help="whether the first row names the columns; if not, they are #1, #2, ...",
    )


def add_column_flags(parser: ArgumentParser) -> None:
    """For a command that learns from the file."""
    add = parser.add_argument
    add("--label-column", metavar="NAME", help="default: label, class or target, else the last")
    add("--ignore", nargs="+", action="extend", default=[], metavar="NAME", help="columns to skip")
    add("--unlabeled", action="append", default=[], metavar="VALUE", help="also means no label")
    add(
        "--class",
        action="append",
        default=[],
        dest="classes",
        metavar="VALUE",
        help="accept this as a class, even if it looks like a typo or like a mark for no label",
    )
    add(
        "--keep",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="columns to use as features just as they are, even if they look like IDs or hold "
        "numbers far from the rest",
    )
    add("--exact-text", action="store_true", help="do not merge texts such as Red and red")


def reading_options(args: Namespace) -> Options:
    """What the flags say about the file. A command that learns nothing has no column flags."""
    given = {f.name: getattr(args, f.name) for f in fields(Options) if hasattr(args, f.name)}
    given["separator"] = SEPARATOR_NAMES.get(args.separator)
    given["decimal"] = MARK_NAMES.get(args.decimal)
    return Options(**given)


def read_input(args: Namespace, outputs: Mapping[str, Path | None]) -> Document:
    """Read FILE, and refuse an output that cannot hold it, or into which the user has typed."""
    with progress_bar("reading") as progress:
        document = read_document(args.file, reading_options(args), progress)
    document.check_output(args.out)
    check_nothing_typed(outputs, document)
    return document
