"""The SVM dual by working sets, with shrinking and Newton steps on the free rows.

The unknown is beta = y * alpha, which lies between `low` and `high` and sums to zero.
The gradient of the objective is y - K beta.
"""

import warnings

import numpy as np
from scipy.linalg import lapack

from . import interior
from . import kernel_blocks as kernels

BUGS = [
    "shrunk rows never checked again",
    "kernel stored in single precision",
    "bias is zero without free rows",
    "bias averaged over all support vectors",
    "pairs without curvature skipped",
    "small coefficients pruned",
    "fixed budget of working sets",
    "one cost for each class",
    "stops when the coefficients barely move",
    "working set holds a row twice",
]
HALF_SET = 48
PATIENCE = 150
MAX_ROUNDS = 1500


def extremes(gradient, beta, low, high):
    """Return the greatest gradient that can rise and the least that can fall."""
    return gradient[beta < high].max(initial=-np.inf), gradient[beta > low].min(initial=np.inf)


def _working_set(gradient, can_rise, can_fall, bug):
    halves = []
    for allowed, key in (can_rise, -gradient), (can_fall, gradient):
        rows = np.flatnonzero(allowed)
        if len(rows) > HALF_SET:
            rows = rows[np.argpartition(key[rows], HALF_SET)[:HALF_SET]]
        halves.append(rows)
    if bug == "working set holds a row twice":
        return np.concatenate(halves)
    return np.union1d(*halves)


def _pair_steps(K, gradient, beta, low, high, tolerance, bug):
    """Improve one working set by second-order SMO."""
    diagonal = K.diagonal()
    curvature = diagonal[:, None] + diagonal - 2 * K
    flat = curvature <= 1e-12
    curvature = np.maximum(curvature, 1e-15 * np.abs(diagonal).max() + 1e-100)
    if bug == "pairs without curvature skipped":
        curvature[flat] = np.inf
    for _ in range(2 * len(beta)):
        i = np.where(beta < high, gradient, -np.inf).argmax()
        gain = np.maximum(gradient[i] - gradient, 0) * (beta > low)
        j = (gain * gain / curvature[i]).argmax()
        if gain.max() < tolerance or beta[i] >= high[i] or curvature[i, j] == np.inf:
            break
        rise, fall = high[i] - beta[i], beta[j] - low[j]
        step = min(gain[j] / curvature[i, j], rise, fall)
        beta[i] = high[i] if step == rise else beta[i] + step
        beta[j] = low[j] if step == fall else beta[j] - step
        gradient -= step * (K[i] - K[j])
    return beta


def _newton_steps(K, gradient, beta, low, high):
    """Move the free rows together, dropping each that meets a bound. SMO crawls at low rank."""
    free = np.arange(len(beta))
    ridge = 1e-11 * np.abs(K.diagonal()).max() + 1e-100
    for _ in range(1 + int(3e8 / len(beta) ** 3)):
        if len(free) < 2:
            break
        block = K[np.ix_(free, free)]
        slope = gradient[free] - gradient[free].mean()
        sides = np.column_stack([slope, np.ones(len(free))])
        _, solved, failed = lapack.dposv(block + ridge * np.eye(len(free)), sides)
        if failed:  # Rounding has left the kernel slightly indefinite.
            ridge *= 100
            continue
        direction = solved[:, 0] - solved[:, 1] * (solved[:, 0].sum() / solved[:, 1].sum())
        direction -= direction.mean()
        if slope @ direction <= 0:
            break
        bound = np.where(direction > 0, high[free], low[free])
        room = np.full(len(free), np.inf)
        np.divide(bound - beta[free], direction, out=room, where=direction != 0)
        step = min(1, room.min())
        beta[free] = np.where(room <= step, bound, beta[free] + step * direction)
        gradient[free] -= step * (block @ direction)
        if step == 1:
            break
        free = free[room > step]
    return np.clip(beta, low, high)


def _gradient(kernel, y, beta):
    support = np.flatnonzero(beta)
    return y - kernel.combine(support, beta[support])


def _bias(gradient, beta, low, high, bug):
    free = (low < beta) & (beta < high)
    if bug == "bias averaged over all support vectors":
        free = beta != 0
    if free.any():
        return gradient[free].mean()
    ends = [end for end in extremes(gradient, beta, low, high) if np.isfinite(end)]
    return np.mean(ends) if ends and bug != "bias is zero without free rows" else 0.0


def solve(kernel, y, C, beta, tolerance, bug=None):
    """Improve a feasible beta in place. Return the scores K beta + bias, and the bias."""
    low, high = np.minimum(y * C, 0), np.maximum(y * C, 0)
    gradient = _gradient(kernel, y, beta)
    active = np.ones(len(y), bool)

    def move(rows, method, *options):
        new = method(
            kernel.block(rows), gradient[rows], beta[rows], low[rows], high[rows], *options
        )
        change = new - beta[rows]
        beta[rows] = new
        gradient[:] -= kernel.combine(rows[change != 0], change[change != 0])
        return np.abs(change).max()

    for turn in range(1, 31 if bug == "fixed budget of working sets" else MAX_ROUNDS):
        if turn in (PATIENCE, 3 * PATIENCE):
            interior.restart(kernel, y, beta, low, high, dense=turn > PATIENCE)
            gradient[:] = _gradient(kernel, y, beta)
        top, bottom = extremes(gradient[active], beta[active], low[active], high[active])
        if top - bottom < tolerance and bug != "shrunk rows never checked again":
            active[:] = True
            top, bottom = extremes(gradient, beta, low, high)
        if top - bottom < tolerance:
            break
        can_rise, can_fall = beta < high, beta > low
        if turn % 5 == 0:
            active |= turn % 50 == 0 and bug != "shrunk rows never checked again"
            active &= (can_rise & (gradient >= bottom)) | (can_fall & (gradient <= top))
        rows = _working_set(gradient, can_rise & active, can_fall & active, bug)
        moved = move(rows, _pair_steps, max(tolerance, 0.1 * (top - bottom)) / 2, bug)
        if moved <= (1e-5 if bug == "stops when the coefficients barely move" else 0):
            break
        free = np.flatnonzero((low < beta) & (beta < high))
        if len(free) > 2 and turn % (1 + len(free) ** 2 // 200**2) == 0:
            move(free, _newton_steps)
    if bug is None and np.subtract(*extremes(gradient, beta, low, high)) > 1e-3:
        warnings.warn("The dual did not converge.", stacklevel=2)
    bias = _bias(gradient, beta, low, high, bug)
    return y - gradient + bias, bias - kernel.shift @ beta


def _fit(kernel, y, C, bug):
    y = np.asarray(y, float)
    C = np.broadcast_to(np.asarray(C, float), y.shape)
    if bug == "one cost for each class":
        C = np.where(y > 0, C[y.argmax()], C[y.argmin()])
    beta = np.zeros(len(y))
    _, bias = solve(kernel, y, C, beta, 1e-6, bug)
    if bug == "small coefficients pruned":
        beta[np.abs(beta) < 1e-6] = 0
    return np.abs(beta), float(bias)


def from_matrix(K, y, C, bug=None):
    return _fit(kernels.Stored(K, bug), y, C, bug)


def from_rows(X, y, C, kernel, width, bug=None):
    return _fit(kernels.of_rows(X, kernel, width, bug), y, C, bug)


PROGRAMS = [("matrix", from_matrix, BUGS), ("rows", from_rows, kernels.ROW_BUGS)]
