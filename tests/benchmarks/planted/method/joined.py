"""The five methods in one plain program, with a bug for each place where its parts are joined.

The proven cases were chosen to show these bugs, so catching them measures nothing about others.
"""

import math
from functools import cached_property, partial

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from s3vm_ref.structure import Dendrogram, kmeans, path_lengths
from s3vm_ref.svm.smo import smo

KERNEL_BUGS = [
    *("a factor 2 in the width", "half the squared width", "an unsquared width"),
    *("an unsquared distance", "the default width", "always Gaussian", "always linear"),
    *("the default C", "twice C", "half C", "C over l", "standardised columns"),
]
SVM_BUGS = [*KERNEL_BUGS, "no bias in the SVM", "balanced costs in the SVM", "a penalised bias"]
TSVM_BUGS = [
    *("only the SVM", "assigned labels", "one positive more", "one positive fewer"),
    *("positives rounded down", "positives rounded up", "a half rounded to even"),
    *("half are positive", "as many positives as the SVM", "the share of the negatives"),
    *("equal costs", "inverted costs", "the negatives' cost scaled", "costs by assigned counts"),
    *("half the unlabeled cost", "a tenth of the unlabeled cost", "the last round skipped"),
    *("unlabeled costs times l / u", "never switches", "one switch only", "no bias in TSVM"),
    *("a wider kernel in TSVM", "refitted on the signs"),
]
RULE_BUGS = {
    "s3vm-c": ["only TSVM", "labeled rows left out", "the quieter machine", "five clusters"],
    "s3vm-p": [
        *("only TSVM", "eta times m", "quota rounded up", "quota rounded", "twice eta"),
        *("disputed rows ranked alone", "c ignored", "the size of h", "the SVM's support"),
        *("graph width delta", "graph width delta / 2", "a factor 2 in the graph"),
        *("graph width delta / 8", "the kernel's width in the graph", "class mass"),
        *("one step of propagation", "delta with the diagonal"),
        *("a graph 12% wider", "a graph 12% narrower", "a graph 4% wider"),
        *("the median distance", "delta of the labeled rows"),
    ],
    "s3vm-us": [
        *("only TSVM", "a vote for each row", "epsilon times u", "epsilon times l", "> for >="),
        *("threshold rounded down", "twice epsilon", "half epsilon", "no threshold", "no vote"),
        *("tied vote to the SVM", "a vote by signs", "S votes", "the winner takes S", "t reversed"),
        *("t without its size", "complete linkage", "average linkage", "ward linkage"),
        *("Manhattan distance", "ties ignored", "edge counts", "a standardised tree"),
        *("heights for steps", "the kernel's distances"),
    ],
}
BUGS = {
    "svm": SVM_BUGS,
    "tsvm": [*KERNEL_BUGS, *TSVM_BUGS],
    **{method: [*SVM_BUGS, *TSVM_BUGS, *bugs] for method, bugs in RULE_BUGS.items()},
}


def whole(X_labeled, y, X_unlabeled, kernel, width, C, method, bug=None, shows=()):
    machines = Pair(np.vstack([X_labeled, X_unlabeled]), y, kernel, width, C, bug)
    stages = run(method, machines, bug)
    return {name: stages[name] for name in ("labels", *shows) if name in stages}


def run(method, machines, bug):
    if method == "svm":
        return {"labels": machines.y_svm}
    assigned, y_s3vm = machines.tsvm
    stages = {"y_svm": machines.y_svm, "assigned": assigned, "y_s3vm": y_s3vm}
    if method == "tsvm":
        return stages | {"labels": y_s3vm}
    taken, structure = RULES[method](machines, y_s3vm, bug)
    labels = np.where(taken | (bug == "only TSVM"), y_s3vm, machines.y_svm)
    return stages | structure | {"labels": labels}


def sign(f):
    return np.where(f >= 0, 1, -1)


def standardised(X):
    return (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)


