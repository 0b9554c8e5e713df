"""Run a property on drawn problems, alone or as a test of pytest's."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from hypothesis.strategies import SearchStrategy

from ...base.validation import check_choice
from .drawing import for_each_drawn


@dataclass(frozen=True)
class Property:
    """Call it with a function. It raises an AssertionError with a small counterexample."""

    name: str
    # Takes the function and one drawn input, and raises an AssertionError if that breaks it.
    check: Callable[[Callable[..., Any], Any], None]
    inputs: SearchStrategy[Any]

    def __call__(
        self,
        function: Callable[..., Any],
        *,
        cases: int = 50,
        seed: int = 0,
        inputs: SearchStrategy[Any] | None = None,
    ) -> None:
        """Try so many `cases`, drawn from our `inputs` or from yours."""
        __tracebackhide__ = True  # for pytest
        strategy = self.inputs if inputs is None else inputs
        for_each_drawn(strategy, partial(self.check, function), cases, seed)

    def __repr__(self) -> str:
        return self.name


def parametrize_with_properties(
    functions: Iterable[Callable[..., Any]],
    properties: Mapping[str, Property],
    expected_failures: Iterable[str] = (),
) -> Any:
    """Decorate `def test(function, check): check(function)`, to make a pytest test of each pair.

    `properties` is SYMMETRIES, RULE_INVARIANTS, or your own. Those that are named among the
    `expected_failures` are run, but do not fail the tests.
    """
    import pytest  # Whoever calls this has it, and the [check] extra does not.

    excused = set(expected_failures)
    for name in excused:
        check_choice("each of expected_failures", name, properties)
    tests = []
    for function in functions:
        title = getattr(function, "__name__", type(function).__name__)
        for name, check in properties.items():
            mark = pytest.mark.xfail(name in excused, reason="expected", raises=AssertionError)
            tests.append(pytest.param(function, check, id=f"{title}: {name}", marks=mark))
    return pytest.mark.parametrize(("function", "check"), tests)
