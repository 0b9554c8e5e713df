"""Fast and right parts, from which programs in several folders are built."""

from fractions import Fraction

import numpy as np
from scipy.spatial.distance import cdist


def sign(f):
    return np.where(f >= 0, 1, -1)


def mean_distance(D):
    return D.sum() / (len(D) * (len(D) - 1))


def gaussian(D, width):
    return np.exp(-((D / width) ** 2))


def gram(X, kernel, width):
    return X @ X.T if kernel == "linear" else gaussian(cdist(X, X), width)


def expanded_squares(X, Z):
    """Squared distances by one matrix product."""
    return np.maximum((X * X).sum(1)[:, None] + (Z * Z).sum(1) - 2 * X @ Z.T, 0)


def newton_on_free_rows(K, g, beta, low, high):
    """Update beta = y alpha and its gradient g in place, leaving the bounded rows alone."""
    for attempt in range(40):
        free = np.flatnonzero((beta > low) & (beta < high))
        n = len(free)
        if n < 3 or (n > 200 and attempt >= 3):
            return
        block = K[np.ix_(free, free)]
        scale = block.diagonal().max() or 1.0
        system = np.ones((n + 1, n + 1))
        system[:n, :n] = block / scale + 1e-13 * np.eye(n)
        system[n, n] = 0
        residual = g[free] - g[free].mean()
        try:
            d = np.linalg.solve(system, np.append(residual, 0))[:n]
        except np.linalg.LinAlgError:
            return
        d -= d.mean()
        slope, curvature = residual @ d, d @ block @ d
        if not slope > 0:
            return
        bound = np.where(d > 0, high[free], low[free])
        room = np.divide(bound - beta[free], d, out=np.full(n, np.inf), where=d != 0)
        first = room.argmin()
        step = min(room[first], slope / curvature if curvature > 0 else np.inf)
        moved = np.clip(beta[free] + step * d, low[free], high[free])
        if step == room[first]:
            moved[first] = bound[first]
        g -= (moved - beta[free]) @ K[free]
        beta[free] = moved
        if step < room[first]:
            return


def smo(K, y, C, start=None, tol=1e-9, max_steps=200_000, newton=True):
    """beta by SMO with second-order pair selection, from a feasible start."""
    low, high = np.minimum(y * C, 0.0), np.maximum(y * C, 0.0)
    beta = np.zeros(len(y)) if start is None else np.clip(start, low, high)
    g = y - K @ beta
    diagonal = K.diagonal()
    largest = diagonal.max() or 1.0
    next_newton = 10
    for count in range(max_steps):
        if newton and count == next_newton:
            newton_on_free_rows(K, g, beta, low, high)
            next_newton += max(10, np.count_nonzero((beta > low) & (beta < high)))
        rising = np.where(beta < high, g, -np.inf)
        i = rising.argmax()
        gain = np.where(beta > low, rising[i] - g, 0).clip(0)
        # The second term is the rounding error of g.
        if gain.max() <= tol + 4e-16 * largest * np.abs(beta).sum():
            break
        curvature = np.maximum(diagonal[i] + diagonal - 2 * K[i], 1e-15 * largest)
        j = (gain * gain / curvature).argmax()
        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        step = min(gain[j] / curvature[j], room_i, room_j)
        beta[i] = high[i] if step == room_i else beta[i] + step
        beta[j] = low[j] if step == room_j else beta[j] - step
        g -= step * (K[i] - K[j])
    return beta


def rebalance(beta):
    """Shrink the heavier class until beta sums to zero."""
    up, down = beta[beta > 0].sum(), -beta[beta < 0].sum()
    if up == down:
        return beta
    return np.where(beta > 0 if up > down else beta < 0, beta * min(up, down) / max(up, down), beta)


def bias_interval(K, y, C, beta):
    """The least and the greatest optimal bias: a weighted quantile of the loss's kinks."""
    kinks = y - K @ beta
    order = np.argsort(kinks)
    slope = np.cumsum(C[order]) - C[y > 0].sum()
    flat = 1e-13 * C.sum()
    ends = np.searchsorted(slope, [-flat, flat]).clip(0, len(y) - 1)
    return kinks[order[ends]]