class Pair:
    """The SVM and TSVM."""

    def __init__(self, X, y, kernel, width, C, bug):
        self.X = standardised(X) if bug == "standardised columns" else X
        self.y, self.l, self.u, self.width, self.bug = y, len(y), len(X) - len(y), width, bug
        self.kernel = {"always Gaussian": "gaussian", "always linear": "linear"}.get(bug, kernel)
        wrong = {"the default C": 10, "twice C": 2 * C, "half C": C / 2, "C over l": C / len(y)}
        self.C = float(wrong.get(bug, C))

    @cached_property
    def K(self):
        return self.matrix()

    def matrix(self, factor=1):
        if self.kernel == "linear":
            centred = self.X - self.X.mean(axis=0)
            return centred @ centred.T
        D, width = squareform(pdist(self.X)), self.width
        exponent = {
            "a factor 2 in the width": D**2 / (2 * width**2),
            "half the squared width": 2 * D**2 / width**2,
            "an unsquared width": D**2 / width,
            "an unsquared distance": D / width,
            "the default width": (D / pdist(self.X).mean()) ** 2,
        }
        return np.exp(-exponent.get(self.bug, (D / width) ** 2) / factor)

    @cached_property
    def f_svm(self):
        K, y, l, costs = self.K, self.y, self.l, np.full(self.l, self.C)
        if self.bug == "balanced costs in the SVM":
            costs *= l / (2 * np.where(y > 0, np.sum(y > 0), np.sum(y < 0)))
        solution = smo(K[:l, :l], y, costs, tolerance=1e-4)
        lost = {"no bias in the SVM": 1, "a penalised bias": 0.3}.get(self.bug, 0)
        return solution.score(K[l:, :l]) - lost * solution.bias

    @cached_property
    def y_svm(self):
        return sign(self.f_svm)

    def positives(self):
        exact = np.sum(self.y > 0) * self.u / self.l
        right = math.floor(exact + 0.5)
        wrong = {
            "one positive more": min(right + 1, self.u),
            "one positive fewer": max(right - 1, 0),
            "positives rounded down": math.floor(exact),
            "positives rounded up": math.ceil(exact),
            "a half rounded to even": round(exact),
            "half are positive": self.u // 2,
            "as many positives as the SVM": np.sum(self.y_svm > 0),
            "the share of the negatives": self.u - right,
        }
        return wrong.get(self.bug, right)

    def unlabeled_costs(self, assigned):
        odds = np.sum(self.y < 0) / np.sum(self.y > 0)
        counted = max(1, np.sum(assigned < 0)) / max(1, np.sum(assigned > 0))
        positive, negative = {
            "equal costs": (1, 1),
            "inverted costs": (1 / odds, 1),
            "the negatives' cost scaled": (1, 1 / odds),
            "costs by assigned counts": (counted, 1),
        }.get(self.bug, (odds, 1))
        share = {
            "half the unlabeled cost": 0.5,
            "a tenth of the unlabeled cost": 0.1,
            "the last round skipped": 0.65536,
            "unlabeled costs times l / u": self.l / self.u,
        }.get(self.bug, 1)
        return share * self.C * np.where(assigned > 0, positive, negative)

    @cached_property
    def tsvm(self):
        """The assigned labels and the signs of f, with little or no annealing."""
        bug, l, switches = self.bug, self.l, 0
        K = self.matrix(2) if bug == "a wider kernel in TSVM" else self.K
        assigned = np.where(np.argsort(np.argsort(-self.f_svm)) < self.positives(), 1, -1)

        def train(labels, s):
            costs = np.append(np.full(l, self.C), s * self.unlabeled_costs(labels))
            return smo(K, np.append(self.y, labels), costs, tolerance=1e-3)

        for s in (1,) if len(K) <= 50 else (0.03, 1):
            while True:
                solution = train(assigned, s)
                f = solution.scores[l:]
                low, high = np.where(assigned > 0, f, np.inf), np.where(assigned < 0, f, -np.inf)
                most = {"never switches": 0, "one switch only": 1}.get(bug, np.inf)
                if low.min() >= high.max() - 3e-3 or switches >= most:
                    break
                assigned[[low.argmin(), high.argmax()]] *= -1
                switches += 1
        if bug == "refitted on the signs":
            f = train(sign(f), 1).scores[l:]
        wrong = {
            "only the SVM": self.y_svm,
            "assigned labels": assigned,
            "no bias in TSVM": sign(f - solution.bias),
        }
        return assigned, wrong.get(bug, sign(f))


def by_clusters(machines, y_s3vm, bug):
    k = 5 if bug == "five clusters" else 50
    clusters = np.unique(machines.X, axis=0, return_inverse=True)[1].ravel()
    if clusters.max() >= k:
        clusters = kmeans(machines.X, k).clusters
    given = 0 * machines.y if bug == "labeled rows left out" else machines.y
    svm, s3vm = (np.bincount(clusters, np.append(given, one)) for one in (machines.y_svm, y_s3vm))
    louder = abs(s3vm) < abs(svm) if bug == "the quieter machine" else abs(s3vm) > abs(svm)
    return ((np.sign(svm) == np.sign(s3vm)) & louder)[clusters[machines.l :]], {
        "clusters": clusters
    }


