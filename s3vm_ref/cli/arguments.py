"""The commands and their flags."""

from argparse import ArgumentParser
from importlib import metadata
from pathlib import Path

from ..experiments.data import BUNDLED
from ..experiments.protocols import PROTOCOLS
from ..methods import METHODS
from ..scaling import SCALINGS
from ..settings import KERNELS, Settings

COMPONENTS = (
    "dual",
    "tsvm",
    "kmeans",
    "linkage",
    "paths",
    "propagation",
    "s3vm-c",
    "s3vm-p",
    "s3vm-us",
)
DEFAULT = " (default: %(default)s)"


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="s3vm-ref", description="Safe semi-supervised SVMs.")
    parser.add_argument("--version", action="version", version=metadata.version("s3vm-ref"))
    commands = parser.add_subparsers(dest="name", required=True, metavar="COMMAND")
    for name, add_flags, purpose in (
        ("demo", _demo, "hide all but 10 labels of a real data set, and run every method"),
        ("label", _label, "fill in the missing labels of a table"),
        ("reproduce", _reproduce, "run the paper's experiments, and write its tables and figures"),
        ("check", _check, "test another implementation of one algorithm"),
    ):
        add_flags(commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False))
    return parser


def _demo(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "dataset",
        nargs="?",
        default="vehicle",
        choices=BUNDLED,
        metavar="DATASET",
        help="one of %(choices)s" + DEFAULT,
    )
    add("--splits", type=int, default=10, metavar="N", help="random splits to average" + DEFAULT)
    add("--seed", type=int, default=0, metavar="N", help="of the splits" + DEFAULT)


def _label(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a CSV or SVMlight file, gzipped or not; - is standard input")
    add("-o", "--out", type=Path, help="write here instead of to standard output")
    add("--label-column", metavar="NAME", help="default: label, class or target, else the last")
    add("--ignore", nargs="+", action="extend", default=[], metavar="NAME", help="columns to skip")
    add("--unlabeled", action="append", default=[], metavar="VALUE", help="also means no label")
    add("--decimal", choices=("point", "comma"), help="needed only if the file leaves it open")
    add("--method", choices=METHODS, default="s3vm-us", help=DEFAULT)
    add("--kernel", choices=KERNELS, default=Settings.kernel, help=DEFAULT)
    add("--C", type=float, default=Settings.C, help="the cost of a margin violation" + DEFAULT)
    add("--width", type=float, metavar="W", help="after scaling (default: the mean distance)")
    add("--scale", choices=SCALINGS, default="minmax", help="of each column" + DEFAULT)
    add(
        "--seed", type=int, default=Settings.seed, metavar="N", help="for s3vm-c and s4vm" + DEFAULT
    )
    add(
        "--max-rows", type=int, default=Settings.max_rows, metavar="N", help="refuse more" + DEFAULT
    )
    add("--explain", action="store_true", help="add the values that decided each row")
    add("--plot", type=Path, metavar="FILE", help="draw the result, as .png, .svg or .pdf")


def _reproduce(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="a run resumes from this folder")
    add(
        "--datasets", nargs="+", metavar="NAME", help="default: the paper's and those in --data-dir"
    )
    add("--labels", nargs="+", type=int, choices=(10, 100), default=[10, 100])
    add("--methods", nargs="+", choices=METHODS, metavar="M", help="default: the paper's five")
    add("--protocol", choices=PROTOCOLS, default="tables", help=DEFAULT)
    add("--data-dir", type=Path, metavar="DIR", help="more sets, as NAME.csv or NAME.mat")
    add("--seed", type=int, default=0, metavar="N", help="of the random splits" + DEFAULT)
    add("--jobs", type=int, default=-1, metavar="N", help="processes (default: one for each core)")


def _check(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("component", choices=COMPONENTS, metavar="COMPONENT", help="one of %(choices)s")
    candidate = parser.add_mutually_exclusive_group().add_argument
    candidate("--python", metavar="MODULE:FUNCTION", help="a Python function to check")
    candidate("--command", metavar="PROGRAM", help="a program to check, with any arguments")
    add("--cases", type=int, default=300, metavar="N", help="inputs to try" + DEFAULT)
    add("--seed", type=int, default=0, metavar="N", help="of the inputs" + DEFAULT)
    add("--float32", action="store_true", help="use the tolerance for single precision")
    add("--tolerance", type=float, metavar="T", help="use this relative tolerance")
    add("--extreme-scales", action="store_true", help="also try very small and very large data")
    add("--timeout", type=float, default=30, metavar="SECONDS", help="for each input" + DEFAULT)
    add(
        "--save", type=Path, metavar="FILE", help="for a failure (default: COMPONENT-failure.jsonl)"
    )
    add("--replay", type=Path, metavar="FILE", help="run a saved failure or exported vectors")
    add("--export", type=Path, metavar="FILE", help="write seeded test vectors")