def fit(K, y, C, start=None):
    beta = smo(K, y, C, start)
    return beta, bias_interval(K, y, C, beta).mean()


class Tsvm:
    """TSVM with warm starts, switching all disjoint misranked pairs after each solve."""

    growth = 2.0
    margin = 1e-4
    max_rounds = 2000

    def __init__(self, K, y, C, C_positive, C_negative, positives):
        self.K, self.y, self.l, self.u = K, y, len(y), len(K) - len(y)
        self.C, self.C_positive, self.C_negative = float(C), C_positive, C_negative
        self.positives = int(positives)

    def fit(self, K, y, C, start=None):
        return fit(K, y, C, start)

    def schedule(self):
        s = 1e-5
        while s < 1:
            yield s
            s *= self.growth
        yield 1.0

    def first_labels(self, f):
        assigned = np.full(self.u, -1)
        assigned[np.argsort(-f, kind="stable")[: self.positives]] = 1
        return assigned

    def costs(self, assigned, s):
        unlabeled = s * np.where(assigned > 0, self.C_positive, self.C_negative)
        return np.append(np.full(self.l, self.C), unlabeled)

    def pairs(self, assigned, f):
        plus, minus = np.flatnonzero(assigned > 0), np.flatnonzero(assigned < 0)
        n = min(len(plus), len(minus))
        plus, minus = plus[np.argsort(f[plus])][:n], minus[np.argsort(-f[minus])][:n]
        misranked = f[plus] < f[minus] - self.margin
        return plus[misranked], minus[misranked]

    def settle(self, assigned, beta, s):
        """Switch labels in place until none is misranked at this share of the costs."""
        l = self.l
        for _ in range(self.max_rounds):
            labels, costs = np.append(self.y, assigned), self.costs(assigned, s)
            start = rebalance(labels * np.minimum(np.abs(beta), costs))
            beta, bias = self.fit(self.K, labels, costs, start)
            i, j = self.pairs(assigned, self.K[l:] @ beta + bias)
            if not len(i):
                break
            assigned[i], assigned[j] = -1, 1
            beta[l + i], beta[l + j] = beta[l + j], beta[l + i]
        return beta, bias

    def run(self):
        """The assigned labels, beta and the bias."""
        l = self.l
        beta, bias = self.fit(self.K[:l, :l], self.y, np.full(l, self.C))
        assigned = self.first_labels(self.K[l:, :l] @ beta + bias)
        beta = np.append(beta, np.zeros(self.u))
        for s in self.schedule():
            beta[l:] *= self.growth
            beta, bias = self.settle(assigned, beta, s)
        return assigned, beta, bias


def means(X, clusters):
    """The centres of the clusters that have rows, and those clusters' numbers."""
    used = np.unique(clusters)
    return np.array([X[clusters == c].mean(axis=0) for c in used]), used


def lloyd(X, centres, measure=lambda X, Z: cdist(X, Z, "sqeuclidean"), max_steps=10_000):
    clusters, used = None, np.arange(len(centres))
    for _ in range(max_steps):
        nearest = used[measure(X, centres).argmin(axis=1)]
        if np.array_equal(nearest, clusters):
            break
        clusters = nearest
        centres, used = means(X, clusters)
    return clusters


def prim(D):
    """The edges (height, a, b) of a minimum spanning tree, in the order found."""
    m = len(D)
    outside, best, source = np.ones(m, bool), np.full(m, np.inf), np.zeros(m, int)
    edges, row = [], 0
    for _ in range(m - 1):
        outside[row], best[row] = False, np.inf
        closer = outside & (D[row] < best)
        best[closer], source[closer] = D[row, closer], row
        row = best.argmin()
        edges.append((best[row], source[row], row))
    return edges


