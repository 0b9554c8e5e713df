"""The judge of `dual`. The answer is not unique, so a certificate of optimality judges it."""

import numpy as np

from ....base.arrays import Floats, Ints
from ...engine.invariants import Invariant, Violation
from ...engine.precision import Precision

# The error allowed in a score. LIBSVM and SVMlight stop at this one by default.
SCORE_TOLERANCE = 1e-3


MOST_ROUNDING = 0.05  # No conditioning excuses more in a score.


def judge_dual(
    K: Floats, y: Ints, C: Floats, alpha: Floats, bias: Floats, precision: Precision
) -> bool:
    """alpha and the bias must be optimal. The case is non-trivial if a support vector is free."""
    certify(K, y, C, alpha, bias, precision)
    is_free = (alpha > 0.01 * alpha.max()) & (alpha < 0.99 * C)
    return bool(is_free.any())


def certify(
    K: Floats, y: Ints, C: Floats, alpha: Floats, bias: Floats, precision: Precision
) -> tuple[Floats, Floats]:
    """Require an optimum of the dual. Returns the scores f, and the error allowed in each.

    The duality gap is a sum over the rows: (C_i - alpha_i) times the row's depth inside the margin,
    or alpha_i times its distance beyond it. Each row is held to its own share of the gap, so a pass
    means that alpha is the optimum for margins that are moved by the allowed error.
    """
    tolerance, mean_alpha = precision.tolerance, abs(alpha).mean()
    # Under a large C every alpha is far below it, so the largest alpha sets the scale at 0.
    lowest = -tolerance * np.minimum(C, abs(alpha).max() + tolerance * C)
    inside = (lowest <= alpha) & (alpha <= (1 + tolerance) * C)
    Invariant.FEASIBLE.require_each(inside, np.clip(alpha, 0, C), alpha)
    balanced = abs(y @ alpha) <= tolerance * len(y) * mean_alpha
    Invariant.FEASIBLE.require(balanced, "y'alpha = 0", y @ alpha)

    f, allowed = K @ (y * alpha) + bias, _score_error(K, alpha, precision)
    depth, beyond = np.maximum(0, 1 - y * f - allowed), np.maximum(0, y * f - 1 - allowed)
    gaps = (C - alpha) * depth + alpha * beyond
    rows = np.flatnonzero(~(gaps <= tolerance * mean_alpha))  # Written so that a NaN fails too.
    if len(rows):
        expected = (
            f"y f >= 1 where alpha < C, and y f <= 1 where alpha > 0, within {allowed.max():.2g}"
        )
        found = {"y f": (y * f)[rows], "alpha / C": (alpha / C)[rows]}
        raise Violation(Invariant.NO_GAP, expected, found, rows.tolist())
    return f, allowed


def _score_error(K: Floats, alpha: Floats, precision: Precision) -> Floats:
    """The tolerance on either side of the bias, and what errors in K add up to in a score."""
    entry_error = 8 * precision.eps + precision.noise  # relatively, after a few roundings
    if "exact" not in precision.claims:
        # LIBSVM caches K in single precision. At the default tolerance this allows it 1e-7.
        entry_error += precision.tolerance / 1e4
    norms = np.sqrt(abs(K.diagonal()))  # |K_ij| is at most the product of two of these.
    rounding = entry_error * norms * (norms @ abs(alpha))
    return np.asarray(2 * precision.tolerance + np.minimum(rounding, MOST_ROUNDING))
