"""The flags of s3vm-ref exercise."""

from argparse import ArgumentParser

from ..starters import EXERCISES

PURPOSE = "write the starter file of one of the course's exercises"


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("exercise", choices=EXERCISES, metavar="NAME", help="one of %(choices)s")
    add(
        "--solution",
        action="store_true",
        help="write the textbook's answer instead, as one file that you can change and break",
    )
