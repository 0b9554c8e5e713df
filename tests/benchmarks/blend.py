"""Blend against the default SVM, beside other methods: the tables of docs/blend.md."""

import argparse
import time
import tracemalloc
import warnings
from collections import defaultdict
from functools import cache, partial
from itertools import product

import numpy as np
from development import SETS, SETTINGS, class_count, rows_of, split
from scipy.stats import ttest_1samp
from sklearn.datasets import make_classification, make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier

from s3vm_ref import transduce
from s3vm_ref.base.progress import Meter
from s3vm_ref.blend.guard import by_evidence
from s3vm_ref.kernels import distances
from s3vm_ref.pipeline import METHODS, Settings, transduce_each
from s3vm_ref.pipeline.geometry import Geometry
from s3vm_ref.pipeline.methods.blend import kernels_and_minimax

try:
    import graphlearning
except ImportError:
    graphlearning = None

# The variants among which the other sets choose: a family of kernels to drop, a caution, a vote.
DROPPED, CAUTIONS, VOTES = (None, "whitened", "cluster", "graph"), (0, 0.5, 1), (0, 0.05, 0.1, 0.2)


class Without:
    """Blend's kernels, but for those with this word in their names."""

    def __init__(self, word, kernels):
        self.kept = [(name, K) for name, K in kernels.among_labeled() if word not in name]
        self.least_weight, self.to_labeled = kernels.least_weight, kernels.to_labeled

    def among_labeled(self):
        return self.kept


def blend_and_variants(X, y):
    l = len(y)
    f = transduce_each(X[:l], y, X[l:], ["svm"], Settings())["svm"].scores
    kernels, hops = kernels_and_minimax(Geometry(X, Settings(), Meter(None)), y)
    svm, shipped = f.argmax(axis=1), by_evidence(f, y, kernels, hops)
    yield "svm", svm
    yield "blend", shipped.scores.argmax(axis=1)
    yield "blend without its guard", shipped.F.argmax(axis=1)
    for dropped in DROPPED:
        found = by_evidence(f, y, Without(dropped, kernels), hops) if dropped else shipped
        proposal = found.F.argmax(axis=1)
        svm_lead = np.minimum(f.max(axis=1) - f[np.arange(len(f)), proposal], 2)
        for caution, vote in product(CAUTIONS, VOTES):
            change = (found.lead > caution * found.spread + vote * svm_lead) & ~found.barred
            yield (dropped, caution, vote), np.where(change, proposal, svm)


def peers(X, y):
    l, marked = len(y), np.append(y, np.full(len(X) - len(y), -1))
    yield "logistic regression", LogisticRegression(C=10).fit(X[:l], y).predict(X[l:])
    yield "LabelSpreading, kNN", LabelSpreading("knn").fit(X, marked).transduction_[l:]
    self_training = SelfTrainingClassifier(LogisticRegression(C=10)).fit(X, marked)
    yield "SelfTrainingClassifier, logistic", self_training.predict(X[l:])
    if graphlearning:
        D = distances(X)
        nearest = np.argsort(D, axis=1)[:, :11]
        knn = nearest, np.take_along_axis(D, nearest, axis=1) + 1e-9  # It divides by the tenth.
        W = graphlearning.weightmatrix.knn(None, 10, knn_data=knn)
        # Poisson learning's default solver diverges on a graph that is not connected.
        for name, options in {"laplace": {}, "poisson": {"solver": "gradient_descent"}}.items():
            model = getattr(graphlearning.ssl, name)(W, **options)
            yield f"graphlearning, {name}", model.fit_predict(np.arange(l), y)[l:]


def problems(args, settings=SETTINGS):
    """Each setting's splits: all rows with the labeled first, their labels, and the truth."""
    for (name, labels), number in product(settings, range(args.splits)):
        (X, y), (L, U) = rows_of(name), split(name, labels, number, args.seed)
        yield (name, labels), X[np.append(L, U)], y[L], y[U]


@cache
def p_value(gains):
    return ttest_1samp(gains, 0).pvalue


