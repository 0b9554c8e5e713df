"""Whole programs, from rows to labels. Each bug overrides one step of `Pipeline`."""

from functools import cached_property, partial

import numpy as np
from scipy.spatial.distance import cdist

from .. import blocks
from ..switching import switched


def run(cls, method, X_labeled, y, X_unlabeled, kernel, width, C):
    pipeline = cls(X_labeled, y, X_unlabeled, kernel, width, C)
    return getattr(pipeline, method.replace("-", "_"))()


class Pipeline:
    search = blocks.Tsvm
    k, eta, epsilon, seed = 50, 0.1, 0.1, 7

    def __init__(self, X_labeled, y, X_unlabeled, kernel, width, C):
        self.y = np.asarray(y).astype(int)
        self.l, self.u = len(X_labeled), len(X_unlabeled)
        self.m = self.l + self.u
        self.X = self.stack(np.asarray(X_labeled, float), np.asarray(X_unlabeled, float))
        self.kernel, self.width, self.C = kernel, width, float(C)

    def stack(self, X_labeled, X_unlabeled):
        return np.vstack([X_labeled, X_unlabeled])

    @cached_property
    def D(self):
        return cdist(self.X, self.X)

    def delta(self):
        return blocks.mean_distance(self.D) or 1.0

    def gram(self):
        if self.kernel == "linear":
            centred = self.X - self.X.mean(axis=0)  # The bias absorbs the shift.
            return centred @ centred.T
        return blocks.gaussian(self.D, self.width)

    @cached_property
    def K(self):
        return self.gram()

    def svm_scores(self):
        l = self.l
        beta, bias = blocks.fit(self.K[:l, :l], self.y, np.full(l, self.C))
        return self.K[l:, :l] @ beta + bias

    def svm(self):
        return blocks.sign(self.svm_scores())

    def positives(self):
        return (2 * self.u * np.sum(self.y > 0) + self.l) // (2 * self.l)

    def costs(self):
        """The final costs of labeled, assigned positive and assigned negative rows."""
        return self.C, self.C * np.sum(self.y < 0) / np.sum(self.y > 0), self.C

    @cached_property
    def solution(self):
        return self.search(self.K, self.y, *self.costs(), self.positives()).run()

    def tsvm(self):
        _, beta, bias = self.solution
        return blocks.sign(self.K[self.l :] @ beta + bias)

    def machines(self):
        return self.svm(), self.tsvm()

    def clusters(self):
        distinct = np.unique(self.X, axis=0)
        return blocks.lloyd(
            self.X, np.random.default_rng(self.seed).permutation(distinct)[: self.k]
        )

    def s3vm_c(self):
        return blocks.rule_c(*self.machines(), self.y, self.clusters())

    def graph(self):
        return blocks.gaussian(self.D, self.delta() / 4)

    def propagate(self):
        return blocks.harmonic(self.graph(), blocks.two_columns(self.y))

    def quota(self):
        return int(blocks.exact(self.eta) * self.u)

    def s3vm_p(self):
        y_svm, y_s3vm = self.machines()
        h = blocks.agreement(self.propagate(), y_s3vm)
        return blocks.take_top(y_svm, y_s3vm, h, self.quota())

    def tree(self):
        return blocks.single_linkage(self.D)

    def paths(self):
        return blocks.paths(self.tree(), self.y)

    def leaning(self):
        p, n = self.paths()
        return (n - p)[self.l :]

    def confident(self, t):
        return blocks.confident(t, self.epsilon, self.m)

    def s3vm_us(self):
        t = self.leaning()
        return blocks.vote(*self.machines(), t, self.confident(t))


class BlocksCentredSeparately(Pipeline):
    def stack(self, X_labeled, X_unlabeled):
        return np.vstack([X - X.mean(axis=0) for X in (X_labeled, X_unlabeled)])


class FirstLabelIsPositive(Pipeline):
    """Recodes the labels as libsvm does, and never decodes them."""

    def svm_scores(self):
        self.y = self.y * self.y[0]
        return super().svm_scores()


