"""Call a user's own function, so that an error says whose it is."""

import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from .arrays import is_sparse


def name_of(code: object) -> str:
    """A name as it is, or else that of a function, or of an object's class."""
    if isinstance(code, str):
        return code
    if isinstance(code, partial):
        return name_of(code.func)
    return getattr(code, "__name__", type(code).__name__)


def call(who: str, function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    try:
        return function(*arguments, **keywords)
    except MemoryError:
        raise  # It has advice of its own.
    except Exception as error:
        on_sparse_rows = " on a SciPy sparse matrix" if any(map(is_sparse, arguments)) else ""
        raise ValueError(f"{who} raised {error!r}{on_sparse_rows}{_place(error)}") from error


def _place(error: Exception) -> str:
    """The first line outside this package that the error passed. A command shows no traceback."""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if not frame.f_globals.get("__name__", "").startswith("s3vm_ref."):
            return f", at line {line} of {Path(frame.f_code.co_filename).name}"
    return ""
