"""Call a Python candidate, and say what went wrong if it raises."""

import copy
import inspect
import traceback
from collections.abc import Callable
from types import TracebackType
from typing import Any

import numpy as np

from ...base.arrays import dense
from .cases import Case
from .component import Component
from .invariants import Invariant, Violation


def copied_arguments(component: Component, case: Case) -> Case:
    """Copies, which the candidate may spoil, and sparse ones if it takes those."""
    arguments = copy.deepcopy(case)
    for name in component.sparse_inputs:
        from scipy.sparse import csr_matrix  # Whoever takes sparse matrices has SciPy.

        arguments[name] = csr_matrix(case[name])
    return arguments


def overwritten(case: Case, arguments: Case) -> list[str]:
    """The arguments that no longer equal the case."""
    return [name for name in case if not np.array_equal(case[name], dense(arguments[name]))]


def call(component: Component, function: Callable[..., Any], arguments: Case) -> Any:
    """What the function returns. If it raises, a Violation whose cause starts in its own code."""
    in_order = [value for name, value in arguments.items() if name not in component.by_name]
    by_name = {name: arguments[name] for name in component.by_name}
    try:
        return function(*in_order, **by_name)
    except Exception as error:
        assert error.__traceback__
        inside = error.__traceback__.tb_next  # The first place is our own call.
        if isinstance(error, TypeError) and not _takes(function, in_order, by_name):
            raise _wrong_signature(component, function) from None
        error.with_traceback(inside)
        actual, symptom = describe(error, inside), type(error).__name__
        raise Violation(Invariant.ANSWERS, "an answer", actual, symptom=symptom) from error


def describe(error: BaseException, places: TracebackType | None) -> str:
    """The error, after each place that it passed through. A recursion's places are shown once."""
    frames = traceback.extract_tb(places)
    lines = dict.fromkeys(f"{one.filename}, line {one.lineno}: {one.line}" for one in frames)
    return "\n".join([*lines, f"{type(error).__name__}: {error}"])


def _takes(function: Callable[..., Any], in_order: list[Any], by_name: Case) -> bool:
    try:
        inspect.signature(function).bind(*in_order, **by_name)
    except TypeError:
        return False
    except ValueError:  # A compiled function may have no signature.
        return True
    return True


def _wrong_signature(component: Component, function: Callable[..., Any]) -> Violation:
    expected = [f"a function of ({', '.join(component.inputs)})"]
    if component.by_name:
        expected.append(f"It is given {', '.join(component.by_name)} by those names.")
    if component.matrix:
        on_rows = ", ".join(component.taking("rows").inputs)
        expected.append(f'With inputs="rows" (--inputs rows), it takes ({on_rows}).')
    if not component.variant:
        expected.append("To check a whole method, from rows to labels, use check_method, or")
        expected.append("s3vm-ref check method --method NAME.")
    actual = f"a function of ({', '.join(inspect.signature(function).parameters)})"
    return Violation(Invariant.SIGNATURE, "\n".join(expected), actual)
