"""SMO on beta = y alpha, with a row cache, shrinking, and Newton steps on the free rows."""

import numpy as np

from ..squares import squared

BUGS = (
    "never_unshrinks",
    "iteration_cap",
    "single_precision_kernel",
    "ridge",
    "exponent_wraps",
    "absolute_support_threshold",
)
SLOTS = 256


class Kernel:
    """Rows are centred, which changes only the bias of a linear machine."""

    def __init__(self, X, kind, width, bug=None):
        self.linear, self.width, self.bug = kind == "linear", width, bug
        self.single = bug == "single_precision_kernel"
        self.mean = np.zeros(X.shape[1]) if self.single else X.mean(0)
        self.X = (X - self.mean).astype(np.float32 if self.single else float)
        self.diagonal = (self.X**2).sum(1, dtype=float) if self.linear else np.ones(len(X))
        self.ridge = 1e-6 * self.diagonal.mean() if bug == "ridge" else 0
        self.diagonal += self.ridge
        self.slab, self.slot, self.owner = np.empty((SLOTS, len(X))), {}, [None] * SLOTS
        self.misses = 0

    def block(self, rows):
        if self.linear:
            K = (self.X[rows] @ self.X.T).astype(float)
        else:
            exponent = squared(self.X[rows], self.X, self.single) / self.width**2
            if self.bug == "exponent_wraps":  # as in a fast exp with ten bits for the power of 2
                exponent %= 1024 * np.log(2)
            K = np.exp(-exponent).astype(float)
        K[np.arange(len(rows)), rows] += self.ridge
        return K

    def row(self, i):
        if i not in self.slot:
            s = self.misses % SLOTS
            self.misses += 1
            self.slot.pop(self.owner[s], None)
            self.slab[s], self.slot[i], self.owner[s] = self.block([i])[0], s, i
        return self.slab[self.slot[i]].copy()

    def times(self, beta):
        support = np.flatnonzero(beta)
        return beta[support] @ self.block(support)

    def uncentred(self, bias, beta):
        return float(bias - self.linear * (beta @ self.X) @ self.mean)


def newton(K, beta, g, low, high):
    """Move the free rows together, since pairs alone crawl on badly scaled features."""
    for _ in range(30):
        free = np.flatnonzero((beta > low) & (beta < high))
        if not 2 < len(free) <= 200:
            return
        rows, n = K.block(free), len(free)
        H = rows[:, free]
        H = H - H.mean(0) - H.mean(1)[:, None] + H.mean()
        r = g[free] - g[free].mean()
        d = np.linalg.solve(H + (1e-11 * K.diagonal[free].max() + 1e-100) * np.eye(n), r)
        d -= d.mean()
        if not (r @ d > 0 and d.all()):
            return
        wall = np.where(d > 0, high[free], low[free])
        room = (wall - beta[free]) / d
        step = min(room.min(), 1.0)
        beta[free] = np.where(room <= step, wall, beta[free] + step * d)
        g -= step * d @ rows
        if step == 1:
            return


def smo(K, y, C, beta, bug=None, tolerance=1e-9):
    """Improve a feasible beta in place. Return the bias and the scores."""
    low, high = np.minimum(y * C, 0), np.maximum(y * C, 0)
    g, active = y - K.times(beta), np.arange(len(y))
    for count in range(1, 1000 if bug == "iteration_cap" else 10**7):
        ga, up, down = g[active], beta[active] < high[active], beta[active] > low[active]
        rising = np.where(up, ga, -np.inf)
        top, bottom = rising.max(), np.where(down, ga, np.inf).min()
        if top - bottom < tolerance + 2e-16 * (np.abs(beta) @ K.diagonal):
            if len(active) == len(y) or bug == "never_unshrinks":
                break
            g = np.where(np.isin(np.arange(len(y)), active), g, y - K.times(beta))
            active = np.arange(len(y))
            continue
        if count % 100 == 0:
            active = active[(up & (ga >= bottom)) | (down & (ga <= top))]
            newton(K, beta, g, low, high)
            continue
        i = active[rising.argmax()]
        Ki = K.row(i)
        curve = np.maximum(K.diagonal[i] + K.diagonal[active] - 2 * Ki[active], 1e-100)
        best = np.where(down & (ga < top), (top - ga) ** 2 / curve, -1).argmax()
        j = active[best]
        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        step = min((top - g[j]) / curve[best], room_i, room_j)
        beta[i] = high[i] if step == room_i else beta[i] + step
        beta[j] = low[j] if step == room_j else beta[j] - step
        g[active] -= step * (Ki - K.row(j))[active]
    g = y - K.times(beta)
    free = (beta != 0) & (np.abs(beta) < C)
    if free.any():
        bias = g[free].mean()
    else:
        bias = np.mean([*np.sort(g[beta < high])[-1:], *np.sort(g[beta > low])[:1]])
    return bias, y - g + bias


def dual(X, y, C, kernel, width, bug=None):
    K, beta = Kernel(X, kernel, width, bug), np.zeros(len(y))
    bias, _ = smo(K, y, C, beta, bug)
    if bug == "absolute_support_threshold":
        beta[np.abs(beta) < 1e-6] = 0
    return np.minimum(np.abs(beta), C), K.uncentred(bias, beta)


PROGRAMS = [("rows", dual, BUGS)]
