"""The flags of s3vm-ref label."""

from argparse import ArgumentParser
from pathlib import Path

from ...pipeline import METHODS, Settings
from ...pipeline.kernel import KERNELS
from ...scaling import SCALINGS
from . import DEFAULT
from .files import add_column_flags, add_file_flags

PURPOSE = "fill in the missing labels of a table"


def add_flags(parser: ArgumentParser) -> None:
    add_file_flags(parser)
    add_column_flags(parser)
    add = parser.add_argument
    add("--method", choices=METHODS, default="s3vm-us", help=DEFAULT)
    add("--kernel", choices=KERNELS, default=Settings.kernel, help=DEFAULT)
    add("--C", type=float, default=Settings.C, help="the cost of a margin violation" + DEFAULT)
    add("--width", type=float, metavar="W", help="after scaling (default: the mean distance)")
    add("--scale", choices=SCALINGS, help="of each column (default: see docs/files.md)")
    add(
        "--seed", type=int, default=Settings.seed, metavar="N", help="for s3vm-c and s4vm" + DEFAULT
    )
    add(
        "--max-rows", type=int, default=Settings.max_rows, metavar="N", help="refuse more" + DEFAULT
    )
    add("--explain", action="store_true", help="add the values that decided each row")
    add("--plot", type=Path, metavar="FILE", help="draw the result, as .png, .svg or .pdf")
