"""The flags of s3vm-ref check."""

from argparse import ArgumentParser
from pathlib import Path

from . import DEFAULT

PURPOSE = "test another implementation of one algorithm"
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


def add_flags(parser: ArgumentParser) -> None:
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
