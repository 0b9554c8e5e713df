"""What it takes to check one algorithm. Each folder of components/ makes one `Component`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from ...base.arrays import Floats, dense
from ...base.validation import check_choice
from ...kernels import distances, gaussian_kernel, linear_kernel
from .cases import Case, Kind
from .dropping import COLUMNS, ROWS, Droppable
from .invariants import Invariant, Violation
from .matrices import distance_matrix, kernel_matrix
from .precision import Precision, is_single
from .samples import Builder

Answer: TypeAlias = dict[str, Floats]  # a candidate's outputs, by name
Shapes: TypeAlias = Callable[..., Mapping[str, tuple[int, ...]]]

INPUTS = ("matrix", "rows")
# What a candidate can say of itself: it takes sparse input, it solves its linear systems directly,
# or it keeps its kernel in double precision. A claim adds inputs, or makes a judge stricter.
CLAIMS = ("sparse", "direct", "exact")
# What a candidate needs, beside the rows X, to make each matrix itself.
PARAMETERS = {"K": ("kernel", "width"), "W": ("width",), "D": ()}


@dataclass(frozen=True)
class Component:
    name: str

    # How a candidate is called, and what it returns.
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    shapes: Shapes  # of the outputs and the intermediates, given m and the inputs
    reference: Callable[..., Any]  # a right candidate
    # Takes the inputs, the outputs and a Precision, by name. It raises a Violation, or says whether
    # the case was non-trivial. It works from the definitions, and trusts none of the fast code.
    judge: Callable[..., bool]
    non_trivial: str  # what that means here

    # What it is tried on.
    tiny_case: Callable[..., Case]  # given a generator, m, and whether to try `extreme` scales
    kinds: Sequence[Kind]  # the other cases
    case_on: Builder  # a case on any rows
    rare_cases: Sequence[Case] = ()  # too particular to come up by chance
    tiny_cases: int = 300  # by default
    most_rows: int = 2500  # at the default budget
    tolerance: float = 1e-6

    # The rest is for components that differ from the usual.
    intermediates: tuple[str, ...] = ()  # outputs that a candidate may add
    # For an intermediate, what cannot be judged of a candidate that leaves it out.
    unjudged_without: Mapping[str, str] = field(default_factory=dict)
    by_name: tuple[str, ...] = ()  # the last inputs, if they are passed by name
    integers: tuple[str, ...] = ("y",)  # the inputs that hold whole numbers
    may_be_sparse: tuple[str, ...] = ("X", "W")
    possible_claims: tuple[str, ...] = ()  # beside "sparse"
    rows: Droppable = ROWS
    other_droppables: Sequence[Droppable] = (COLUMNS,)
    has_unlabeled_rows: bool = True
    # Completes or refuses the arguments that a user gives. By default they stay as they are.
    complete_given: Callable[[Case], Case] = dict
    # For a local search: an answer's objective as a multiple of the reference's.
    excess: Callable[[Case, Answer], float] | None = None
    variants: Mapping[str, "Component"] = field(default_factory=dict)  # among which a user chooses
    variant: str = ""  # the name of this one

    # What the user has said of the candidate; `taking` and `claiming` set these.
    made_from_rows: str = ""  # the matrix that a candidate makes itself, if any
    claims: frozenset[str] = frozenset()

    def __str__(self) -> str:
        return f"{self.name} {self.variant}".strip()

    def choosing(self, variant: str | None) -> "Component":
        """One of the variants. None leaves the component as it is."""
        if variant is None:
            return self
        check_choice(self.name, variant, self.variants)
        return self.variants[variant]

    def taking(self, inputs: str) -> "Component":
        """With "rows", X takes the place of K, D or W, and the kernel's parameters come last."""
        check_choice("inputs", inputs, INPUTS)
        matrix = self.matrix
        if inputs == "matrix" or not matrix:
            return self
        names = (*("X" if name == matrix else name for name in self.inputs), *PARAMETERS[matrix])

        def reference(*values: Any, **named: Any) -> Any:
            case = dict(zip(names, values)) | named
            return self.reference(**_with_matrix(case, matrix, _fast_matrix))

        return replace(self, inputs=names, reference=reference, made_from_rows=matrix)

    def claiming(self, **made: bool) -> "Component":
        """The check of a candidate that makes some of the CLAIMS, as in `claiming(exact=True)`."""
        claims = {claim for claim in made if made[claim]}
        if "sparse" in claims and not set(self.may_be_sparse) & set(self.inputs):
            unless = ' unless inputs is "rows"' if self.matrix else ""
            raise ValueError(f"{self} has no input that can be sparse{unless}")
        if unknown := sorted(claims - {"sparse", *self.possible_claims}):
            raise ValueError(f"{unknown[0]} does not apply to {self}")
        return replace(self, claims=self.claims | claims)

    @property
    def matrix(self) -> str:
        """The name of the m x m input, if there is one."""
        return next((name for name in self.inputs if name in PARAMETERS), "")

    @property
    def sparse_inputs(self) -> list[str]:
        if "sparse" not in self.claims:
            return []
        return [name for name in self.inputs if name in self.may_be_sparse]

    @property
    def fitting_kinds(self) -> list[Kind]:
        """The kinds that suit what the candidate takes and claims."""
        if self.made_from_rows:
            kinds = [kind for kind in self.kinds if not kind.needs_matrix]
        else:
            kinds = [kind for kind in self.kinds if not kind.needs_rows]
        return [kind for kind in kinds if not kind.needs_claim or kind.needs_claim in self.claims]

    def size(self, case: Case) -> int:
        """The number of rows, m."""
        return self.rows.count(case)

    def arguments(self, case: Case) -> Case:
        """A case as the candidate takes it: in order, and with the matrix unless it makes it."""
        if self.matrix and self.matrix not in case:
            case = _with_matrix(case, self.matrix, _defined_matrix)
        return {name: _typed(case[name], name in self.integers) for name in self.inputs}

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
        named, shapes = self.named(returned), self.shapes(m=self.size(case), **case)
        added = [name for name in self.intermediates if named.get(name) is not None]
        answer: Answer = {}
        for name in (*self.outputs, *added):
            expected = f"{name}: finite numbers of shape {shapes[name]}"
            try:
                value = np.asarray(dense(named[name])).astype(np.float64, casting="same_kind")
            except (KeyError, TypeError, ValueError):
                raise Violation(Invariant.WELL_FORMED, expected, named) from None
            fits = value.shape == shapes[name]
            Invariant.WELL_FORMED.require(fits, expected, f"shape {value.shape}")
            Invariant.WELL_FORMED.require(np.isfinite(value).all(), expected, value)
            answer[name] = value
        return answer

    def with_matrix(self, case: Case) -> Case:
        """The case as the judge takes it, which is with the matrix."""
        matrix = self.made_from_rows
        return _with_matrix(case, matrix, _defined_matrix) if matrix else case

    def verify(self, case: Case, returned: Any, tolerance: float | None = None) -> bool:
        """Raise a Violation, or say whether the case was non-trivial."""
        answer = self.answer(case, returned)
        with np.errstate(all="ignore"):  # A wild answer fails its comparison.
            precision = self._precision(case, tolerance)
            return bool(self.judge(**self.with_matrix(case), **answer, precision=precision))

    def _precision(self, case: Case, tolerance: float | None) -> Precision:
        """What the judge allows, with the rounding in any matrix that the candidate makes."""
        relative = self.tolerance if tolerance is None else tolerance
        precision = Precision(relative, is_single(tolerance), claims=self.claims)
        if self.made_from_rows == "D":
            return replace(precision, noise=precision.distance_noise(case["X"]))
        if self.made_from_rows and case.get("kernel") != "linear":
            return replace(precision, noise=precision.weight_noise(case["X"], case["width"]))
        return precision


