"""SMO with second-order pair selection, shrinking, and Newton steps on the free rows.

It works in beta = y * alpha. The gradient is y - K beta, which equals the bias at a free row.
A kernel is an object with `diagonal`, `row(i)` and `times(beta)`.
"""

import numpy as np

STEPS_BETWEEN_SHRINKS = 100
MOST_NEWTON_ROWS = 200


class Solver:
    def __init__(self, kernel, y, C, beta=None, bug=None):
        self.kernel, self.bug = kernel, bug
        self.y = np.asarray(y, dtype=float)
        self.lower, self.upper = np.minimum(0, self.y * C), np.maximum(0, self.y * C)
        self.beta = np.zeros(len(y)) if beta is None else np.clip(beta, self.lower, self.upper)
        self.gradient = self.y - kernel.times(self.beta)
        self.rounds_left = 30 if bug == "iteration cap" else 2000 + 2 * len(y)

    def solve(self, tolerance):
        """Return beta and the bias."""
        for _ in range(20):
            self.descend(tolerance)
            if self.bug != "shrunk gradients not rebuilt":
                self.gradient = self.y - self.kernel.times(self.beta)
            top, bottom = self.extremes(slice(None))
            if top - bottom <= tolerance or self.bug == "shrinking without a final check":
                break
        return self.beta, self.bias()

    def extremes(self, rows):
        beta, gradient = self.beta[rows], self.gradient[rows]
        top = gradient[beta < self.upper[rows]].max(initial=-np.inf)
        return top, gradient[beta > self.lower[rows]].min(initial=np.inf)

    def descend(self, tolerance):
        active = np.arange(len(self.y))
        while self.rounds_left > 0:
            self.rounds_left -= 1
            if self.pair_steps(active, tolerance):
                return
            self.newton_steps(active)
            top, bottom = self.extremes(active)
            if top - bottom <= tolerance:
                return
            beta, gradient = self.beta[active], self.gradient[active]
            rises = (beta < self.upper[active]) & (gradient >= bottom)
            falls = (beta > self.lower[active]) & (gradient <= top)
            active = active[rises | falls]

    def pair_steps(self, active, tolerance):
        """Take a batch of steps, and tell whether the active rows are finished."""
        beta, gradient = self.beta[active], self.gradient[active]
        lower, upper = self.lower[active], self.upper[active]
        diagonal = self.kernel.diagonal[active]
        finished = True
        for _ in range(STEPS_BETWEEN_SHRINKS):
            rising = np.where(beta < upper, gradient, -np.inf)
            i = rising.argmax()
            gain = np.where(beta > lower, np.maximum(rising[i] - gradient, 0), 0)
            if gain.max() <= tolerance:
                break
            row = self.kernel.row(active[i])[active]
            curvature = np.maximum(diagonal[i] + diagonal - 2 * row, 1e-30)
            j = (gain * gain / curvature).argmax()
            if self.bug == "gives up at zero curvature" and curvature[j] < 1e-12:
                break
            room_i, room_j = upper[i] - beta[i], beta[j] - lower[j]
            step = min(gain[j] / curvature[j], room_i, room_j)
            if self.bug == "stops at a small step" and step < 1e-7:
                break
            beta[i] = upper[i] if step == room_i else beta[i] + step
            beta[j] = lower[j] if step == room_j else beta[j] - step
            gradient -= step * (row - self.kernel.row(active[j])[active])
        else:
            finished = False
        self.beta[active], self.gradient[active] = beta, gradient
        return finished

    def newton_steps(self, active):
        """Move all free rows at once, since pairs crawl on kernels of low rank."""
        free = np.flatnonzero(self.is_free()[active])
        if not 2 < len(free) <= MOST_NEWTON_ROWS:
            return
        rows = active[free]
        block = np.array([self.kernel.row(i)[active] for i in rows])
        before = self.beta[rows]
        self.beta[rows] = minimise_in_box(
            block[:, free], self.gradient[rows], before, self.lower[rows], self.upper[rows]
        )
        self.gradient[active] -= (self.beta[rows] - before) @ block

    def is_free(self):
        return (self.lower < self.beta) & (self.beta < self.upper)

    def bias(self):
        free = self.beta != 0 if self.bug == "bias from all support vectors" else self.is_free()
        if free.any():
            return self.gradient[free].mean()
        if self.bug == "zero bias without free rows":
            return 0.0
        ends = [end for end in self.extremes(slice(None)) if np.isfinite(end)]
        return np.mean(ends) if ends else 0.0


def minimise_in_box(K, gradient, beta, lower, upper):
    """Follow Newton directions that keep the sum, fixing each row that meets a bound."""
    beta, gradient = beta.copy(), gradient.copy()
    free = np.arange(len(beta))
    while len(free) > 2:
        block = K[np.ix_(free, free)]
        ridge = 1e-12 * np.abs(block).max() + 1e-30
        block = block - block.mean(axis=0)
        block -= block.mean(axis=1, keepdims=True)
        slope = gradient[free] - gradient[free].mean()
        direction = np.linalg.solve(block + ridge * np.eye(len(free)), slope)
        direction -= direction.mean()
        direction -= direction.mean()  # The first mean can dwarf what it leaves.
        if not slope @ direction > 0:
            break
        bound = np.where(direction > 0, upper[free], lower[free])
        room = np.full(len(free), np.inf)
        np.divide(bound - beta[free], direction, out=room, where=direction != 0)
        first = room.argmin()
        step = min(room[first], 1.0)
        beta[free] += step * direction
        gradient -= K[:, free] @ (step * direction)
        if step == 1:
            break
        beta[free[first]] = bound[first]
        free = np.delete(free, first)
    return np.clip(beta, lower, upper)
