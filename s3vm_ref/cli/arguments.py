"""The parser of the command line. Each command is a module with PURPOSE, add_flags and run."""

from argparse import ArgumentParser
from importlib import metadata

from . import (
    apply,
    audit,
    check,
    compare,
    course,
    demo,
    exercise,
    grade,
    label,
    problems,
    reproduce,
    trace,
)

COMMANDS = {
    "demo": demo,
    "label": label,
    "audit": audit,
    "apply": apply,
    "trace": trace,
    "reproduce": reproduce,
    "check": check,
    "compare": compare,
    "course": course,
    "exercise": exercise,
    "grade": grade,
    "problems": problems,
}


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="s3vm-ref", description="Safe semi-supervised SVMs.")
    parser.add_argument("--version", action="version", version=metadata.version("s3vm-ref"))
    subparsers = parser.add_subparsers(dest="name", required=True, metavar="COMMAND")
    for name, command in COMMANDS.items():
        purpose = command.PURPOSE
        own = subparsers.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        command.add_flags(own)
    return parser
