"""How far `exact_s3vm` gets, and what the optimum says of TSVM. See docs/optimum.md."""

import argparse
import time

import numpy as np
from sklearn.datasets import make_moons

from s3vm_ref.experiments.data import UCI, draw_labeled, load
from s3vm_ref.kernels import distances, gaussian_kernel, mean_distance
from s3vm_ref.svm import train_tsvm
from s3vm_ref.testing import exact_s3vm
from s3vm_ref.textbook.tsvm import balance


def measure(name, X, truth, l, relative_width, C, seconds):
    D, y = distances(X), truth[:l]
    K = gaussian_kernel(D, relative_width * mean_distance(D))
    tsvm, began = train_tsvm(K, y, C, tolerance=1e-6), time.perf_counter()
    best = exact_s3vm(K, y, C, *balance(y, len(X) - l, C), time_limit=seconds)
    taken, excess = time.perf_counter() - began, tsvm.solution.dual / best.primal
    right = [
        100 * np.mean(np.sign(f[l:]) == truth[l:]) for f in (tsvm.solution.scores, best.scores)
    ]
    print(
        f"{name:14}{len(X) - l:5} rows {taken:6.1f} s  bound {best.lower_bound / best.primal:4.0%}"
        f"  TSVM {tsvm.solution.dual:7.2f}, best {best.primal:7.2f}"
        f"  accuracy {right[0]:.0f}, {right[1]:.0f}",
        flush=True,
    )
    return best.proved, taken, excess, *right


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="*", type=int, default=[40, 70, 100, 150])
    parser.add_argument("--seconds", type=float, default=60)
    # The search's constants were chosen on the samples of seed 0.
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for m in (500, 2000):
        X, moon = make_moons(m, noise=0.06, random_state=args.seed)
        first = [np.argmax(moon == 0), np.argmax(moon == 1)]
        order = np.append(first, np.delete(np.arange(m), first))
        measure("two moons", X[order], 2 * moon[order] - 1, 2, 0.35, 100.0, args.seconds)
    for u in args.rows:
        found = []
        for name in UCI:
            data, rng = load(name).as_in_paper(), np.random.default_rng([args.seed, u])
            L = draw_labeled(data.y, 10, rng)
            rows = np.append(L, rng.choice(np.delete(np.arange(len(data.y)), L), u, replace=False))
            found.append(measure(name, data.X[rows], data.y[rows], 10, 1, 10.0, args.seconds))
        proved, taken, excess, tsvm, best = np.transpose(found)
        print(
            f"{u} rows: {proved.sum():.0f} proved, median {np.median(taken):.1f} s, longest "
            f"{taken[proved > 0].max(initial=0):.1f} s. TSVM is above the best in "
            f"{np.sum(excess > 1.001)}, median {np.median(excess):.2f} times, at most "
            f"{excess.max():.2f}. Accuracy {tsvm.mean():.1f}, then {best.mean():.1f}.\n"
        )


if __name__ == "__main__":
    main()
