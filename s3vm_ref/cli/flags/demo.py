"""The flags of s3vm-ref demo."""

from argparse import ArgumentParser

from ...experiments.data import BUNDLED
from . import DEFAULT

PURPOSE = "hide all but 10 labels of a real data set, and run every method"


def add_flags(parser: ArgumentParser) -> None:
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
