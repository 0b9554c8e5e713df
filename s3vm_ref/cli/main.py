"""Parse the command line, run a command, and turn what goes wrong into a message and a status."""

import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from threading import current_thread, main_thread

from ..base.writing import naming
from .arguments import COMMANDS, build_parser
from .terminal import say

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A letter that it lacks must not stop the work.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings(), _signals_interrupt():
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            status: int = COMMANDS[args.name].run(args)
        with naming("standard output"):
            sys.stdout.flush()
        return status
    except BrokenPipeError:
        # Python flushes standard output again as it exits, and must not fail there.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except KeyboardInterrupt as interrupt:
        _discard_quietly(interrupt)
        say("interrupted")
        return INTERRUPTED
    except OSError as error:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
    except (ValueError, MemoryError) as error:
        say(f"error: {error}")
    return BAD_INPUT


def _discard_quietly(interrupt: BaseException) -> None:
    """Free the objects that the interrupt's traceback keeps alive, and hide their errors.

    What was half done, such as a zip file, would print a traceback as Python frees it.
    """
    usual_hook = sys.unraisablehook  # Python calls it for an error in a __del__ method.
    sys.unraisablehook = lambda unraisable: None
    interrupt.__traceback__ = interrupt.__context__ = None
    gc.collect()
    sys.unraisablehook = usual_hook


@contextmanager
def _signals_interrupt() -> Iterator[None]:
    """Make SIGTERM and SIGHUP act as Ctrl-C does, so that workers and candidates end too."""
    may_set_handlers = current_thread() is main_thread()
    with ExitStack() as restore:
        for name in ("SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)  # Windows has no SIGHUP.
            # A signal that already has a handler, as under nohup, keeps it.
            if may_set_handlers and number and signal.getsignal(number) is signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
                restore.callback(signal.signal, number, signal.SIG_DFL)
        try:
            yield
        except Exception as error:
            # Cleaning up after an interrupt can fail in turn, which is no news to the user.
            cause: BaseException | None = error
            while cause and not isinstance(cause, KeyboardInterrupt):
                cause = cause.__context__
            if cause:
                raise KeyboardInterrupt from None
            raise