def summary(gains):
    """From each setting's gains: four means, the wins and losses, and the worst setting."""
    means = {setting: np.mean(found) for setting, found in gains.items()}
    groups = [
        np.mean([g for (name, n), g in means.items() if (class_count(name) > 2, n) == group])
        for group in product((True, False), ("few", "more"))
    ]
    sure = [means[s] for s, found in gains.items() if p_value(tuple(found)) < 0.05]
    return groups, sum(g > 0 for g in sure), sum(g < 0 for g in sure), min(means.values())


def show(name, gains):
    groups, wins, losses, worst = summary(gains)
    cells = " | ".join(f"{gain:+.2f}" for gain in groups)
    print(f"| {name} | {cells} | {wins} / {losses} | {worst:+.2f} |")


def leave_sets_out(variants):
    """Each set gets the variant that gains most on the others, of those that are safest there."""
    for name in SETS:

        def merit(variant, name=name):
            others = {s: g for s, g in variants[variant].items() if s[0] != name}
            groups, _, losses, worst = summary(others)
            return -max(losses, 2), min(worst, -1), np.mean(groups)

        best = variants[max(variants, key=merit)]
        yield from (((name, labels), best[name, labels]) for labels in ("few", "more"))


def gains(args):
    found = defaultdict(lambda: defaultdict(list))
    for setting, X, y, truth in problems(args):
        labels = dict([*blend_and_variants(X, y), *peers(X, y)])
        svm = np.mean(labels.pop("svm") == truth)
        for name, predicted in labels.items():
            found[name][setting].append(100 * (np.mean(predicted == truth) - svm))
    variants = {name: found.pop(name) for name in list(found) if isinstance(name, tuple)}
    found["the best variant on the other 33 sets"] = dict(leave_sets_out(variants))
    found |= {f"blend without {name}": variants[name, 0.5, 0.1] for name in DROPPED[1:]}
    for name, by_setting in found.items():
        show(name, by_setting)
    for setting, gain in found["blend"].items():
        print(*setting, f"{np.mean(gain):+.2f}, p = {p_value(tuple(gain)):.3f}")


def methods(args):
    """The gain and the confidence's AUC of this project's methods."""
    settings = [s for s in SETTINGS if len(rows_of(s[0])[1]) <= args.most_rows]
    found, aucs = defaultdict(lambda: defaultdict(list)), defaultdict(lambda: defaultdict(list))
    for setting, X, y, truth in problems(args, settings):
        shares = dict(enumerate(np.bincount(truth) / len(truth))) if args.shares else None
        results = transduce_each(
            X[: len(y)], y, X[len(y) :], args.methods, Settings(class_shares=shares)
        )
        for name, result in results.items():
            right = result.labels == truth
            found[name][setting].append(100 * (right.mean() - np.mean(result.svm_labels == truth)))
            if not right.all():
                aucs[name][setting].append(roc_auc_score(right, result.confidence))
    for name, by_setting in found.items():
        show(f"{name}, AUC {np.mean([*map(np.mean, aucs[name].values())]):.3f}", by_setting)


def cost(args):
    """CPU seconds, the least of three runs, and peak memory in m x m matrices."""
    m = args.most_rows
    tables = {"20 columns": make_classification, "moons": partial(make_moons, noise=0.15)}
    for (table, make), l, method in product(tables.items(), (10, 100), ("blend", "consensus")):
        (X, y), seconds = make(m, random_state=args.seed), []
        for _ in range(3):
            start = time.process_time()
            transduce(X[:l], y[:l], X[l:], method)
            seconds.append(time.process_time() - start)
        tracemalloc.start()
        transduce(X[:l], y[:l], X[l:], method)
        matrices = tracemalloc.get_traced_memory()[1] / (8 * m**2)
        tracemalloc.stop()
        print(f"{table}, {l} labels, {method}: {min(seconds):.2f} s, {matrices:.1f} matrices")


if __name__ == "__main__":
    tables = {table.__name__: table for table in (gains, methods, cost)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--splits", type=int, default=15)
    parser.add_argument("--seed", type=int, default=0, help="blend was developed on seed 1")
    parser.add_argument("--methods", nargs="+", default=[m for m in METHODS if m != "s4vm"])
    parser.add_argument("--most-rows", type=int, default=2000)
    parser.add_argument("--shares", action="store_true", help="tell methods the class shares")
    args = parser.parse_args()
    warnings.simplefilter("ignore")  # The peers warn of convergence, and SciPy of equal gains.
    tables[args.table](args)
