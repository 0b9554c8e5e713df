"""Lower bounds for a batch of nodes at once. Each array has a line for each node.

The letters are those of smo.py: beta = y * alpha, and the dual's gradient is g = y - K beta. An
open row has y = 0 and beta = 0. Every feasible beta has a dual objective below the node's optimum.
So nothing here needs to be solved exactly: a rough step gives a weaker bound, never a wrong one.
"""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Ints
from ..batch import NO_CURVATURE

# A node starts from its parent's beta, and more pair steps than these seldom raise its bound.
PAIR_STEPS = 12
MOST_MOVING_ROWS = 100  # This bounds the memory of a batch.
# A moving row's ridge, times its distance from the nearer end of its interval. Any positive value
# is right, and those from 0.01 to 0.4 are about equally quick.
RIDGE = 0.1


class NodeBatch:
    """Nodes with their labels y, and a feasible beta for each. `costs[label]` has every row's C."""

    def __init__(self, K: Floats, costs: dict[int, Floats], y: Ints, beta: Floats) -> None:
        self.K, self.costs, self.y, self.beta = K, costs, y, beta
        self.low, self.high = np.where(y < 0, -costs[-1], 0), np.where(y > 0, costs[1], 0)
        self.g = y - beta @ K
        self.diagonal = K.diagonal().copy()
        # Duplicate rows have no curvature but what rounding leaves, some 1e-16 of the diagonal.
        self.least_curvature = 1e-14 * self.diagonal.max() + NO_CURVATURE
        for _ in range(PAIR_STEPS):
            self._pair_step()
        self.bounds: Floats = (self.beta * (y + self.g)).sum(axis=1) / 2  # the dual objectives

    def _pair_step(self) -> None:
        """One of smo.py's `pair_steps` in every node: raise beta_i, and lower beta_j as much."""
        K, beta, g, node = self.K, self.beta, self.g, np.arange(len(self.y))
        i = np.where(beta < self.high, g, -np.inf).argmax(axis=1)
        slope = np.where(beta > self.low, g[node, i, None] - g, 0).clip(min=0)
        curvature = abs(self.diagonal[i, None] + self.diagonal - 2 * K[i]) + self.least_curvature
        j = (slope**2 / curvature).argmax(axis=1)
        room = np.minimum(self.high[node, i] - beta[node, i], beta[node, j] - self.low[node, j])
        t = np.minimum(slope[node, j] / curvature[node, j], room)
        beta[node, i] += t
        beta[node, j] -= t
        g -= t[:, None] * (K[i] - K[j])


@dataclass(frozen=True)
class LabelStep:
    """What follows if one open row gets a label. The last axis says which row."""

    rise: Floats  # of the bound
    change: Floats  # of the moving rows' beta. The row's own changes by minus their sum.


class LookAhead:
    """For each open row and each label, a step of beta that shows how far the bound would rise.

    The row takes a multiplier. A few support vectors, the moving rows, give up as much in all, in
    the shares that best keep them on their margins. In the shapes below, n counts the nodes, k the
    moving rows and m all rows.
    """

    def __init__(self, batch: NodeBatch) -> None:
        self.batch = batch
        # The moving rows are those with the most room to move both ways.
        room = np.minimum(batch.beta - batch.low, batch.high - batch.beta)
        k = np.clip((room > 0).sum(axis=1).max(), 1, MOST_MOVING_ROWS)
        self.moving = np.argsort(-room, axis=1)[:, :k]
        self.K_moving = batch.K[self.moving]  # n x k x m
        self.K_among = batch.K[self.moving[:, :, None], self.moving[:, None, :]]  # n x k x k

        # For row i, the shares a minimise |phi_i - sum_j a_j phi_j|^2 + sum_j ridge_j a_j^2, and
        # sum to 1. So they are those of a ridge regression, with what those lack of 1 spread by
        # `even`. A row with little room gets a large but finite ridge, and so a small share.
        least_room = 1e-9 * batch.beta.max() or 1.0
        ridge = RIDGE / (self._of_moving(room) + least_room) + batch.least_curvature
        inverse = np.linalg.inv(self.K_among + np.eye(k) * ridge[:, :, None])
        even = inverse.sum(axis=2, keepdims=True)
        even /= even.sum(axis=1, keepdims=True)  # the shares in which a remainder costs least
        shares = inverse @ self.K_moving
        self.shares = shares + even * (1 - shares.sum(axis=1, keepdims=True))  # n x k x m

        self.g_moving = self._of_moving(batch.g)[:, None, :]  # n x 1 x k
        bias = (self.g_moving @ even)[:, 0]  # On the margin, g equals the bias.
        self.f = bias - batch.g  # the scores of the open rows, where y is 0
        # Of the step in which a row's beta rises by 1, and the moving rows give up their shares.
        self.curvature = self._curvature(-self.shares, np.ones(self.f.shape))

    def step(self, label: int) -> LabelStep:
        """The step that gives each row this label, as if it were the only one to get a label."""
        batch, cost = self.batch, self.batch.costs[label]
        # Step 1: the multiplier that would put the row on its margin, if the others could follow.
        alpha = ((1 - label * self.f) / self.curvature).clip(0, cost)
        # Step 2: they follow only as far as their intervals allow.
        least = self._of_moving(batch.low - batch.beta)[:, :, None]
        most = self._of_moving(batch.high - batch.beta)[:, :, None]
        change = (-label * alpha[:, None, :] * self.shares).clip(least, most)
        own = -change.sum(axis=1)
        # Step 3: the share t of that step gains t slope - t^2 curvature / 2. Take the best t that
        # keeps the row's own multiplier between 0 and its cost.
        slope = own * (label + batch.g) + (self.g_moving @ change)[:, 0]
        curvature = self._curvature(change, own)
        longest = np.where(label * own > 0, cost / np.maximum(cost, abs(own)), 0)
        t = (slope / curvature).clip(0, longest)
        return LabelStep(rise=t * slope - t**2 * curvature / 2, change=t[:, None, :] * change)

    def _curvature(self, change: Floats, own: Floats) -> Floats:
        """d' K d, for each step d that adds `own` to one beta and `change` to the moving rows'."""
        across = np.einsum("nkm,nkm->nm", change, self.K_moving)
        among = np.einsum("nkm,nkm->nm", change, self.K_among @ change)
        curvature = own**2 * self.batch.diagonal + 2 * own * across + among
        return np.asarray(abs(curvature) + own**2 * self.batch.least_curvature + NO_CURVATURE)

    def _of_moving(self, values: Floats) -> Floats:
        return np.take_along_axis(values, self.moving, axis=1)