def _typed(value: Any, is_whole: bool) -> Any:
    """A C-contiguous array of 64 bits, or a plain number or string, as compiled code expects."""
    if np.asarray(value).dtype.kind == "U" and np.ndim(value) == 0 and not is_whole:
        return str(value)  # the kernel's name
    array = np.asarray(dense(value), dtype=np.float64, order="C")
    if is_whole and np.all(array % 1 == 0):  # A label of 1.5 must be refused later, not cut to 1.
        array = array.astype(np.int64)
    return array if array.ndim else array.item()


def _with_matrix(case: Case, matrix: str, make: Callable[..., Floats]) -> Case:
    """The case with the `matrix` K, D or W in place of X and that matrix's parameters."""
    needed = {name: case[name] for name in ("X", *PARAMETERS[matrix])}
    return {name: case[name] for name in case if name not in needed} | {matrix: make(**needed)}


def _defined_matrix(X: Floats, width: float | None = None, kernel: str = "gaussian") -> Floats:
    return distance_matrix(X) if width is None else kernel_matrix(X, width, kernel)


def _fast_matrix(X: Floats, width: float | None = None, kernel: str = "gaussian") -> Floats:
    """As `_defined_matrix`, but by the library's code. Without a width, it is D."""
    check_choice("kernel", kernel, ("linear", "gaussian"))
    if kernel == "linear":
        return linear_kernel(X)
    return distances(X) if width is None else gaussian_kernel(distances(X), width)
