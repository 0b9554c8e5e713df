"""The flags of s3vm-ref apply."""

from argparse import ArgumentParser
from pathlib import Path

from .files import add_file_flags

PURPOSE = "label the rows of a table with a saved model"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a file from label --save")
    add_file_flags(parser)
    parser.add_argument("--confidence", action="store_true", help="add how sure each label is")
