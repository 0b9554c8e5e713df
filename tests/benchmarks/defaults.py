"""Accuracy of each kernel, C and scaling on the bundled sets: the table of docs/defaults.md."""

import argparse
from itertools import product

import numpy as np
from joblib import Parallel, delayed

from s3vm_ref.experiments.data import BUNDLED, load
from s3vm_ref.pipeline import Settings, transduce_each
from s3vm_ref.scaling import scale_columns

METHODS = ("svm", "s3vm-us")
CANDIDATES = [
    *product(["gaussian"], [1, 3, 10, 100], ["minmax", "standard"]),
    ("gaussian", 3, "none"),
    *product(["linear"], [0.1, 1], ["minmax", "standard"]),
    ("linear", 10, "minmax"),
]
SEED = 1  # not the splits that the results are reported on


def accuracies(name, n_labeled, split, kernel, C, scaling):
    data = load(name)
    X = scale_columns(data.X, scaling)
    L, U = data.split(n_labeled, split, SEED)
    results = transduce_each(X[L], data.y[L], X[U], METHODS, Settings(kernel, C))
    scores = [100 * np.mean(result.labels == data.y[U]) for result in results.values()]
    return [*scores, 100 * (len(set(results["svm"].labels)) == 1)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, default=6)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    print("kernel, C, scaling, then at 10 and at 100 labels: SVM, S3VM-us, % of one-class SVMs")
    for candidate in CANDIDATES:
        cells = product(BUNDLED, (10, 100), range(args.splits))
        found = Parallel(args.jobs)(delayed(accuracies)(*cell, *candidate) for cell in cells)
        means = np.reshape(found, (len(BUNDLED), 2, args.splits, -1)).mean(axis=(0, 2))
        print(
            "|",
            " | ".join([*map(str, candidate), *(f"{x:.1f}" for x in means.flat)]),
            "|",
            flush=True,
        )
