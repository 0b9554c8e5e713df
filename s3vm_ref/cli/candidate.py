"""The program that `check` and `compare` try: its flags, its files and its process."""

import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..base.validation import check_positive
from .terminal import DEFAULT

if TYPE_CHECKING:
    from ..testing.engine.component import Component
    from ..testing.engine.process import Child


def add_candidate_flags(parser: ArgumentParser, required: bool) -> None:
    candidate = parser.add_mutually_exclusive_group(required=required).add_argument
    candidate("--python", metavar="MODULE:FUNCTION", help="your Python function")
    candidate("--command", metavar="PROGRAM", help="your program, with any arguments")
    add = parser.add_argument
    add("--timeout", type=float, default=30, metavar="SECONDS", help="for each input" + DEFAULT)
    add("--float32", action="store_true", help="use the tolerance for single precision")


def candidate_files(args: Namespace) -> list[str]:
    """Paths that may hold the candidate, so that no output replaces it. Most need not exist.

    For the command "python my.py --fast", they are all three words.
    """
    if args.python:
        module = args.python.partition(":")[0].replace(".", os.sep)
        sources = f"{module}.py", os.path.join(module, "__init__.py")
        return [
            os.path.join(folder, source) for folder in (os.curdir, *sys.path) for source in sources
        ]
    if args.command and not os.path.isfile(args.command):
        return shlex.split(args.command, posix=sys.platform != "win32")
    return [args.command] if args.command else []


def split_command(command: str) -> list[str] | str:
    """On Windows a program splits its own command line, and backslashes are not escapes."""
    if not command.strip():
        raise ValueError("--command is empty")
    return command if sys.platform == "win32" else shlex.split(command)


@contextmanager
def started(component: "Component", args: Namespace, quiet: bool = True) -> Iterator["Child"]:
    """The running candidate. Unless it is `quiet`, what it prints is shown."""
    # Imported only now, so that --help works without the [check] extra.
    from ..testing.engine.invariants import Violation
    from ..testing.engine.process import Child

    check_positive("--timeout", args.timeout)
    argv: list[str] | str
    if args.python:
        # -B leaves no __pycache__ in the user's folder.
        argv = [sys.executable, "-B", "-m", "s3vm_ref.testing.serve", args.python]
    elif os.path.isfile(args.command):  # Its path may contain spaces.
        argv = [os.path.abspath(args.command)]
    else:
        argv = split_command(args.command)
    child = Child(component, argv, args.timeout, served=bool(args.python))
    child.quiet = quiet
    try:
        try:
            child.start()
        except Violation as violation:
            cause = "; ".join(str(violation.actual).splitlines())
            raise ValueError(f"cannot load {args.python} as MODULE:FUNCTION: {cause}") from None
        yield child
    finally:
        child.stop()
