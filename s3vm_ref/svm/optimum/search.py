"""The search of textbook/beyond/optimum.py, with these changes for speed.

It visits the nodes of lowest bound first, many at a time. It branches on a row for which both
labels raise the bound. It labels at once every row for which one label is too costly. And it finds
good labelings early, by TSVM and by self-training.
"""

import heapq
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from ...base.arrays import Array, Floats, Ints
from ...base.progress import Progress, unreported
from ..dual import Solution
from ..smo import smo
from ..tsvm import Effort, anneal, misranked_pairs, top_positive
from .bounds import LookAhead, NodeBatch

# A labeling counts as better only if its objective is lower by this share. Without such a gap,
# rounding would make the search try all labelings that tie.
RELATIVE_GAP = 1e-6
# A batch shares the cost of each NumPy call. A larger one visits more nodes in vain.
BATCH_NODES, BATCH_ENTRIES = 64, 2**15  # the most nodes, and the most nodes times rows
GUESS_EVERY = 16  # batches. A guess at a better labeling costs about as much as three of them.
SUREST_SHARE = 0.1  # of the open rows, labeled in each round. With more, a label can jump a gap.
QUEUE_BYTES = 2**28
# To choose a row, we multiply the rises of its two labels. The smaller rise is often 0, so it
# first gets this share of the rise that would end the node. It was tuned on the paper's data sets.
LEAST_RISE = 0.02


@dataclass(frozen=True)
class Optimum(Solution):
    """The SVM on the best labeling that was found, and what is proved about all the others."""

    lower_bound: float  # No labeling has a lower objective.

    @property
    def proved(self) -> bool:
        """Whether no labeling is better by more than a millionth of the objective."""
        return self.lower_bound >= (1 - RELATIVE_GAP) * self.primal


@dataclass(order=True, slots=True)
class Node:
    bound: float
    y: Ints = field(compare=False)  # of all m rows, with 0 for an open one
    beta: Floats = field(compare=False)


class Queue:
    """The nodes to visit, lowest bound first, so that a stopped search has proved the most.

    When memory runs short, new nodes go on a stack and are visited first, which keeps them few.
    """

    def __init__(self, m: int) -> None:
        self.heap: list[Node] = []
        self.stack: list[Node] = []
        self.capacity = QUEUE_BYTES // (9 * m + 400)  # y, beta and Python's objects around them

    def add(self, node: Node) -> None:
        if len(self.heap) < self.capacity:
            heapq.heappush(self.heap, node)
        else:
            self.stack.append(node)

    def take(self, count: int, cutoff: float) -> list[Node]:
        """Up to `count` nodes whose bounds are below the cutoff."""
        nodes: list[Node] = []
        while len(nodes) < count and (self.stack or self.heap):
            node = self.stack.pop() if self.stack else heapq.heappop(self.heap)
            if node.bound < cutoff:
                nodes.append(node)
        return nodes

    @property
    def lowest_bound(self) -> float:
        return min((node.bound for node in self.heap[:1] + self.stack), default=np.inf)


