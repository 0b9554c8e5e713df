"""Parse the command line, run a command, and turn what goes wrong into a message and a status."""

import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from .arguments import build_parser
from .extras import require
from .terminal import say

EXTRAS = {"reproduce": "paper", "check": "check"}
BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    try:
        if args.name in EXTRAS:
            require(EXTRAS[args.name], args.name)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            status: int = import_module(f".{args.name}", __package__).run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # Python flushes standard output again as it exits, and must not fail there.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except KeyboardInterrupt:
        say("interrupted")
        return INTERRUPTED
    except OSError as error:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
    except (ValueError, MemoryError) as error:
        say(f"error: {error}")
    return BAD_INPUT
