"""The flags of s3vm-ref reproduce."""

from argparse import ArgumentParser
from pathlib import Path

from ...experiments.protocols import PROTOCOLS
from ...pipeline import METHODS
from . import DEFAULT

PURPOSE = "run the paper's experiments, and write its tables and figures"


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="a run resumes from this folder")
    add(
        "--datasets", nargs="+", metavar="NAME", help="default: the paper's and those in --data-dir"
    )
    add("--labels", nargs="+", type=int, choices=(10, 100), default=[10, 100])
    add(
        "--methods",
        nargs="+",
        metavar="M",
        help=f"{', '.join(METHODS)}, or your own as MODULE:FUNCTION (default: the paper's five)",
    )
    add("--protocol", choices=PROTOCOLS, default="tables", help=DEFAULT)
    add("--data-dir", type=Path, metavar="DIR", help="more sets, as NAME.csv or NAME.mat")
    add("--seed", type=int, default=0, metavar="N", help="of the random splits" + DEFAULT)
    add("--jobs", type=int, default=-1, metavar="N", help="processes (default: one for each core)")
