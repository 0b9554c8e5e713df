"""TSVM with a linear kernel against SVMlin: time, accuracy and objective. See docs/timings.md.

SVMlin (Sindhwani and Keerthi 2006) is called in the shared library of `vodp/py-svmlin`. It
minimises  lambda_w |w|^2 / 2 + sum_L slack^2 / (2 l) + lambda_u sum_U slack^2 / (2 u).
"""

import argparse
import ctypes
import os
import time
from collections import defaultdict
from contextlib import contextmanager
from ctypes import POINTER, byref, c_double, c_int
from pathlib import Path

import numpy as np
from numpy.ctypeslib import as_array, as_ctypes
from scipy import sparse
from threadpoolctl import threadpool_limits

from s3vm_ref.base.arrays import sign
from s3vm_ref.experiments.data import BENCHMARK, load
from s3vm_ref.kernels import linear_kernel, squared_norms
from s3vm_ref.svm import solve_smo, train_tsvm
from s3vm_ref.svm.tsvm import top_positive

TIGHT = 1e-6  # a tolerance at which the solver's error no longer steers TSVM's search
TSVM_ALGORITHM = 2
ALL_PAIRS = 10_000  # its default number of switches for each solve
STOPPING = (1e-6, 10_000, 50)  # its default tolerance, and caps on its inner and outer steps


class Rows(ctypes.Structure):
    _fields_ = (
        *((name, c_int) for name in ("m", "l", "u", "columns", "entries")),
        ("values", POINTER(c_double)),
        ("row_starts", POINTER(c_int)),
        ("column_of_value", POINTER(c_int)),
        ("labels", POINTER(c_double)),
        ("costs", POINTER(c_double)),
    )


class Options(ctypes.Structure):
    _fields_ = (
        ("algorithm", c_int),
        ("lambda_w", c_double),
        ("lambda_u", c_double),
        ("pairs", c_int),
        *((name, c_double) for name in ("ratio", "C_positive", "C_negative", "tolerance")),
        ("inner_steps", c_int),
        ("outer_steps", c_int),
    )


class Vector(ctypes.Structure):
    _fields_ = (("length", c_int), ("values", POINTER(c_double)))


@contextmanager
def silenced():
    """SVMlin prints even when it is told not to."""
    screen = os.dup(1)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        ctypes.CDLL(None).fflush(None)
        os.dup2(screen, 1)
        os.close(screen)


def train_svmlin(path, X, y, lambda_w, lambda_u):
    """The processor seconds of the library's call alone, and the scores of the unlabeled rows."""
    library, m, l = ctypes.CDLL(str(path.resolve())), X.shape[0], len(y)
    X = sparse.hstack([sparse.csr_matrix(X), np.ones((m, 1))], format="csr")  # for the bias
    labels = np.append(y, np.zeros(m - l))
    arrays = (X.data, X.indptr.astype(np.intc), X.indices.astype(np.intc), labels, np.ones(m))
    rows = Rows(m, l, m - l, X.shape[1], X.nnz, *map(as_ctypes, arrays))
    options = Options(
        TSVM_ALGORITHM, lambda_w, lambda_u, ALL_PAIRS, np.mean(y > 0), 1, 1, *STOPPING
    )
    weights, outputs = Vector(), Vector()
    with silenced():
        start = time.process_time()
        library.ssl_train(byref(rows), byref(options), byref(weights), byref(outputs), 0)
        seconds = time.process_time() - start
    return seconds, as_array(outputs.values, (m,))[l:].copy()


def objective(K, y, C, assigned):
    """The least value of our TSVM's objective, given the labels of the unlabeled rows."""
    r = np.mean(y > 0)
    costs = np.append(np.full(len(y), C), np.where(assigned > 0, C * (1 - r) / r, C))
    return solve_smo(K, np.append(y, assigned), costs, tolerance=1e-4).dual


def measure(path, X, y, truth):
    """Each column of the table, for one split."""
    l, u = len(y), len(truth)
    C = X.shape[0] / squared_norms(X).sum()  # the paper's
    start = time.process_time()
    K = linear_kernel(X)
    ours = train_tsvm(K, y, C)
    our_seconds = time.process_time() - start
    # With these two, a slack of 1 costs C on every row, as it does for us.
    equal_seconds, equal = train_svmlin(path, X, y, 1 / (2 * C * l), u / l)
    default_seconds, default = train_svmlin(path, X, y, 1, 1)
    their_labels = top_positive(equal, np.sum(ours.assigned > 0))
    return {
        "ms: ours": 1000 * our_seconds,
        "ms: SVMlin, equal costs": 1000 * equal_seconds,
        "ms: SVMlin, its defaults": 1000 * default_seconds,
        "accuracy: ours": 100 * np.mean(ours.labels == truth),
        "accuracy: equal costs": 100 * np.mean(sign(equal) == truth),
        "accuracy: its defaults": 100 * np.mean(sign(default) == truth),
        "objective: ours": ours.solution.dual,
        "objective: ours, tight": train_tsvm(K, y, C, tolerance=TIGHT).solution.dual,
        "objective: equal costs": objective(K, y, C, their_labels),
    }


def main(path, names, splits):
    for name in names:
        data = load(name)
        for n_labeled in (10, 100):
            columns = defaultdict(list)
            for split in range(splits):
                L, U = data.split(n_labeled, split)
                found = measure(path, data.X[np.append(L, U)], data.y[L], data.y[U])
                for column, value in found.items():
                    columns[column].append(value)
            if name == names[0] and n_labeled == 10:
                print("| set | labels |", " | ".join(columns), "|")
            means = (f"{np.mean(values):.4g}" for values in columns.values())
            print(f"| {name} | {n_labeled} |", " | ".join(means), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the path of the built libtsvm.so")
    parser.add_argument("--sets", nargs="+", choices=BENCHMARK, default=list(BENCHMARK))
    parser.add_argument("--splits", type=int, choices=range(1, 13), default=12)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        main(arguments.library, arguments.sets, arguments.splits)
