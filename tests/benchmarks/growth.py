"""How time and memory grow with the number of rows: see docs/timings.md."""

import argparse
import resource
import sys
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from threadpoolctl import threadpool_limits

from s3vm_ref import transduce
from s3vm_ref.kernels import distances
from s3vm_ref.selection import s3vm_us
from s3vm_ref.structure import single_linkage


def two_clouds(m):
    y = np.resize([1, -1], m)
    return np.random.default_rng(0).normal(size=(m, 20)) + 0.3 * y[:, None], y


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )


def whole_pipeline(m):
    """Seconds, and the rise of the process's peak memory in m x m matrices."""
    X, y = two_clouds(m)
    with threadpool_limits(1):
        transduce(X[:10], y[:10], X[10:100])
        before, start = peak_bytes(), time.perf_counter()
        transduce(X[:10], y[:10], X[10:])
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[2_000, 20_000])
    for m in parser.parse_args().rows:
        # A peak never falls, so each size needs a new process.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            seconds, matrices = process.submit(whole_pipeline, m).result()
        print(f"transduce, {m} rows: {seconds:.2f} s, {matrices:.2f} matrices")
    with threadpool_limits(1):
        for m in (1_500, 3_000, 6_000):
            ours, scipy = selection(m)
            print(f"selection, {m} rows: {1e3 * ours:.1f} ms, {ours / scipy:.2f} times SciPy's")
