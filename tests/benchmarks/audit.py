"""What an audit gives on the development sets, and in the worst case: docs/audit.md.

`useful` compares the interval with that of ppi-python, if it is there: pip install ppi-python
"""

import argparse
import time
import warnings
from collections import defaultdict
from importlib.util import find_spec
from itertools import product

import numpy as np
from development import SETS, class_count, rows_of, split

from s3vm_ref import DoubtWarning, plan_audit, transduce

FEWEST_ROWS = 300


def figures(plan, truth):
    """Shares, for one draw. Gains are on the unchecked rows, so corrections do not count."""
    verdict, rest = plan.conclude(truth[plan.rows]), np.delete(np.arange(len(truth)), plan.rows)
    method, svm, final = (
        labels == truth for labels in (plan.labels, plan.baseline, verdict.labels)
    )
    accuracy, gain = final.mean(), (final.sum() - svm.sum()) / len(truth)
    found = {
        "worse, before": method[rest].sum() < svm[rest].sum(),
        "worse, after": final[rest].sum() < svm[rest].sum(),
        "gain, before": method[rest].mean() - svm[rest].mean(),
        "gain, after": final[rest].mean() - svm[rest].mean(),
        "accuracy: width": verdict.accuracy.high - verdict.accuracy.low,
        "accuracy: missed": not verdict.accuracy.low <= accuracy <= verdict.accuracy.high,
        "gain: missed": not verdict.gain.low <= gain <= verdict.gain.high,
    }
    for target in (0.9, 0.95):
        rows = verdict.certified(target)
        found[f"certified at {target}"] = len(rows) / len(truth)
        found[f"certified at {target}: false"] = final[rows].sum() < target * len(rows)
    return found, verdict


def peer(plan, truth, verdict):
    """Prediction-powered inference on the same draw, weighted by each row's chance to be in it."""
    from ppi_py import ppi_mean_ci

    right = ((plan.labels if verdict.trusted else plan.baseline) == truth).astype(float)
    group, rows = plan.disputed.astype(int), plan.rows
    weights = np.bincount(group)[group[rows]] / np.bincount(group[rows])[group[rows]]
    sure = plan.confidence
    low, high = ppi_mean_ci(right[rows], sure[rows], np.delete(sure, rows), 0.05, w=weights)
    low, high = max(0, low.item()), min(1, high.item())
    return {"ppi-python: width": high - low, "ppi-python: missed": not low <= right.mean() <= high}


def useful(args):
    found, seeds = defaultdict(list), np.random.default_rng(args.seed)
    sets = [name for name in SETS if len(rows_of(name)[1]) >= FEWEST_ROWS]
    has_peer = find_spec("ppi_py") is not None
    for name, number in product(sets, range(args.splits)):
        (X, y), (L, U) = rows_of(name), split(name, "few", number, args.seed)
        result = transduce(X[L], y[L], X[U], args.method)
        for seed in seeds.integers(2**32, size=args.draws):
            plan = plan_audit(result.labels, result.svm_labels, args.rows, result.confidence, seed)
            shares, verdict = figures(plan, y[U])
            shares |= peer(plan, y[U], verdict) if has_peer else {}
            for key, share in shares.items():
                found[key].append((class_count(name) == 2, 100 * share))
    print(f"{len(sets)} sets; in percent: all, two classes, more")
    for key, pairs in found.items():
        two, values = np.array(pairs).T
        means = values.mean(), values[two == 1].mean(), values[two == 0].mean()
        print(f"{key:28}", *(f"{mean:6.2f}" for mean in means))


def worst(args):
    """The greatest rate of each failure, over truths that make the choice as hard as can be."""
    N, highest = 5000, defaultdict(float)
    # With just under half of the wins, trust is wrong. With 70%, it is a toss-up.
    for D, ties, share_of_wins in product((500, 4000), (0, 0.5), (0.499, 0.7)):
        decided = int(D * (1 - ties))
        wins = int(decided * share_of_wins)
        losses = decided - wins
        agreed = (np.arange(N - D) % 9 != 0).astype(int)  # just short of 90% right, throughout
        truth = np.append(np.repeat([1, 0, 2], [wins, losses, D - wins - losses]), agreed)
        labels, baseline = np.ones(N, int), np.repeat([0, 1], [D, N - D])
        plans = (plan_audit(labels, baseline, args.rows, -np.arange(N), s) for s in range(1000))
        runs = [figures(plan, truth)[0] for plan in plans]
        for key in ("worse, after", "accuracy: missed", "gain: missed", "certified at 0.9: false"):
            highest[key] = max(highest[key], np.mean([run[key] for run in runs]))
    for key, rate in highest.items():
        print(f"{key:28} {rate:.1%}")


def speed(args):
    """CPU seconds for a million rows, of which two thirds are disputed."""
    rng = np.random.default_rng(args.seed)
    truth, baseline, noise = rng.integers(3, size=(3, 10**6))
    labels, confidence = np.where(rng.random(10**6) < 0.9, truth, noise), rng.random(10**6)
    for n in (100, 1000, 10_000):
        start, plan = time.process_time(), plan_audit(labels, baseline, n, confidence)
        plan.conclude(truth[plan.rows]).certified(0.9)
        print(f"{n:6} checked rows: {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (useful, worst, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--method", default="blend")
    parser.add_argument("--rows", type=int, default=100, help="to check")
    parser.add_argument("--splits", type=int, default=8)
    parser.add_argument("--draws", type=int, default=10, help="for each split")
    parser.add_argument("--seed", type=int, default=0, help="the audit was tuned on seed 1")
    args = parser.parse_args()
    warnings.simplefilter("ignore", DoubtWarning)
    measures[args.measure](args)
