"""The process that runs a student's code. It gets calls, and sends back a Reply to each.

This keeps one student's accident from stopping the grader. It is no sandbox: the code has all the
rights of whoever grades it.
"""

import io
import linecache
import os
import pickle
import sys
import textwrap
import traceback
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from queue import SimpleQueue
from threading import Thread
from types import ModuleType
from typing import Any

import numpy as np

from ..exercises import EXERCISES
from ..sources import allowed_imports, solution
from .handins import HandIn

MOST_PRINTED = 2000  # characters that are kept of what one call prints
MOST_ERROR = 300  # characters of an error's message
MOST_FRAMES = 3  # of a traceback


@dataclass(frozen=True)
class Reply:
    returned: Any = None
    error: str = ""  # one line, if nothing was returned
    where: str = ""  # the lines of the student's code that led to the error
    printed: str = ""


def serve() -> None:
    """The requests are the exercise's name, then the hand-in, and then any number of calls."""
    receive, send = _take_over_the_pipes()
    exercise = EXERCISES[receive()]
    textbook: dict[str, Any] = {}
    exec(compile(solution(exercise), "<the textbook>", "exec"), textbook)
    send(Reply())  # Starting up is over, and the student's time begins.

    hand_in: HandIn = receive()
    _hide_the_library(allowed_imports(exercise))
    warnings.simplefilter("always", RuntimeWarning)  # "Mean of empty slice" is a good clue.
    # Last, so that a classmate's file with a name such as json.py hides nothing.
    sys.path.append(str(hand_in.folder))
    module = sys.modules["hand_in"] = ModuleType("hand_in")
    module.__file__ = str(hand_in.folder / hand_in.name)
    # Tracebacks look here for their lines, and a notebook's cell is in no file.
    linecache.cache[hand_in.name] = (0, None, hand_in.source.splitlines(True), hand_in.name)

    def load() -> None:
        exec(compile(hand_in.source, hand_in.name, "exec"), vars(module))

    def call(function: str, arguments: Sequence[Any], borrowed: Sequence[str]) -> Any:
        vars(module).update({name: textbook[name] for name in borrowed})
        if function not in vars(module):
            raise NameError(f"there is no function named {function}")
        return _plain(getattr(module, function)(*arguments))

    send(_attempt(load, hand_in))
    while True:
        send(_attempt(partial(call, *receive()), hand_in))


def _take_over_the_pipes() -> tuple[Callable[[], Any], Callable[[Reply], None]]:
    """Functions that receive a request from the grader, and send it a reply.

    Its pipes are descriptors 0 and 1, which the student's `input` and `print` would use too. So
    keep copies of them, and point 0 and 1 at the null device.
    """
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    requests = SimpleQueue[Any]()

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(incoming))
        finally:
            os._exit(0)  # The grader has gone, and an endless loop must not outlive it.

    def send(reply: Reply) -> None:
        pickle.dump(reply, outgoing)
        outgoing.flush()

    Thread(target=listen, daemon=True).start()
    return requests.get, send


def _hide_the_library(allowed: Sequence[tuple[str, str]]) -> None:
    """Replace each of this package's modules by one that has only the allowed names."""
    values = {(module, name): getattr(import_module(module), name) for module, name in allowed}
    names = ", ".join(name for _, name in allowed)

    def refuse(name: str) -> None:
        raise ImportError(f"{name} is the library's work. You may import only {names}")

    class StandIn(ModuleType):
        """A module that refuses any name which we have not put in it."""

        def __getattr__(self, name: str) -> None:  # Python asks this only for a missing name.
            if name.startswith("__"):
                raise AttributeError(name)
            refuse(f"{self.__name__}.{name}")

    class Finder:
        """Python asks this first, for each module that is not loaded yet."""

        def find_spec(self, name: str, *_: object) -> None:
            # `exercise --solution` writes the library's answers to files named solved_*.py.
            if name.startswith(("s3vm_ref.", "solved_")):
                refuse(name)

    for name in [name for name in sys.modules if name.split(".")[0] == "s3vm_ref"]:
        if name != __name__:  # A Reply cannot be pickled without this module.
            del sys.modules[name]
    for name in ["s3vm_ref", "s3vm_ref.textbook", *{module for module, _ in allowed}]:
        stand_in = sys.modules[name] = StandIn(name)
        stand_in.__path__ = []  # This makes it a package.
        package, _, last = name.rpartition(".")
        if package:
            setattr(sys.modules[package], last, stand_in)
    for (module, name), value in values.items():
        setattr(sys.modules[module], name, value)
    sys.meta_path.insert(0, Finder())


class _Tail(io.StringIO):
    """Keeps only the end of what is printed, since a loop may print for ever."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-MOST_PRINTED:]
        return len(text)


def _attempt(action: Callable[[], Any], hand_in: HandIn) -> Reply:
    """Run some of the student's code, and keep what it returns or raises, and what it prints."""
    output = sys.stdout = sys.stderr = _Tail()
    try:
        return Reply(action(), printed=output.text)
    except SyntaxError as error:  # No line has run, so nothing was printed.
        where = "".join(traceback.format_exception_only(error)[:-1])  # all but the message
        return Reply(None, f"{type(error).__name__} in line {error.lineno}: {error.msg}", where)
    except BaseException as error:  # sys.exit() too
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename == hand_in.name
            or os.path.dirname(frame.filename) == str(hand_in.folder)
        ]
        where = "".join(traceback.format_list(frames[-MOST_FRAMES:]))
        return Reply(None, _short(f"{type(error).__name__}: {error}"), where, output.text)


def _short(words: str) -> str:
    """One line that fits in a sheet's cell, whatever the student's error says."""
    printable = "".join(character if character.isprintable() else " " for character in words)
    return textwrap.shorten(printable, MOST_ERROR, placeholder=" ...")


def _plain(value: Any) -> Any:
    """The value in types that the grader knows. It could not unpickle a student's own class."""
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    if isinstance(value, list | set | range):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {str(key): _plain(entry) for key, entry in value.items()}
    if value is None or isinstance(value, str):
        return value
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        return repr(value)
    return array if array.ndim else array.item()
