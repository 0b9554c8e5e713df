"""Cases on the user's own arrays."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from ...base.arrays import Floats, dense
from ...base.validation import as_classes, as_rows
from .cases import Case
from .component import Component
from .samples import Sample, shuffled

CASES_ON_ROWS = 5  # on one set of rows, each with other costs, widths, centres or labeled rows
MOST_ROWS = 10_000  # The judges hold a few m x m matrices.


def cases_on(component: Component, data: Any, seed: int) -> Iterator[Case]:
    """`data` is X; X and the labels of its first rows; or a dict of the candidate's arguments."""
    if isinstance(data, Mapping):
        if set(component.inputs) <= set(data):
            yield valid_case(component, data)
            return
        if "X" not in data or not set(data) <= {"X", "y"}:
            wanted, held = ", ".join(component.inputs), ", ".join(data) or "nothing"
            raise ValueError(f"data must hold {wanted}; or else X and y alone. It holds {held}")
        data = data["X"], data.get("y")
    X, y = data if isinstance(data, tuple) else (data, None)
    X = as_rows("X", X)
    if not 3 <= X.shape[0] <= MOST_ROWS:
        raise ValueError(f"X must have 3 to {MOST_ROWS:,} rows, but it has {X.shape[0]:,}")
    rng = np.random.default_rng(seed % 2**64)
    # Where the rows or their matrix are the only input, there is nothing to vary.
    for _ in range(CASES_ON_ROWS if len(component.inputs) > 1 else 1):
        yield component.arguments(component.case_on(rng, _sample(component, dense(X), y, rng)))


def valid_case(component: Component, given: Mapping[str, Any]) -> Case:
    """The arguments as a candidate expects them. A bad input is not the candidate's fault."""
    case = component.arguments({name: given[name] for name in component.inputs})
    case = component.complete_given(case)
    try:
        component.reference(**case)  # It raises on a bad input.
    except (IndexError, TypeError) as error:
        raise ValueError(f"the arrays are no input for {component}: {error}") from None
    return case


def _sample(component: Component, X: Floats, y: Any, rng: Generator) -> Sample:
    if "y" not in component.inputs:
        return Sample(X, np.arange(len(X)) % 2)  # A Sample needs classes, though none is used.
    if y is None:
        raise ValueError(f"{component} needs labels: give y with X")
    names, classes = as_classes("y", y)
    if len(names) < 2 or len(classes) > len(X):
        raise ValueError(f"y must label at most the {len(X)} rows of X, with two classes or more")
    if len(classes) == len(X) and component.has_unlabeled_rows:
        return shuffled(rng, X, classes)  # The case will hide all but the first few labels.
    return Sample(X, classes)
