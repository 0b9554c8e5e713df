"""The dual's two solvers, cvxopt and SMO, with the checks of what they are given."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints
from ..base.validation import (
    as_both_signs,
    as_floats,
    as_square,
    as_symmetric,
    check_positive,
    with_default_float_errors,
)
from ..textbook.svm import solve_dual
from .dual import NOT_SOLVED, Solution, Solver, with_best_bias
from .smo import smo

# cvxopt's good answers close the duality gap to far less than this share of the objective.
LARGEST_RELATIVE_GAP = 1e-5
# SMO is quicker than finding all of K's eigenvalues, so it checks those of this many rows.
SAMPLE = 100
# Rounding, in single precision too, leaves a kernel's eigenvalues this share of the greatest off.
EIGENVALUE_ROUNDING = 1e-6


@with_default_float_errors
def solve_qp(
    K: ArrayLike,
    y: ArrayLike,
    C: ArrayLike,
    *,
    start: Solution | None = None,
    tolerance: float = 1e-9,
) -> Solution:
    """Solve the dual for a kernel matrix K, labels y of -1 and +1, and costs C, in O(m^3).

    Each solve starts afresh and goes as far as it can, so `start` and `tolerance` have no effect.
    """
    K, y, C = _as_dual(K, y, C)
    return without_checks(solve_qp, K)(K, y, C)


@with_default_float_errors
def solve_smo(
    K: ArrayLike,
    y: ArrayLike,
    C: ArrayLike,
    *,
    start: Solution | None = None,
    tolerance: float = 1e-9,
) -> Solution:
    """Solve the dual until no pair violates optimality by more than `tolerance`.

    `start` is a solution for the same K under other labels or costs.
    """
    K, y, C = _as_dual(K, y, C)
    check_positive("tolerance", tolerance)
    if start is None:
        check_kernel("K", K, SAMPLE)
    elif len(start.y) != len(y):
        raise ValueError(f"start solves a problem of {len(start.y)} rows, but y has {len(y)}")
    return smo(K, y, C, start=start, tolerance=tolerance)


def qp(
    K: Floats, y: Ints, C: Floats, *, start: Solution | None = None, tolerance: float = 1e-9
) -> Solution:
    """The textbook's call of cvxopt, with its answer certified."""
    try:
        alpha = solve_dual(K, y, C)
    except (ArithmeticError, ValueError) as error:
        raise ValueError(NOT_SOLVED) from error
    solution = with_best_bias(y, C, alpha, K @ (y * alpha))
    # cvxopt's status is "unknown" for good and bad iterates alike, so the certificate decides.
    allowed = LARGEST_RELATIVE_GAP * solution.primal
    if abs(solution.gap) <= allowed and abs(y @ alpha) <= allowed:
        return solution
    raise ValueError(NOT_SOLVED)


def without_checks(solver: Solver, K: Floats) -> Solver:
    """Check K now, and return a form of the solver that does not check it again at each solve."""
    if solver is solve_qp:
        check_kernel("K", K, len(K))
        return qp
    if solver is solve_smo:
        check_kernel("K", K, SAMPLE)
        return smo
    return solver  # A caller's own solver does its own checking.


def check_kernel(name: str, K: Floats, sample: int) -> None:
    """Refuse a matrix that is no kernel, by the eigenvalues of at most `sample` of its rows."""
    K, stride = as_symmetric(name, K, signed=True), math.ceil(len(K) / sample)
    eigenvalues = np.linalg.eigvalsh(K[::stride, ::stride])
    least, greatest = eigenvalues[0], eigenvalues[-1]
    if least < -EIGENVALUE_ROUNDING * greatest:
        raise ValueError(f"{name} is not positive semidefinite: found eigenvalue {least:g}")


def _as_dual(K: ArrayLike, y: ArrayLike, C: ArrayLike) -> tuple[Floats, Ints, Floats]:
    """The three arrays of a dual problem, with one cost for each row."""
    K, y = as_square("K", K), as_both_signs("y", y)
    if len(K) != len(y):
        raise ValueError(f"K and y must match, but have {len(K)} and {len(y)} rows")
    return K, y, as_costs(C, len(y))


def as_costs(C: ArrayLike, rows: int) -> Floats:
    """A cost for each row, from one for all of them or one for each."""
    costs = as_floats("C", np.full(rows, C) if np.ndim(C) == 0 else C, 1)
    if len(costs) != rows:
        raise ValueError(f"y and C must match, but have {rows} and {len(costs)} rows")
    valid = np.isfinite(costs) & (costs > 0)
    if not valid.all():
        i = np.flatnonzero(~valid)[0]
        raise ValueError(f"C must be positive and finite, but it is {costs[i]:g} at row {i}")
    return costs
