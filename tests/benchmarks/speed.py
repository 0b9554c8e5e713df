"""TSVM against SVMlight and against the same loop on scikit-learn's SVC: see docs/timings.md."""

import argparse
import subprocess
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
from scipy.stats import gmean
from sklearn.datasets import dump_svmlight_file
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from s3vm_ref.experiments.data import BENCHMARK, load
from s3vm_ref.experiments.protocols import choose
from s3vm_ref.experiments.runs import cells_of
from s3vm_ref.kernels import distances, gaussian_kernel, linear_kernel
from s3vm_ref.svm import solve_smo, train_tsvm
from s3vm_ref.svm.dual import with_best_bias

LIMIT = 90  # seconds for SVMlight


def solve_svc(K, y, C, *, start=None, tolerance=1e-3):
    C = np.broadcast_to(C, len(y))
    model = SVC(kernel="precomputed", tol=tolerance).fit(K, y, sample_weight=C.copy())
    alpha = np.zeros(len(y))
    alpha[model.support_] = abs(model.dual_coef_[0])
    return with_best_bias(y, C, alpha, K @ (y * alpha))


def time_loop(X, y, kernel, C, width, solver):
    start = time.perf_counter()
    K = linear_kernel(X) if kernel == "linear" else gaussian_kernel(distances(X), width)
    assigned = train_tsvm(K, y, C, solver=solver).assigned
    return time.perf_counter() - start, assigned


def time_svmlight(X, y, kernel, C, width, program):
    with tempfile.TemporaryDirectory() as folder:
        targets = np.append(y, np.zeros(X.shape[0] - len(y)))
        dump_svmlight_file(X, targets, f"{folder}/rows", zero_based=False)
        gaussian = ["-t", "2", "-g", str(width**-2)] if kernel == "gaussian" else []
        command = [program.resolve(), "-c", str(C), *gaussian, "-l", "labels", "rows", "model"]
        start = time.perf_counter()
        try:
            subprocess.run(command, cwd=folder, capture_output=True, timeout=LIMIT, check=True)
        except subprocess.TimeoutExpired:
            return LIMIT, None
        seconds, lines = time.perf_counter() - start, Path(folder, "labels").read_text()
    return seconds, [int(line.split()[0].split(":")[1]) for line in lines.splitlines()]


def first_split(name, n_labeled, kernel):
    cells = cells_of(load(name), [n_labeled], "tables", 0)
    cell = next(cell for cell in cells if cell.kernel == kernel)
    L, U = cell.data.split(n_labeled, 0)
    X, y = cell.data.X[np.append(L, U)], cell.data.y[L]
    return X, y, kernel, *choose(cell.grid, kernel, X, y, cell.delta, 0)


def main(svm_learn):
    print("set, kernel, our seconds, then for each peer: seconds, ratio, share of equal labels")
    peers = {"SVC loop": lambda problem: time_loop(*problem, solve_svc)}
    if svm_learn:
        peers["SVMlight"] = lambda problem: time_svmlight(*problem, svm_learn)
    ratios = {peer: [] for peer in peers}
    for name, kernel in product(BENCHMARK, ("linear", "gaussian")):
        problem = first_split(name, 10, kernel)
        ours, assigned = time_loop(*problem, solve_smo)
        row = [name, kernel, f"{ours:.2f}"]
        for peer, run in peers.items():
            seconds, labels = run(problem)
            ratios[peer].append(seconds / ours)
            same = "stopped" if labels is None else f"{np.mean(assigned == labels):.1%}"
            row += [f"{seconds:.1f}", f"{seconds / ours:.1f}", same]
        print("|", " | ".join(row), "|", flush=True)
    for peer, found in ratios.items():
        print(f"{peer}: {gmean(found):.1f} times ours in geometric mean, {min(found):.1f} at least")
    for name in ("german", "heart-statlog"):
        X, y, *_ = first_split(name, 100, "linear")
        ours, theirs = (time_loop(X, y, "linear", 100, 1, s)[0] for s in (solve_smo, solve_svc))
        print(f"{name}, 100 labels, linear, C = 100: {ours:.2f} s; SVC loop {theirs:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--svm-learn", type=Path, help="the path of SVMlight 6.02's svm_learn")
    with threadpool_limits(1):
        main(parser.parse_args().svm_learn)
