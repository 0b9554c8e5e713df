"""Answer requests with a Python function: python -m s3vm_ref.testing.serve MODULE:FUNCTION."""

import json
import os
import pkgutil
import sys
import time
import traceback
from collections.abc import Callable
from typing import Any

from . import COMPONENTS
from .invariants import Violation
from .wire import as_line, case_of


def answer(function: Callable[..., Any], record: dict[str, Any]) -> dict[str, Any]:
    component = COMPONENTS[record["component"]]
    case = case_of(component, record)
    try:
        start = time.perf_counter()
        returned = function(*case.values())
        return {"seconds": time.perf_counter() - start, **component.named(returned)}
    except Violation as violation:
        return {"returned": violation.actual}
    except Exception:
        return {"error": traceback.format_exc(limit=-3)}


def main(name: str) -> None:
    # The candidate may print, even from C, so the replies get standard output to themselves.
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)
        function = pkgutil.resolve_name(name)
        if not callable(function):
            sys.exit(f"{name} is not a function")
        replies.write(as_line({"ready": True}))
        replies.flush()
        for line in sys.stdin.buffer:
            replies.write(as_line(answer(function, json.loads(line))))
            replies.flush()


if __name__ == "__main__":
    main(sys.argv[1])
