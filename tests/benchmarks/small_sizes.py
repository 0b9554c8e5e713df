"""Every case of the paths and the three rules up to a size: python -m tests.benchmarks.small_sizes.

On each, the fast form must pass the judge, which holds it to the invariants, and agree with the
textbook. The labeled positives come first: the structures run through every order of the rows.
"""

import argparse
from itertools import combinations, product

import numpy as np

from s3vm_ref import selection, structure
from s3vm_ref.testing import COMPONENTS
from s3vm_ref.testing.components.s3vm_p.judge import support
from s3vm_ref.testing.engine.precision import Precision
from s3vm_ref.textbook import linkage, paths, rules

PRECISION = Precision(1e-9)


def partitions(count):
    """Every way to divide so many items into groups, as each item's group."""
    if count == 0:
        yield ()
        return
    for groups in partitions(count - 1):
        for group in range(len(set(groups)) + 1):
            yield (*groups, group)


def dendrograms(m):
    """Every dendrogram on m rows, ties included, as the height at which each two rows join."""

    def grown(groups, D, height):
        count = groups.max() + 1
        if count == 1:
            yield D
        for merged in partitions(count):
            if max(merged) + 1 < count:
                after = np.array(merged)[groups]
                join = (after[:, None] == after) & (groups[:, None] != groups)
                yield from grown(after, np.where(join, height, D), height + 1)

    return grown(np.arange(m), np.zeros((m, m)), 1.0)


def graphs(m, l):
    """Every graph of weights 0 and 1, but for edges between labeled rows, which play no part."""
    pairs = [(i, j) for i, j in combinations(range(m), 2) if j >= l]
    for weights in product([0.0, 1.0], repeat=len(pairs)):
        W = np.zeros((m, m))
        W[tuple(np.transpose(pairs))] = weights
        yield W + W.T


def given_labels(m):
    for l in range(2, m):
        for positives in range(1, l):
            yield np.where(np.arange(l) < positives, 1, -1)


def predictions(u):
    return product([np.array(signs) for signs in product([1, -1], repeat=u)], repeat=2)


def require(name, case, fast, plain):
    COMPONENTS[name].judge(**case, labels=fast, precision=PRECISION)
    assert np.array_equal(fast, plain), (name, case, fast, plain)


def all_paths(m):
    for D in dendrograms(m):
        tree, merges = structure.single_linkage(D), linkage.single_linkage(D)
        Z = tree.to_scipy()
        for y in given_labels(m):
            fast = structure.path_lengths(tree, y)
            COMPONENTS["paths"].judge(Z, y, fast.p, fast.n, PRECISION)
            assert np.array_equal([fast.p, fast.n], paths.path_lengths(merges, y)), (D, y)
            yield


def all_s3vm_c(m):
    for groups, y in product(partitions(m), given_labels(m)):
        for y_svm, y_s3vm in predictions(m - len(y)):
            case = {"y_svm": y_svm, "y_s3vm": y_s3vm, "y": y, "clusters": np.array(groups)}
            require("s3vm-c", case, selection.s3vm_c(*case.values()).labels, rules.s3vm_c(**case))
            yield


def all_s3vm_p(m):
    """At every quota, from no row to all."""
    for y in given_labels(m):
        u = m - len(y)
        for W in graphs(m, len(y)):
            spread = structure.propagate(W, y)
            lean = support(np.ones(u), y, W, PRECISION)[0]
            # Rounding orders equal values of h, and then the two forms need only both be right.
            sizes = np.sort(np.append(0, abs(lean[np.isfinite(lean)])))
            tied = np.any(np.diff(sizes) < 1e-9)
            for (y_svm, y_s3vm), quota in product(predictions(u), range(u + 1)):
                eta = min(1.0, (quota + 0.5) / u)
                case = {"y_svm": y_svm, "y_s3vm": y_s3vm, "y": y, "W": W, "eta": eta}
                fast, plain = (
                    selection.s3vm_p(y_svm, y_s3vm, spread, eta).labels,
                    rules.s3vm_p(**case),
                )
                if tied and not np.array_equal(fast, plain):
                    require("s3vm-p", case, plain, plain)
                    plain = fast
                require("s3vm-p", case, fast, plain)
                yield


def all_s3vm_us(m):
    """At every threshold that |t| can meet, from 0 to m - 2, and one that it cannot."""
    for D in dendrograms(m):
        tree = structure.single_linkage(D)
        for y, threshold in product(given_labels(m), range(m)):
            epsilon = np.floor(100 * threshold / m) / 100  # on the threshold, if decimals can be
            for y_svm, y_s3vm in predictions(m - len(y)):
                case = {"y_svm": y_svm, "y_s3vm": y_s3vm, "y": y, "D": D, "epsilon": epsilon}
                fast = selection.s3vm_us(y_svm, y_s3vm, y, tree, epsilon).labels
                require("s3vm-us", case, fast, rules.s3vm_us(**case))
                yield


# Each with the most rows that the tests run, and that this benchmark does.
BOUNDS = {
    "paths": (all_paths, 5, 6),
    "s3vm-c": (all_s3vm_c, 5, 6),
    "s3vm-p": (all_s3vm_p, 4, 5),
    "s3vm-us": (all_s3vm_us, 4, 5),
}


def count_cases(name, most_rows):
    return sum(1 for m in range(3, most_rows + 1) for _ in BOUNDS[name][0](m))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(BOUNDS))
    for one in parser.parse_args().names:
        print(
            f"{one}: all {count_cases(one, BOUNDS[one][2]):,} cases of up to {BOUNDS[one][2]} rows",
            flush=True,
        )
