"""Accuracy with more than two classes: the table of docs/library.md."""

import numpy as np
from joblib import Parallel, delayed
from sklearn import datasets

from s3vm_ref.experiments.data import draw_labeled
from s3vm_ref.pipeline import METHODS, Settings, compare
from s3vm_ref.scaling import scale_columns


def accuracies(X, y, n_labeled, split, methods):
    L = draw_labeled(y, n_labeled, np.random.default_rng(split))
    U = np.setdiff1d(np.arange(len(y)), L)
    results = compare(X[L], y[L], X[U], methods, Settings())
    return [100 * np.mean(result.labels == y[U]) for result in results.values()]


if __name__ == "__main__":
    # digits has ten two-class problems of 1,797 rows, so it gets fewer splits and no S4VM.
    for name, n_labeled, splits in (("iris", 9, 10), ("wine", 9, 10), ("digits", 30, 6)):
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        X = scale_columns(X, "minmax")
        methods = [method for method in METHODS if (method, name) != ("s4vm", "digits")]
        found = Parallel(-1)(
            delayed(accuracies)(X, y, n_labeled, s, methods) for s in range(splits)
        )
        print(name, dict(zip(methods, np.mean(found, axis=0).round(1).tolist())), flush=True)
