"""Cases on the user's own arrays."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..base.arrays import Floats, dense
from ..base.validation import as_classes, as_rows
from .component import Component
from .seeded.kind import Case
from .seeded.samples import Sample, shuffled

CASES = 5  # on one set of rows, each with other costs, widths, centres or labeled rows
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
    for _ in range(1 if component.name == "linkage" else CASES):
        yield component.arguments(component.case_on(rng, _sample(component, dense(X), y, rng)))


def valid_case(component: Component, given: Mapping[str, Any]) -> Case:
    """The arguments as a candidate expects them. A bad input is not the candidate's fault."""
    case = component.arguments({name: given[name] for name in component.inputs})
    if component.name == "dual" and np.ndim(case["C"]) == 0:
        case["C"] = np.full(np.shape(case["y"]), case["C"])
    if component.name == "propagation":
        classes = np.unique(case["y"])
        if not np.array_equal(classes, np.arange(len(classes))):
            raise ValueError(f"y must hold the classes 0 to c - 1, but it holds {classes}")
    try:
        component.reference(**case)
    except (IndexError, TypeError) as error:
        raise ValueError(f"the arrays are no input for {component.name}: {error}") from None
    return case


def _sample(component: Component, X: Floats, y: Any, rng: np.random.Generator) -> Sample:
    if "y" not in component.inputs:
        return Sample(X, np.arange(len(X)) % 2)
    if y is None:
        raise ValueError(f"{component.name} needs labels: give y with X")
    names, classes = as_classes("y", y)
    if len(names) < 2 or len(classes) > len(X):
        raise ValueError(f"y must label at most the {len(X)} rows of X, with two classes or more")
    # Where every row has a label, the case hides all but the first few.
    hides = len(classes) == len(X) and component.name != "dual"
    return shuffled(rng, X, classes) if hides else Sample(X, classes)
