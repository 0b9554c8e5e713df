"""The flags of s3vm-ref label."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Collection

from ...pipeline import METHODS, Settings
from ...pipeline.kernel import KERNELS
from ...pipeline.settings import MAX_ROWS
from ...scaling import SCALINGS
from ..file_flags import add_column_flags, add_file_flags, output_file, picture_file
from ..record import add_report_flag
from ..terminal import DEFAULT

PURPOSE = "fill in the missing labels of a table"
SHARE = r"(.+?)=\s*([0-9]*\.?[0-9]+)\s*(%?)\s*(?:,|$)"  # a class, a number, and "%" or ""


def add_flags(parser: ArgumentParser) -> None:
    add_file_flags(parser)
    add_column_flags(parser)

    add = parser.add_argument_group("what to add").add_argument
    add("--confidence", action="store_true", help="how sure each label is, from 0 to 1")
    add("--suggest", type=int, metavar="N", help="rank the N rows that are best to label next")
    add("--estimate", action="store_true", help="report the accuracy on held-out labels")
    add("--audit", type=int, metavar="N", help="mark N random rows to check, for s3vm-ref audit")
    add("--explain", action="store_true", help="the values that decided each row")
    add("--plot", type=picture_file, metavar="FILE", help="draw the result, as .png, .svg or .pdf")
    add("--save", type=output_file, metavar="FILE", help="keep the model, for s3vm-ref apply")
    add_report_flag(parser)

    add_method_flags(parser, METHODS)

    large = (
        f"Past {MAX_ROWS:,} rows, a method that needs every pair of rows transduces "
        "a sample, and extends it to the others."
    )
    add = parser.add_argument_group("large tables", large).add_argument
    add("--sample", type=int, metavar="N", help="transduce this many unlabeled rows, at any size")
    add("--max-rows", type=int, metavar="N", help="transduce up to this many rows, and refuse more")


def add_method_flags(parser: ArgumentParser, methods: Collection[str]) -> None:
    add = parser.add_argument_group("how to label").add_argument
    add("--method", choices=methods, default="s3vm-us", help=DEFAULT)
    add("--class-shares", type=shares, metavar="A=0.3,B=0.7", help="default: as in the labels")
    add("--class-weight", choices=["balanced"], help="favour the recall of rare classes")
    add("--scale", choices=SCALINGS, help="of each column (default: see docs/files.md)")
    kernels = [name for name in KERNELS if not KERNELS[name].rows_are_values]
    add("--kernel", choices=kernels, default=Settings.kernel, help=DEFAULT)
    add("--degree", type=int, default=Settings.degree, metavar="N", help="if polynomial" + DEFAULT)
    add("--C", type=float, default=Settings.C, help="the cost of a margin violation" + DEFAULT)
    add("--width", type=float, metavar="W", help="after scaling (default: the mean distance)")
    add("--k", type=int, default=Settings.k, help="clusters, for s3vm-c" + DEFAULT)
    add("--eta", type=float, default=Settings.eta, help="share of rows for s3vm-p" + DEFAULT)
    add("--epsilon", type=float, default=Settings.epsilon, help="s3vm-us's threshold" + DEFAULT)
    add(
        "--graph-width",
        type=float,
        metavar="W",
        help="of a Gaussian graph for propagation",
    )
    add("--class-mass", action="store_true", help="rescale propagation to the class shares")
    add("--seed", type=int, default=Settings.seed, metavar="N", help="of every draw" + DEFAULT)


def shares(text: str) -> list[tuple[str, float]]:
    """Each class with its number: "a=30%,b=70%" gives [("a", 30.0), ("b", 70.0)]."""
    typed, left_over = re.findall(SHARE, text), re.sub(SHARE, "", text)
    found = [(name, float(share)) for name, share, _ in typed]
    if left_over or not found or min(share for _, share in found) <= 0:
        raise ArgumentTypeError(f"give each class a positive share, as in a=0.3,b=0.7, not {text}")
    if len({percent for _, _, percent in typed}) > 1:
        raise ArgumentTypeError(f"give every share in percent or none, not {text}")
    return found
