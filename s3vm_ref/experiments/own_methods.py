"""A user's own method, named MODULE:FUNCTION. It may change, so it is run afresh each time."""

import inspect
import os
import pkgutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib import invalidate_caches
from typing import Any

from ..base.arrays import Ints, Rows
from ..base.validation import as_signs


@dataclass(frozen=True)
class OwnMethod:
    """It holds the function's name, not the function, so that any worker process can load it."""

    name: str
    folder: str  # the current one, which is searched for the module

    @classmethod
    def named(cls, name: str) -> "OwnMethod":
        method = cls(name, os.getcwd())
        method.load()  # A wrong name is refused before any work is done.
        return method

    def load(self) -> Callable[..., Any]:
        if self.folder not in sys.path:
            sys.path.insert(0, self.folder)
        invalidate_caches()  # The module may be newer than Python's listing of the folder.
        try:
            function: Callable[..., Any] = pkgutil.resolve_name(self.name)
        except Exception as error:
            raise ValueError(f"cannot load {self.name} as MODULE:FUNCTION: {error!r}") from error
        if not callable(function):
            raise ValueError(f"{self.name} is not a function")
        return function

    def labels(self, X_labeled: Rows, y: Ints, X_unlabeled: Rows, **settings: Any) -> Ints:
        """The function gets copies, and those of the settings that it has parameters for."""
        function = self.load()
        wanted = _accepted_by(function, settings)
        try:
            found = function(X_labeled.copy(), y.copy(), X_unlabeled.copy(), **wanted)
        except Exception as error:
            raise ValueError(f"{self.name} raised {error!r}") from error
        return as_signs(f"the answer of {self.name}", found, X_unlabeled.shape[0])


def _accepted_by(function: Callable[..., Any], settings: dict[str, Any]) -> dict[str, Any]:
    try:
        parameters = inspect.signature(function).parameters
    except ValueError:  # A compiled function may have no signature.
        return {}
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return settings
    return {name: value for name, value in settings.items() if name in parameters}