def dendrogram(edges):
    """SciPy's linkage matrix from spanning edges in merge order."""
    m = len(edges) + 1
    parent, size, Z = list(range(2 * m - 1)), [1] * m, []

    def root(node):
        while parent[node] != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node

    for node, (height, a, b) in enumerate(edges, start=m):
        a, b = sorted((root(a), root(b)))
        parent[a] = parent[b] = node
        size.append(size[a] + size[b])
        Z.append((a, b, height, size[node]))
    return np.array(Z, float)


def single_linkage(D):
    return dendrogram(sorted(prim(D)))


def merge_steps(heights, rtol=1e-9, atol=0.0):
    """Steps from 1, with each run of tied heights at the step of its last merge."""
    last = np.flatnonzero(np.append(np.diff(heights) > atol + rtol * heights[1:], True))
    return last[np.searchsorted(last, np.arange(len(heights)))] + 1


def climb(Z, targets, steps):
    """For each leaf, the step of the first node above it that holds one of the target leaves."""
    m = len(Z) + 1
    children = Z[:, :2].astype(int).tolist()
    holds = np.zeros(2 * m - 1, bool)
    holds[targets] = True
    for node, (a, b) in enumerate(children, start=m):
        holds[node] = holds[a] or holds[b]
    length = np.append(np.zeros(m, np.asarray(steps).dtype), steps)
    for node in range(2 * m - 2, m - 1, -1):
        for child in children[node - m]:
            if not holds[child]:
                length[child] = length[node]
    return length[:m]


def paths(Z, y, steps=None):
    steps = merge_steps(Z[:, 2]) if steps is None else steps
    return climb(Z, np.flatnonzero(y > 0), steps), climb(Z, np.flatnonzero(y < 0), steps)


def absorb(inner, exits):
    """Where a walk ends, by block elimination. Nothing is subtracted, so weak edges survive."""
    n = len(inner)
    inner = inner - np.diag(inner.diagonal())
    total = (inner.sum(axis=1) + exits.sum(axis=1))[:, None]
    total[total == 0] = 1
    inner, exits = inner / total, exits / total
    if n <= 1:
        return exits
    h = n // 2
    first = absorb(inner[:h, :h], np.hstack([inner[:h, h:], exits[:h]]))
    through = inner[h:, :h] @ first
    second = absorb(inner[h:, h:] + through[:, : n - h], exits[h:] + through[:, n - h :])
    return np.vstack([first[:, n - h :] + first[:, : n - h] @ second, second])


def one_hot(classes):
    classes = np.asarray(classes).astype(int)
    return np.eye(classes.max() + 1)[classes]


def harmonic(W, F_l):
    l = len(F_l)
    return absorb(W[l:, l:], W[l:, :l] @ F_l)


def two_columns(y):
    return np.column_stack([y > 0, y < 0]).astype(float)


def exact(share):
    return Fraction(str(float(share)))


def cluster_sums(y, labels, clusters):
    return np.bincount(np.asarray(clusters, int), weights=np.append(y, labels))


def rule_c(y_svm, y_s3vm, y, clusters):
    a, b = cluster_sums(y, y_svm, clusters), cluster_sums(y, y_s3vm, clusters)
    trusted = (a * b > 0) & (np.abs(b) > np.abs(a))
    return np.where(trusted[clusters[len(y) :]], y_s3vm, y_svm)


def agreement(F, y_s3vm):
    """Algorithm 2's h, and -1 for a row that no label reaches."""
    return np.where(F.any(axis=1), y_s3vm * (F[:, 0] - F[:, 1]), -1.0)


def take(y_svm, y_s3vm, rows):
    labels = y_svm.copy()
    labels[rows] = y_s3vm[rows]
    return labels


def take_top(y_svm, y_s3vm, h, quota):
    return take(y_svm, y_s3vm, np.argsort(-h, kind="stable")[: min(quota, np.sum(h >= 0))])


def confident(t, epsilon, m):
    return np.abs(t) >= -(-exact(epsilon) * m // 1)


def vote(y_svm, y_s3vm, t, sure):
    """Rows on which the machines agree add nothing to the vote, so they need no mask."""
    return take(y_svm, y_s3vm, sure) if (y_s3vm - y_svm)[sure] @ t[sure] >= 0 else y_svm.copy()
