"""A user's own code: load it by MODULE:NAME, and make a method of a function that labels rows."""

import inspect
import os
import pkgutil
import sys
from collections.abc import Callable
from functools import partial
from importlib import invalidate_caches
from typing import Any

from ..base.arrays import Floats
from ..base.own_code import call, name_of
from ..base.validation import as_signs
from ..pipeline.contract import Method, Problem
from ..pipeline.guard import unguarded_method
from ..pipeline.multiclass import class_scores


class Imported:
    """It holds a function's name, not the function, so that any worker process can load it."""

    def __init__(self, name: str) -> None:
        self.__name__ = name  # as a function has one
        self.folder = os.getcwd()  # It is searched for the module.

    def load(self) -> Any:
        if self.folder not in sys.path:
            sys.path.insert(0, self.folder)
        invalidate_caches()  # The module may be newer than Python's listing of the folder.
        try:
            return pkgutil.resolve_name(self.__name__)
        except Exception as error:
            message = f"cannot load {self.__name__} as MODULE:FUNCTION: {error!r}"
            raise ValueError(message) from error

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.load()(*arguments, **keywords)


def imported(given: Any) -> Any:
    """What "MODULE:NAME" stands for. Anything else stays as it is."""
    if not (isinstance(given, str) and ":" in given):
        return given
    by_name = Imported(given)
    found = by_name.load()  # A wrong name is refused before any work is done.
    is_function = callable(found) and not hasattr(found, "fit")
    return by_name if is_function else found


def function_method(function: Callable[..., Any]) -> Method[Any]:
    """For `function(X_labeled, y, X_unlabeled)`, which gives -1 or +1 for each unlabeled row."""
    return unguarded_method(partial(_scores, function))


def _scores(function: Callable[..., Any], problem: Problem) -> Floats:
    """The function gets copies, and those of the SVM's settings that it has parameters for."""
    X, y, settings = problem.geometry.X, problem.binaries[0].y, problem.settings
    name = name_of(function)
    if isinstance(function, Imported):
        function = function.load()
    offered = {"kernel": settings.kernel, "C": settings.C, "width": settings.width}
    L, U = X[: len(y)].copy(), X[len(y) :].copy()
    found = call(
        f"the method {name}(X_labeled, y, X_unlabeled)",
        function,
        L,
        y.copy(),
        U,
        **_accepted_by(function, offered),
    )
    labels = as_signs(f"the answer of {name}", found, U.shape[0])
    return class_scores([labels.astype(float)])


def _accepted_by(function: Callable[..., Any], settings: dict[str, Any]) -> dict[str, Any]:
    try:
        parameters = inspect.signature(function).parameters
    except ValueError:  # A compiled function may have no signature.
        return {}
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return settings
    return {name: value for name, value in settings.items() if name in parameters}