def by_graph(machines, y_s3vm, bug):
    y, l, u, condensed = machines.y, machines.l, machines.u, pdist(machines.X)
    delta = condensed.mean()
    width = {
        "graph width delta": delta,
        "graph width delta / 2": delta / 2,
        "a factor 2 in the graph": delta / 4 * np.sqrt(2),
        "graph width delta / 8": delta / 8,
        "the kernel's width in the graph": machines.width / 4,
        "a graph 12% wider": 1.12 * delta / 4,
        "a graph 12% narrower": 0.88 * delta / 4,
        "a graph 4% wider": 1.04 * delta / 4,
        "the median distance": np.median(condensed) / 4 or 1,
        "delta of the labeled rows": pdist(machines.X[:l]).mean() / 4 or 1,
        "delta with the diagonal": squareform(condensed).mean() / 4,
    }.get(bug, delta / 4)
    W, given = squareform(np.exp(-((condensed / width) ** 2))), np.column_stack([y < 0, y > 0])
    P = W[l:] / np.maximum(W[l:].sum(axis=1, keepdims=True), 1e-300)
    F = P[:, :l] @ given
    if bug != "one step of propagation":
        F = np.linalg.lstsq(np.eye(u) - P[:, l:], F, rcond=None)[0]
    if bug == "class mass":
        F = F * (given.sum(axis=0) + 1) / np.maximum(F.sum(axis=0), 1e-300)
    lean = (F[:, 1] - F[:, 0]) / np.maximum(F.sum(axis=1), 1e-300)
    h = {"the size of h": abs(lean), "the SVM's support": machines.y_svm * lean}.get(
        bug, y_s3vm * lean
    )
    quota = {
        "eta times m": (l + u) // 10,
        "quota rounded up": math.ceil(u / 10),
        "quota rounded": (u + 5) // 10,
        "twice eta": u // 5,
    }.get(bug, u // 10)
    eligible = (h >= 0) | (bug == "c ignored")
    if bug == "disputed rows ranked alone":
        eligible &= machines.y_svm != y_s3vm
    top = sorted(np.flatnonzero(eligible), key=lambda row: -h[row])[:quota]
    return np.isin(np.arange(u), top), {"h": h}


def by_tree(machines, y_s3vm, bug):
    X, l, u = machines.X, machines.l, machines.u
    X = standardised(X) if bug == "a standardised tree" else X
    if bug == "the kernel's distances":  # which a Gaussian kernel flattens
        own = machines.K.diagonal()
        condensed = squareform(np.sqrt(abs(own[:, None] + own - 2 * machines.K)), checks=False)
    else:
        condensed = pdist(X, "cityblock" if bug == "Manhattan distance" else "euclid")
    linkage = bug.split()[0] if bug and bug.endswith("linkage") else "single"
    Z = hierarchy.linkage(condensed, linkage)
    heights = np.arange(1.0, l + u) if bug == "ties ignored" else Z[:, 2]
    tree = Dendrogram(Z[:, :2].astype(int), heights)
    lengths = path_lengths(tree, machines.y, *(["edges"] if bug == "edge counts" else []))
    p, n = lengths.p[l:], lengths.n[l:]
    if bug == "heights for steps":
        p, n = ((l + u) * heights[steps - 1] / heights[-1] for steps in (p, n))
    t = p - n if bug == "t reversed" else n - p

    tenfold = {  # ten times the threshold
        "epsilon times u": u,
        "epsilon times l": l,
        "> for >=": l + u + 0.5,
        "threshold rounded down": (l + u) // 10 * 10,
        "twice epsilon": 2 * (l + u),
        "half epsilon": (l + u) / 2,
        "no threshold": 0,
    }.get(bug, l + u)
    S = machines.y_svm != y_s3vm
    B = S & (10 * (t if bug == "t without its size" else abs(t)) >= tenfold)
    votes = y_s3vm * (np.sign(t) if bug == "a vote by signs" else t)
    vote = votes if bug == "a vote for each row" else votes[S if bug == "S votes" else B].sum()
    won = vote > 0 if bug == "tied vote to the SVM" else (vote >= 0) | (bug == "no vote")
    return (S if bug == "the winner takes S" and B.any() else B) & won, {"t": t}


RULES = {"s3vm-c": by_clusters, "s3vm-p": by_graph, "s3vm-us": by_tree}
PROGRAMS = [(method, partial(whole, method=method), bugs) for method, bugs in BUGS.items()]
