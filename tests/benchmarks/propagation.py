"""Propagation against the default SVM, on its default graph and others: docs/propagation.md."""

import argparse
import warnings
from collections import defaultdict
from itertools import product

import development
import numpy as np

from s3vm_ref import Columns, transduce
from s3vm_ref.kernels import distances, mean_distance

# Sets whose columns are all or mostly categories. They are encoded as `label` does it.
CATEGORICAL = ("house-votes", "german", "keel-contraceptive", "keel-led7digit")
GROUPS = {
    "few": [(name, "few") for name in development.SETS],
    "more": [(name, "more") for name in development.SETS],
    "categorical": list(product(CATEGORICAL, ("few", "more"))),
    "rare": development.RARE_SETTINGS,
    "business": development.BUSINESS_SETTINGS,
}


def as_categories(X):
    """A column with at most ten values becomes one of texts."""
    table = {j: [f"v{x}" for x in c] if len(set(c)) <= 10 else c for j, c in enumerate(X.T)}
    return Columns.learn(table).encode(table)


def labelings(X_labeled, y, X_unlabeled):
    problem = X_labeled, y, X_unlabeled, "propagation"
    default = transduce(*problem)
    width = mean_distance(distances(np.r_[X_labeled, X_unlabeled])) / 4
    return {
        "the SVM": default.svm_labels,
        "the default": default.labels,
        "width δ / 4": transduce(*problem, width=width).labels,
        "width δ / 4, class mass": transduce(*problem, width=width, class_mass=True).labels,
    }


def empties_a_class(labels, y):
    expected = np.bincount(y) / len(y) * len(labels)
    return np.any((np.bincount(labels, minlength=len(expected)) < expected / 10) & (expected >= 5))


def gains(args):
    found, emptied = defaultdict(lambda: defaultdict(list)), defaultdict(list)
    for group, settings in GROUPS.items():
        for (name, labels), number in product(settings, range(args.splits)):
            X, y = development.rows_of(name)
            X = as_categories(X) if group == "categorical" else X
            L, U = development.split(name, labels, number, args.seed)
            results = labelings(X[L], y[L], X[U])
            svm = np.mean(results["the SVM"] == y[U])
            for graph, predicted in results.items():
                found[graph][group].append(100 * (np.mean(predicted == y[U]) - svm))
                if group in ("few", "more"):
                    emptied[graph].append(empties_a_class(predicted, y[L]))
    print("| Graph |", " | ".join(GROUPS), "| emptied |")
    for graph, groups in found.items():
        cells = " | ".join(f"{np.mean(gain):+.1f}" for gain in groups.values())
        print(f"| {graph} | {cells} | {np.mean(emptied[graph]):.1%} |")


def growth(args):
    """Accuracy on the same 250 rows, as further unlabeled rows join them."""
    found = defaultdict(lambda: defaultdict(list))
    sets = {"sat": 10, "keel-satimage": 18, "keel-texture": 33}
    for (name, l), number in product(sets.items(), range(args.splits)):
        X, y = development.all_rows_of(name)
        order = np.random.default_rng([args.seed, number]).permutation(len(y))
        firsts = order[np.unique(y[order], return_index=True)[1]]
        order = np.r_[firsts, order[~np.isin(order, firsts)]]
        for u in (250, 1000, 4000):
            L, U = order[:l], order[l : l + u]
            for graph, predicted in labelings(X[L], y[L], X[U]).items():
                found[graph][u].append(100 * np.mean((predicted == y[U])[:250]))
    for graph, sizes in found.items():
        print(f"| {graph} |", " | ".join(f"{np.mean(runs):.1f}" for runs in sizes.values()), "|")


if __name__ == "__main__":
    tables = {"gains": gains, "growth": growth}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--splits", type=int, default=6)
    parser.add_argument("--seed", type=int, default=0, help="the default was chosen on seed 1")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    tables[args.table](args)
