"""Blend on large tables: the tables under "Large tables" in docs/blend.md.

The peers need: pip install graphlearning annoy
"""

import argparse
import time
import tracemalloc
import warnings
from collections import defaultdict

import numpy as np
from development import LARGE, all_rows_of
from sklearn.datasets import make_classification

from s3vm_ref import induce, transduce
from s3vm_ref.pipeline import METHODS
from s3vm_ref.pipeline.transduction import size_of

LABELS_A_CLASS = 5


def timed(work, *arguments, **options):
    """The result, and the processor's seconds."""
    start = time.process_time()
    return work(*arguments, **options), time.process_time() - start


def splits(y, count):
    """The labeled rows, and the others."""
    for seed in range(count):
        rng = np.random.default_rng(seed)
        by_class = (np.flatnonzero(y == k) for k in range(y.max() + 1))
        L = np.concatenate([rng.choice(rows, LABELS_A_CLASS, replace=False) for rows in by_class])
        yield L, np.setdiff1d(np.arange(len(y)), L)


def accuracy(args):
    """Mean accuracy and seconds. Each method's seconds include its graph."""
    import graphlearning

    for name in args.sets:
        (X, y), found = all_rows_of(name), defaultdict(list)
        for L, U in splits(y, args.splits):
            # Anew for each split, so that a slow minute of the machine costs all methods alike.
            W, graph_seconds = timed(graphlearning.weightmatrix.knn, X, 10)
            whole, whole_seconds = timed(transduce, X[L], y[L], X[U], "blend")
            sampled, sample_seconds = timed(induce, X[L], y[L], X[U], "blend", sample=2000)
            runs = {
                "svm": (whole.svm_labels, np.nan),
                "blend": (whole.labels, whole_seconds),
                "blend, sample of 2,000": (sampled.labels, sample_seconds),
            }
            for peer in ("laplace", "poisson"):
                labels, seconds = timed(getattr(graphlearning.ssl, peer)(W).fit_predict, L, y[L])
                runs[f"graphlearning, {peer}"] = labels[U], graph_seconds + seconds
            for method, (labels, seconds) in runs.items():
                found[method].append((100 * np.mean(labels == y[U]), seconds))
        for method, figures in found.items():
            print("| {} | {} | {:.1f} | {:.1f} s |".format(name, method, *np.mean(figures, axis=0)))


def model(args):
    """Accuracy on a seventh of the rows, which blend did not see, beside that on the others."""
    for name in args.sets:
        (X, y), found = all_rows_of(name), []
        for L, U in splits(y, args.splits):
            new, seen = U[::7], np.delete(U, np.s_[::7])
            result = induce(X[L], y[L], X[seen], "blend")
            trained, seconds = timed(getattr, result, "model")
            on_seen = result.transduction.svm_labels == y[seen], result.labels == y[seen]
            on_new = trained.predict(X[new]).labels == y[new]
            found.append([*(100 * right.mean() for right in (*on_seen, on_new)), seconds])
        row = "| {} | SVM {:.1f} | blend {:.1f} | its model {:.1f} | trained in {:.1f} s |"
        print(row.format(name, *np.mean(found, axis=0)))


def growth(args):
    """Seconds and the peak of allocated memory, beside what the method declares."""
    l, c = args.labels, args.classes
    for m in args.rows:
        X, y = make_classification(m, args.columns, n_informative=8, n_classes=c, random_state=0)
        tracemalloc.start()
        result, seconds = timed(transduce, X[:l], y[:l], X[l:], "blend")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        declared = METHODS["blend"].memory(size_of(X, l, c))
        ours, svms = (np.mean(labels == y[l:]) for labels in (result.labels, result.svm_labels))
        print(
            f"| {m:,} | {seconds:.1f} s | {peak / 1e6:,.0f} MB "
            f"| forecast {declared / 1e6:,.0f} MB "
            f"| right: {ours:.1%}, SVM {svms:.1%} |",
            flush=True,
        )


if __name__ == "__main__":
    tables = {table.__name__: table for table in (accuracy, model, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--sets", nargs="+", default=LARGE)
    parser.add_argument("--splits", type=int, default=8)
    parser.add_argument("--rows", type=int, nargs="+", default=[2000, 2001, 20_000, 200_000])
    parser.add_argument("--columns", type=int, default=20)
    parser.add_argument("--labels", type=int, default=100)
    parser.add_argument("--classes", type=int, default=2)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    tables[args.table](args)
