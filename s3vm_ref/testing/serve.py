"""Answer a check with a Python function: python -m s3vm_ref.testing.serve MODULE:FUNCTION.

The requests come from this package alone, so they are pickles, which cost far less than JSON.
"""

import copy
import importlib
import os
import pickle
import pkgutil
import sys
import time
import traceback
from collections.abc import Callable
from typing import Any

from . import COMPONENTS
from .invariants import Violation
from .trial import overwritten
from .wire import as_line


def answer(function: Callable[..., Any], record: dict[str, Any]) -> dict[str, Any]:
    component, arguments = COMPONENTS[record["component"]], copy.deepcopy(record["input"])
    try:
        start = time.perf_counter()
        returned = function(*arguments.values())
        seconds = time.perf_counter() - start
        changed = overwritten(record["input"], arguments)
        return {"seconds": seconds, "overwritten": changed, **component.named(returned)}
    except Violation as violation:
        return {"returned": violation.actual}
    except Exception as error:
        return {"error": _cause(error)}


def _cause(error: Exception) -> str:
    """The error, after the last two places that it passed in the candidate's own code."""
    machinery = (__file__, pkgutil.__file__, importlib.__file__, "<frozen")
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(machinery)]
    places = [f"{frame.filename}, line {frame.lineno}: {frame.line}" for frame in own[-2:]]
    return "\n".join([*places, f"{type(error).__name__}: {error}"])


def main(name: str) -> None:
    # The candidate may print, even from C, so the replies get standard output to themselves.
    with os.fdopen(os.dup(1), "wb") as replies, os.fdopen(os.dup(0), "rb") as requests:
        os.dup2(2, 1)
        sys.stdout = sys.stderr  # Each line is out before we can be ended.
        try:
            function = pkgutil.resolve_name(name)
            greeting = {} if callable(function) else {"error": "it is not a function"}
        except Exception as error:
            greeting = {"error": _cause(error)}
        replies.write(as_line(greeting))
        replies.flush()
        while requests.peek(1):
            replies.write(as_line(answer(function, pickle.load(requests))))
            replies.flush()


if __name__ == "__main__":
    main(sys.argv[1])
