"""How often TSVM finds the better of two optima, on a split that has two. See docs/timings.md.

One run says little, since rounding can decide it. So each run shuffles the unlabeled rows, and
moves the tolerance by up to a quarter.
"""

import numpy as np

from s3vm_ref.experiments.data import load
from s3vm_ref.kernels import linear_kernel
from s3vm_ref.svm import train_tsvm

RUNS = 40
BETWEEN_OPTIMA = 0.9  # The objective ends near 0.62, or near 1.15.


def main():
    data = load("g241d")
    L, U = data.split(100, 4)
    K = linear_kernel(data.X)
    C = len(K) / K.trace()  # the paper's
    for tolerance in (1e-3, 1e-4):
        better = 0
        for seed, factor in enumerate(np.geomspace(0.8, 1.25, RUNS)):
            rows = np.append(L, np.random.default_rng(seed).permutation(U))
            fit = train_tsvm(K[np.ix_(rows, rows)], data.y[L], C, tolerance=factor * tolerance)
            better += fit.solution.dual < BETWEEN_OPTIMA
        print(f"tolerance {tolerance:g}: the better optimum in {better} of {RUNS} runs", flush=True)


if __name__ == "__main__":
    main()