class BranchAndBound:
    """One problem, with the best labeling so far. The arguments are those of the plain form."""

    def __init__(
        self, K: Floats, y: Ints, C: float, C_positive: float, C_negative: float, positives: int
    ) -> None:
        self.K, self.y, self.l, u = K, y, len(y), len(K) - len(y)
        self.class_sizes = {1: positives, -1: u - positives}  # among the unlabeled rows
        self.costs = {
            1: np.append(np.full(self.l, C), np.full(u, C_positive)),
            -1: np.append(np.full(self.l, C), np.full(u, C_negative)),
        }
        # TSVM takes its costs and its count from one share r. We choose r for the costs, so that
        # (1 - r) / r = C_positive / C_negative, and take the count of positives from its scores.
        r = Fraction(C_negative / (C_positive + C_negative))
        tsvm = anneal(K, y, C, C_negative, r, smo, Effort(), unreported)
        self._keep(self._local_optimum(tsvm.scores))

    def _keep(self, best: Solution) -> None:
        self.best = best
        # A node whose bound reaches the cutoff holds no better labeling.
        self.cutoff = (1 - RELATIVE_GAP) * best.primal

    def run(self, must_stop: Callable[[], bool], progress: Progress) -> Optimum:
        """`progress` gets the lower bound as a share of the best objective."""
        m, queue, batches = len(self.K), Queue(len(self.K)), 0
        queue.add(Node(0.0, np.append(self.y, np.zeros(m - self.l)).astype(np.int8), np.zeros(m)))
        count = min(BATCH_NODES, 1 + BATCH_ENTRIES // m)
        while not must_stop() and (nodes := queue.take(count, self.cutoff)):
            if batches % GUESS_EVERY == 0:
                self._try(self._self_trained(min(nodes, key=lambda node: np.sum(node.y == 0)).y))
            batches += 1
            for child in self._children(nodes):
                if self._may_be_better(child):
                    queue.add(child)
            progress(min(1, queue.lowest_bound / self.best.primal))
        return Optimum(**vars(self.best), lower_bound=min(queue.lowest_bound, self.cutoff))

    def _children(self, nodes: list[Node]) -> Iterator[Node]:
        """Visit a batch of nodes, and divide among children the labelings that may be better."""
        # Step 1: when one class is full, the open rows get the other label.
        y = np.array([node.y for node in nodes])
        for label in (1, -1):
            is_full = (y[:, self.l :] == label).sum(axis=1) == self.class_sizes[label]
            y[(y == 0) & is_full[:, None]] = -label
        # Step 2: bound each node, and each label for each of its open rows.
        batch, is_open = NodeBatch(self.K, self.costs, y, np.array([n.beta for n in nodes])), y == 0
        ahead = LookAhead(batch)
        steps = {1: ahead.step(1), -1: ahead.step(-1)}
        # Step 3: a node without open rows is a labeling.
        for n in np.flatnonzero((batch.bounds < self.cutoff) & ~is_open.any(axis=1)):
            self._try(y[n, self.l :])
        # Step 4: an open row must get some label, so the lesser of its rises holds for the node.
        # And each class must get the rows that it lacks.
        lesser = np.where(is_open, np.minimum(steps[1].rise, steps[-1].rise), 0)
        to_fill = [self._rise_to_fill(y, label, step.rise) for label, step in steps.items()]
        rise = np.max([lesser.max(axis=1), *to_fill], axis=0)
        bounds = np.maximum([node.bound for node in nodes], batch.bounds + rise)
        # Step 5: where one label would take the bound to the cutoff, the row gets the other.
        # If both would, step 4 has ended the node.
        to_cutoff = (self.cutoff - batch.bounds)[:, None]
        for label, step in steps.items():
            y[is_open & (step.rise >= to_cutoff)] = -label
        # Step 6: branch on the row whose two labels raise the bound most.
        greater = np.maximum(steps[1].rise, steps[-1].rise)
        merit = np.where(y == 0, greater * (lesser + LEAST_RISE * to_cutoff), -np.inf)
        for n in np.flatnonzero((bounds < self.cutoff) & is_open.any(axis=1)):
            i = merit[n].argmax()
            if y[n, i] != 0:  # Step 5 has left no row open.
                yield Node(bounds[n], y[n].copy(), batch.beta[n].copy())
                continue
            for label, step in steps.items():
                labels, beta = y[n].copy(), batch.beta[n].copy()
                labels[i] = label
                # The child starts from the beta that this label's step leads to.
                beta[ahead.moving[n]] += step.change[n, :, i]
                beta[i] -= step.change[n, :, i].sum()
                yield Node(max(bounds[n], batch.bounds[n] + step.rise[n, i]), labels, beta)

    def _rise_to_fill(self, y: Ints, label: int, rises: Floats) -> Floats:
        """For each node, how far its bound must rise for this class to get the k rows it lacks.

        One of any k open rows has at least the k-th lowest of their `rises`.
        """
        k = self.class_sizes[label] - (y[:, self.l :] == label).sum(axis=1)
        ascending = np.sort(np.where(y == 0, rises, np.inf), axis=1)
        return np.where(k > 0, ascending[np.arange(len(y)), k - 1], 0)

    def _may_be_better(self, node: Node) -> bool:
        """Whether its bound is below the cutoff, and neither class has too many rows."""
        assigned, sizes = node.y[self.l :], self.class_sizes.items()
        fits = all(np.count_nonzero(assigned == label) <= size for label, size in sizes)
        return fits and node.bound < self.cutoff

    def _self_trained(self, y: Ints) -> Floats:
        """Scores for U, from labeling the open rows bit by bit: those that f is surest of first."""
        y = y.astype(np.int64)
        while True:
            rows, open_rows = np.flatnonzero(y), np.flatnonzero(y == 0)
            C = np.where(y > 0, self.costs[1], self.costs[-1])[rows]
            f = smo(self.K[np.ix_(rows, rows)], y[rows], C, tolerance=1e-2).score(self.K[:, rows])
            if len(open_rows) == 0:
                return f[self.l :]
            surest = open_rows[np.argsort(-abs(f[open_rows]))]
            for i in surest[: math.ceil(SUREST_SHARE * len(surest))]:
                label = 1 if f[i] >= 0 else -1
                is_full = np.count_nonzero(y[self.l :] == label) == self.class_sizes[label]
                y[i] = -label if is_full else label

    def _try(self, ranking: Array) -> None:
        """Search locally from these scores or labels for U, and keep the result if it is best."""
        found = self._local_optimum(ranking)
        if found.primal < self.best.primal:
            self._keep(found)

    def _local_optimum(self, ranking: Array) -> Solution:
        """Assign +1 to the rows that rank highest, and switch pairs as TSVM's last round does."""
        assigned, solution = top_positive(ranking, self.class_sizes[1]), None
        while True:
            y = np.append(self.y, assigned)
            last = solution
            solution = smo(self.K, y, np.where(y > 0, self.costs[1], self.costs[-1]), start=last)
            if last and solution.primal >= last.primal:  # Rounding has hidden the gain.
                return last
            pairs = misranked_pairs(assigned, solution.scores[self.l :])
            if len(pairs) == 0:
                return solution
            assigned[pairs] *= -1
