"""Answer a check with a Python function: python -m s3vm_ref.testing.serve MODULE:FUNCTION.

The requests come from this package alone, so they are pickles, which cost far less than JSON.
"""

import importlib
import os
import pickle
import pkgutil
import sys
from collections.abc import Callable
from typing import Any

from .components import COMPONENTS
from .engine.calling import call, copied_arguments, describe, overwritten
from .engine.invariants import Violation
from .engine.stopwatch import Stopwatch
from .engine.wire import as_headed, as_line


def reply(function: Callable[..., Any], record: dict[str, Any]) -> dict[str, Any]:
    """The function's outputs and time for one request, or the parts of a Violation."""
    component, case = as_headed(COMPONENTS[record["component"]], record), record["input"]
    arguments = copied_arguments(component, case)
    try:
        watch = Stopwatch()
        returned = call(component, function, arguments)
        seconds = watch.processor_seconds
        outputs = component.named(returned)
    except Violation as violation:
        parts = violation.invariant.name, violation.expected, violation.actual, violation.symptom
        return {"violation": parts}
    return {"seconds": seconds, "overwritten": overwritten(case, arguments), **outputs}


def _why_it_does_not_load(error: Exception) -> str:
    """The error, from the first place that is in the candidate's own code."""
    machinery = (__file__, pkgutil.__file__, importlib.__file__, "<frozen")
    places = error.__traceback__
    while places and places.tb_frame.f_code.co_filename.startswith(machinery):
        places = places.tb_next
    return describe(error, places)


def main(name: str) -> None:
    # The candidate may print, even from C, so the replies get standard output to themselves.
    with os.fdopen(os.dup(1), "wb") as replies, os.fdopen(os.dup(0), "rb") as requests:
        os.dup2(2, 1)
        sys.stdout = sys.stderr  # Each line is out before we can be ended.
        try:
            function = pkgutil.resolve_name(name)
            greeting = {} if callable(function) else {"error": "it is not a function"}
        except Exception as error:
            greeting = {"error": _why_it_does_not_load(error)}
        replies.write(as_line(greeting))
        replies.flush()
        while requests.peek(1):  # It is empty once the pipe is closed.
            replies.write(as_line(reply(function, pickle.load(requests))))
            replies.flush()


if __name__ == "__main__":
    main(sys.argv[1])
