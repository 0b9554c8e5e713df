"""How time and memory grow with the number of rows: see docs/timings.md."""

import argparse
import resource
import sys
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from threadpoolctl import threadpool_limits

from s3vm_ref import transduce
from s3vm_ref.kernels import distances, gaussian_kernel, mean_distance
from s3vm_ref.selection import s3vm_us
from s3vm_ref.structure import single_linkage
from s3vm_ref.svm import solve_qp, solve_smo


def two_clouds(m):
    y = np.resize([1, -1], m)
    return np.random.default_rng(0).normal(size=(m, 20)) + 0.3 * y[:, None], y


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )


def whole_pipeline(m, method):
    """Seconds, and the rise of the process's peak memory in m x m matrices."""
    X, y = two_clouds(m)
    with threadpool_limits(1):
        transduce(X[:10], y[:10], X[10:100], method)
        before, start = peak_bytes(), time.perf_counter()
        transduce(X[:10], y[:10], X[10:], method)
        return time.perf_counter() - start, (peak_bytes() - before) / (8 * m**2)


def selection(m):
    X, y = two_clouds(m)
    D = distances(X)
    condensed = squareform(D, checks=False)
    runs = (
        lambda: s3vm_us(y[10:], -y[10:], y[:10], single_linkage(D)),
        lambda: linkage(condensed, "single"),
    )
    return [min(timeit.repeat(run, number=1, repeat=7)) for run in runs]


def solvers(l):
    X, y = two_clouds(l)
    D = distances(X)
    K = gaussian_kernel(D, mean_distance(D))
    runs = (lambda: solve_qp(K, y, 10), lambda: solve_smo(K, y, 10))
    return [min(timeit.repeat(run, number=1, repeat=7)) for run in runs]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[2_000, 20_000])
    parser.add_argument("--methods", nargs="+", default=["s3vm-us"])
    args = parser.parse_args()
    for method, m in product(args.methods, args.rows):
        # A peak never falls, so each size needs a new process.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            seconds, matrices = process.submit(whole_pipeline, m, method).result()
        print(f"{method}, {m} rows: {seconds:.2f} s, {matrices:.2f} matrices", flush=True)
    with threadpool_limits(1):
        for m in (1_500, 3_000, 6_000):
            ours, scipy = selection(m)
            print(f"selection, {m} rows: {1e3 * ours:.1f} ms, {ours / scipy:.2f} times SciPy's")
        for l in (25, 50, 100, 150, 200, 400, 1_000):
            cvxopt, smo = solvers(l)
            print(f"SVM, {l} labels: cvxopt {1e3 * cvxopt:.1f} ms, SMO {1e3 * smo:.1f} ms")
