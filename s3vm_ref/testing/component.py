"""What it takes to check one algorithm."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from hypothesis.strategies import SearchStrategy

from ..base.arrays import Floats
from ..base.distances import distances
from ..base.kernels import gaussian_kernel, linear_kernel
from ..base.validation import check_choice
from .invariants import Invariant, Violation
from .judges.accuracy import Accuracy, is_single
from .judges.geometry import distance_matrix, kernel_matrix
from .seeded.kind import Case, Kind
from .seeded.samples import Builder

Answer: TypeAlias = dict[str, Floats]

INPUTS = ("matrix", "rows")
# What a candidate needs, beside the rows X, to make each matrix itself.
PARAMETERS = {"K": ("kernel", "width"), "W": ("width",), "D": ()}
WHOLE = ("y", "y_svm", "y_s3vm", "clusters", "positives")


@dataclass(frozen=True)
class Component:
    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    shapes: Callable[..., Sequence[tuple[int, ...]]]  # of the outputs, given the inputs
    reference: Callable[..., Any]
    judge: Callable[..., bool]
    non_trivial: str
    # The tiny cases, given whether to include extreme scales and, optionally, to give `rows`.
    cases: Callable[..., SearchStrategy[Case]]
    kinds: Sequence[Kind]  # the seeded cases
    case_on: Builder  # a case on any rows
    most_rows: int = 2500  # at the default budget
    tolerance: float = 1e-6
    rare_cases: Sequence[Case] = ()  # too particular to be drawn
    # For a local search: an answer's objective as a multiple of the reference's.
    excess: Callable[..., float] | None = None
    made_from_rows: str = ""  # the matrix that a candidate makes itself, if any

    def taking(self, inputs: str) -> "Component":
        """With "rows", X takes the place of K, D or W, and the kernel's parameters come last."""
        check_choice("inputs", inputs, INPUTS)
        if inputs == "matrix" or not (matrix := self.matrix):
            return self
        names = (*("X" if name == matrix else name for name in self.inputs), *PARAMETERS[matrix])

        def reference(*values: Any, **named: Any) -> Any:
            case = dict(zip(names, values)) | named
            return self.reference(**_with_matrix(case, matrix, _fast_matrix))

        return replace(
            self,
            inputs=names,
            reference=reference,
            cases=partial(self.cases, rows=True),
            kinds=[kind for kind in self.kinds if not kind.needs_matrix],
            made_from_rows=matrix,
        )

    @property
    def matrix(self) -> str:
        """The name of the m x m input, if there is one."""
        return next((name for name in self.inputs if name in PARAMETERS), "")

    def arguments(self, case: Case) -> Case:
        """A case as the candidate takes it: in order, and with the matrix unless it makes it."""
        if self.matrix and self.matrix not in case:
            case = _with_matrix(case, self.matrix, _defined_matrix)
        return {name: _typed(name, case[name]) for name in self.inputs}

    def named(self, returned: Any) -> Mapping[str, Any]:
        """A candidate's return value, by the name of each output."""
        if isinstance(returned, Mapping):
            return returned
        values = [returned] if len(self.outputs) == 1 else returned
        fits = isinstance(values, (tuple, list)) and len(values) == len(self.outputs)
        Invariant.WELL_FORMED.require(fits, f"a tuple ({', '.join(self.outputs)})", returned)
        return dict(zip(self.outputs, values))

    def answer(self, case: Case, returned: Any) -> Answer:
        """A candidate's outputs, as finite arrays of the right shapes."""
        named, answer = self.named(returned), Answer()
        for name, shape in zip(self.outputs, self.shapes(m=rows_of(case), **case)):
            expected = f"{name}: finite numbers of shape {shape}"
            try:
                value = np.asarray(named[name]).astype(np.float64, casting="same_kind")
            except (KeyError, TypeError, ValueError):
                raise Violation(Invariant.WELL_FORMED, expected, named) from None
            Invariant.WELL_FORMED.require(value.shape == shape, expected, f"shape {value.shape}")
            Invariant.WELL_FORMED.require(np.isfinite(value).all(), expected, value)
            answer[name] = value
        return answer

    def with_matrix(self, case: Case) -> Case:
        matrix = self.made_from_rows
        return _with_matrix(case, matrix, _defined_matrix) if matrix else case

    def verify(self, case: Case, returned: Any, tolerance: float | None = None) -> bool:
        """Raise a Violation, or say whether the case was non-trivial."""
        answer = self.answer(case, returned)
        accuracy = Accuracy(
            self.tolerance if tolerance is None else tolerance, is_single(tolerance)
        )
        with np.errstate(all="ignore"):  # A wild answer fails its comparison.
            if self.made_from_rows == "D":
                accuracy = replace(accuracy, noise=accuracy.distance_noise(case["X"]))
            elif self.made_from_rows and case.get("kernel") != "linear":
                accuracy = replace(accuracy, noise=accuracy.weight_noise(case["X"], case["width"]))
            return bool(self.judge(**self.with_matrix(case), **answer, accuracy=accuracy))


def rows_of(case: Case) -> int:
    """The number of rows, m."""
    if "Z" in case:
        return len(case["Z"]) + 1
    return next(len(case[name]) for name in ("X", *PARAMETERS, "clusters") if name in case)


def _typed(name: str, value: Any) -> Any:
    """Compiled code can rely on contiguous arrays of 64 bits, and on plain numbers."""
    if name == "kernel":
        return str(value)
    array = np.asarray(value, dtype=np.float64, order="C")
    if name in WHOLE and np.all(array % 1 == 0):
        array = array.astype(np.int64)
    return array if array.ndim else array.item()


def _with_matrix(case: Case, matrix: str, make: Callable[..., Floats]) -> Case:
    needed = {name: case[name] for name in ("X", *PARAMETERS[matrix])}
    return {name: case[name] for name in case if name not in needed} | {matrix: make(**needed)}


def _defined_matrix(X: Floats, width: float | None = None, kernel: str = "gaussian") -> Floats:
    return distance_matrix(X) if width is None else kernel_matrix(X, width, kernel)


def _fast_matrix(X: Floats, width: float | None = None, kernel: str = "gaussian") -> Floats:
    check_choice("kernel", kernel, ("linear", "gaussian"))
    if kernel == "linear":
        return linear_kernel(X)
    return distances(X) if width is None else gaussian_kernel(distances(X), width)