class LastBlockUnscored(Pipeline):
    def svm_scores(self):
        l, block = self.l, 128
        beta, bias = blocks.fit(self.K[:l, :l], self.y, np.full(l, self.C))
        f = np.full(self.u, bias)
        for index in range(max(1, self.u // block)):
            rows = slice(index * block, (index + 1) * block)
            f[rows] += self.K[l:][rows, :l] @ beta
        return f


class SinglePrecisionDistances(Pipeline):
    @cached_property
    def D(self):
        X = self.X.astype(np.float32)
        D = np.sqrt(blocks.expanded_squares(X, X)).astype(float)
        np.fill_diagonal(D, 0)
        return D

    def svm_scores(self):
        l = self.l
        beta = blocks.smo(self.K[:l, :l], self.y, np.full(l, self.C), max_steps=20_000)
        bias = blocks.bias_interval(self.K[:l, :l], self.y, np.full(l, self.C), beta).mean()
        return self.K[l:, :l] @ beta + bias


class BiasKeptFromSvm(Pipeline):
    def tsvm(self):
        l = self.l
        _, bias = blocks.fit(self.K[:l, :l], self.y, np.full(l, self.C))
        return blocks.sign(self.K[l:] @ self.solution[1] + bias)


class SwitchesOnlyMisclassifiedPairs(Pipeline):
    class search(blocks.Tsvm):
        def pairs(self, assigned, f):
            i, j = super().pairs(assigned, f)
            misclassified = (f[i] < 0) & (f[j] > 0)
            return i[misclassified], j[misclassified]


class DuplicateRowsMerged(Pipeline):
    """Solves for the distinct unlabeled rows without weighting them."""

    def tsvm(self):
        distinct, back = np.unique(self.X[self.l :], axis=0, return_inverse=True)
        smaller = Pipeline(self.X[: self.l], self.y, distinct, self.kernel, self.width, self.C)
        return smaller.tsvm()[back.ravel()]


class ClustersCappedAtSquareRoot(Pipeline):
    def clusters(self):
        self.k = min(self.k, int(np.sqrt(self.m)))
        return super().clusters()


class BiasesNotCompared(Pipeline):
    def s3vm_c(self):
        (y_svm, y_s3vm), clusters = self.machines(), self.clusters()
        a, b = (blocks.cluster_sums(self.y, labels, clusters) for labels in (y_svm, y_s3vm))
        return np.where((np.abs(b) > np.abs(a))[clusters[self.l :]], y_s3vm, y_svm)


class ClustersInUnlabeledFirstOrder(Pipeline):
    def clusters(self):
        return np.roll(super().clusters(), -self.l)


class MachinesSwapped(Pipeline):
    def machines(self):
        return self.tsvm(), self.svm()


class DeltaFromLabeledRows(Pipeline):
    def delta(self):
        return blocks.mean_distance(self.D[: self.l, : self.l]) or 1.0


class DeltaCountsDiagonal(Pipeline):
    def delta(self):
        return self.D.mean() or 1.0


class ClassColumnsSwapped(Pipeline):
    def propagate(self):
        return blocks.harmonic(self.graph(), blocks.one_hot(self.y > 0))


class LeaningSlicedFromStart(Pipeline):
    def leaning(self):
        p, n = self.paths()
        return (n - p)[: self.u]


class TreeOnRowsOfDistanceMatrix(Pipeline):
    """What SciPy's linkage does when it is handed a square matrix."""

    def tree(self):
        return blocks.single_linkage(cdist(self.D, self.D))


class TreeOnKernelDistances(Pipeline):
    """The Gaussian kernel saturates, so long edges tie."""

    def tree(self):
        diagonal = self.K.diagonal()
        return blocks.single_linkage(np.sqrt((diagonal[:, None] + diagonal - 2 * self.K).clip(0)))


class BaselineAtDefaultCost(Pipeline):
    """C reaches TSVM but not the SVM that it is compared with."""

    def svm(self):
        l = self.l
        return Pipeline(self.X[:l], self.y, self.X[l:], self.kernel, self.width, 1.0).svm()


class ProposalAtDefaultWidth(Pipeline):
    """The width reaches the SVM but not TSVM."""

    def tsvm(self):
        l = self.l
        return Pipeline(self.X[:l], self.y, self.X[l:], self.kernel, self.delta(), self.C).tsvm()


BUGS = {
    "svm": [
        BlocksCentredSeparately,
        FirstLabelIsPositive,
        LastBlockUnscored,
        SinglePrecisionDistances,
    ],
    "tsvm": [BiasKeptFromSvm, SwitchesOnlyMisclassifiedPairs, DuplicateRowsMerged],
    "s3vm-c": [
        ClustersCappedAtSquareRoot,
        BiasesNotCompared,
        ClustersInUnlabeledFirstOrder,
        MachinesSwapped,
    ],
    "s3vm-p": [DeltaFromLabeledRows, DeltaCountsDiagonal, ClassColumnsSwapped],
    "s3vm-us": [
        LeaningSlicedFromStart,
        TreeOnRowsOfDistanceMatrix,
        TreeOnKernelDistances,
        BaselineAtDefaultCost,
        ProposalAtDefaultWidth,
    ],
}


def as_function(cls, method):
    function = partial(run, cls, method)
    function.__name__ = cls.__name__
    return function


PROGRAMS = [
    (method, *switched(as_function(Pipeline, method), [as_function(cls, method) for cls in bugs]))
    for method, bugs in BUGS.items()
]
