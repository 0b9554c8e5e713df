"""What suggestions gain, and how often the estimate's interval holds: docs/labeling.md."""

import argparse
from collections import defaultdict
from itertools import product

import numpy as np
from development import SETS, class_count, rows_of, split

from s3vm_ref import estimate_accuracy, suggest
from s3vm_ref.pipeline import Settings, transduce_each


def run(method, X, y, L, U):
    return transduce_each(X[L], y[L], X[U], [method], Settings())[method]


def suggestions(method, X, y, L, U, rng):
    """The gain from doubling the labels as suggested, and not at random, on the rows left over."""

    def accuracy(new):
        rest = np.delete(U, new)
        return np.mean(run(method, X, y, np.append(L, U[new]), rest).labels == y[rest])

    suggested = suggest(X[U], run(method, X, y, L, U), len(L))
    return {"gain": accuracy(suggested) - accuracy(rng.choice(len(U), len(L), replace=False))}


def coverage(method, X, y, L, U, rng):
    U = rng.permutation(U)[:300]  # An estimate takes ten runs.
    result, estimate = run(method, X, y, L, U), estimate_accuracy(X[L], y[L], X[U], method)
    truth, svm_truth = np.mean(result.labels == y[U]), np.mean(result.svm_labels == y[U])
    return {
        "covered": estimate.method.low <= truth <= estimate.method.high,
        "SVM's covered": estimate.svm.low <= svm_truth <= estimate.svm.high,
        "width": estimate.method.high - estimate.method.low,
        "estimate less truth": estimate.method.value - truth,
    }


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (suggestions, coverage)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--method", default="blend")
    parser.add_argument("--labels", nargs="+", default=["few", "more"])
    parser.add_argument("--splits", type=int, default=15)
    parser.add_argument("--seed", type=int, default=0, help="all was developed on seed 1")
    args = parser.parse_args()
    found, rng = defaultdict(list), np.random.default_rng(args.seed)
    for labels, name, number in product(args.labels, SETS, range(args.splits)):
        rows = split(name, labels, number, args.seed)
        for key, value in measures[args.measure](args.method, *rows_of(name), *rows, rng).items():
            for classes in ("any", "two" if class_count(name) == 2 else "more than two"):
                found[f"{key}, {labels} labels, {classes} classes"].append(100 * value)
    for key, values in sorted(found.items()):
        print(f"{key}: {np.mean(values):.2f} ± {np.std(values) / len(values) ** 0.5:.2f}")
