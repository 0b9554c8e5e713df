"""An interior-point start, for duals on which working sets crawl."""

import numpy as np
from scipy.linalg import lu_factor, lu_solve

MAX_RANK = 200


def _factor(kernel, m):
    """Return G with G G' near the kernel, by pivoted Cholesky, or None if the rank is high."""
    tiles = np.array_split(np.arange(m), 1 + m // 128)
    rest = np.concatenate([kernel.block(tile).diagonal() for tile in tiles])
    G, negligible = np.zeros((m, MAX_RANK), order="F"), 1e-9 * max(rest.max(), 0)
    for rank in range(MAX_RANK):
        pivot = rest.argmax()
        if rest[pivot] <= negligible:
            return G[:, :rank]
        column = kernel.combine(np.array([pivot]), np.ones(1)) - G[:, :rank] @ G[pivot, :rank]
        G[:, rank] = column / np.sqrt(rest[pivot])
        rest -= G[:, rank] ** 2
    return None


def _low_rank_system(G):
    """Return the Newton step for beta and the bias, through a system of the rank's size."""
    A, ridge = np.column_stack([G, np.ones(len(G))]), 1e-13 * (G * G).sum(axis=1).max()

    def newton(beta, barrier, right):
        weight, right = 1 / (barrier + ridge), right - G @ (beta @ G)
        small = (A.T * weight) @ A + np.diag(np.r_[np.ones(G.shape[1]), 0])
        solved = np.linalg.solve(small, (weight * right) @ A + np.eye(len(small))[-1] * beta.sum())
        return weight * (right - A @ solved), solved[-1]

    return newton


def _dense_system(K):
    def newton(beta, barrier, right):
        factor = lu_factor(K + np.diag(barrier + 1e-13 * K.max()), overwrite_a=True)
        free, pull = lu_solve(factor, np.column_stack([right - K @ beta, np.ones(len(K))])).T
        bias_change = (free.sum() + beta.sum()) / pull.sum()
        return free - bias_change * pull, bias_change

    return newton


def _central_path(newton, y, low, high):
    """Follow the path by damped Newton steps, and snap its end to the bounds."""
    cost = high - low
    sides = np.array([[1.0], [-1.0]])
    slack, price, bias = np.array([cost, cost]) / 2, np.ones((2, len(y))), 0.0
    for _ in range(150):
        beta, target = low + slack[0], 0.2 * (slack * price).mean()
        if target < 1e-13 * cost.mean():
            break
        right = y - bias + (sides * target / slack).sum(axis=0)
        change, bias_change = newton(beta, (price / slack).sum(axis=0), right)
        slack_change = sides * change
        price_change = (target - price * slack_change) / slack - price
        step = 1 / max(1, -1.01 * min((slack_change / slack).min(), (price_change / price).min()))
        slack, price = slack + step * slack_change, price + step * price_change
        bias += step * bias_change
    at_low, at_high = slack < cost * price
    return np.select([at_low, at_high], [low, high], np.clip(low + slack[0], low, high))


def restart(kernel, y, beta, low, high, dense):
    """Overwrite beta with a feasible point near the optimum. Unless `dense`, only at low rank."""
    rows = np.flatnonzero(low < high)
    if dense:
        newton = _dense_system(kernel.block(rows))
    elif (G := _factor(kernel, len(y))) is not None:
        newton = _low_rank_system(G[rows])
    else:
        return
    beta[rows] = _central_path(newton, y[rows], low[rows], high[rows])
    excess = beta.sum()
    room = beta - low if excess > 0 else high - beta
    free = (low < beta) & (beta < high)
    if room[free].sum() > abs(excess):
        room *= free
    beta -= excess * room / room.sum()
