"""What a command tells the user, kept for `--report`. The screen gets no more than fits on it."""

import json
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ..base.version import VERSION
from ..base.writing import write_whole
from ..tables.features.notes import a_few
from .file_flags import output_file
from .terminal import say

REPORT_VERSION = 1
WARNING = "warning: "
MOST_LINES = 20  # of one step of a command


def add_report_flag(parser: ArgumentParser) -> None:
    purpose = "keep the settings, warnings and figures as JSON"
    parser.add_argument("--report", type=output_file, metavar="FILE", help=purpose)


class Record:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.facts: dict[str, Any] = {}

    def say(self, lines: Iterable[str]) -> None:
        """Keep all the lines, and print them. Of too many, print each warning and a few notes."""
        lines = list(lines)
        self.lines += lines
        warned = [i for i, line in enumerate(lines) if line.startswith(WARNING)]
        notes = [i for i, line in enumerate(lines) if not line.startswith(WARNING)]
        if len(lines) > MOST_LINES:
            room = MOST_LINES - len(warned) - 1  # One line says how many are left out.
            notes = notes[: max(1, room)]
        shown = sorted(warned + notes)
        for i in shown:
            say(lines[i])
        if len(shown) < len(lines):
            say(f"{len(lines) - len(shown):,} more line(s) like these are kept by --report FILE.")

    @contextmanager
    def saying_warnings(self) -> Iterator[None]:
        """The library's warnings, each once."""
        with warnings.catch_warnings(record=True) as caught:
            yield
        self.say(a_few(dict.fromkeys(f"{WARNING}{warning.message}" for warning in caught)))

    def write_report(self, args: Namespace) -> None:
        if args.report is None:
            return
        report = {
            "format": "s3vm-ref report",
            "version": REPORT_VERSION,
            "written_by": f"s3vm-ref {VERSION}",
            "command": args.name,
            "settings": {name: value for name, value in vars(args).items() if name != "name"},
            **self.facts,
            "warnings": [s.removeprefix(WARNING) for s in self.lines if s.startswith(WARNING)],
            "notes": [s for s in self.lines if not s.startswith(WARNING)],
        }
        text = json.dumps(report, indent=2, allow_nan=False, default=str)
        write_whole(args.report, f"{text}\n".encode())
