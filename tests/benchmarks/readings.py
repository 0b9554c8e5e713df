"""Each candidate reading of the paper against its tables: the figures of docs/readings.md."""

from collections import defaultdict
from types import SimpleNamespace

import numpy as np
from joblib import Parallel, delayed

from s3vm_ref import transduce
from s3vm_ref.experiments.data import BENCHMARK, UCI, load
from s3vm_ref.experiments.protocols import PROTOCOLS, choose
from s3vm_ref.experiments.results import Setting, published
from s3vm_ref.experiments.runs import cells_of
from s3vm_ref.kernels import distances, gaussian_kernel
from s3vm_ref.pipeline import Settings, transduce_each
from s3vm_ref.pipeline.kernel import KERNELS
from s3vm_ref.scaling import SCALINGS, scale_columns
from s3vm_ref.selection import s3vm_c, s3vm_p, s3vm_us
from s3vm_ref.structure import kmeans, propagate, single_linkage
from s3vm_ref.svm import train_svm, train_tsvm


def remeasured(tree, steps):
    return SimpleNamespace(m=tree.m, children=tree.children, steps=np.asarray(steps))


def path_measures(tree):
    depth = np.zeros(2 * tree.m - 1)
    for node in reversed(range(tree.m, len(depth))):
        depth[tree.children[node - tree.m]] = depth[node] + 1
    return {
        "merge step": tree,
        "number of leaves": remeasured(tree, tree.to_scipy()[:, 3]),
        "height, rescaled to m": remeasured(tree, tree.heights / tree.heights[-1] * tree.m),
        "edges up to the node": remeasured(tree, -depth[tree.m :]),  # the leaf's depth cancels in t
    }


def propagations(D, delta, y):
    for divisor in (1, 2, 4, 10):
        yield f"Gaussian, delta / {divisor}", propagate(gaussian_kernel(D, delta / divisor), y)
    yield "class mass, delta / 4", propagate(gaussian_kernel(D, delta / 4), y, class_mass=True)
    for k in (5, 50):
        near = np.partition(D, k)[:, k : k + 1] >= D
        yield f"{k} nearest neighbours", propagate(near | near.T, y)


def one_split(cells):
    """Accuracies by setting, column of the paper, and reading. The cells differ in kernel only."""
    data, delta, n_labeled = cells[0].data, cells[0].delta, cells[0].n_labeled
    L, U = data.split(n_labeled, cells[0].split)
    X, y, truth = data.X[np.append(L, U)], data.y[L], data.y[U]
    D, clusters = distances(X), kmeans(X, 50, restarts=1).clusters
    tree, spreads, accuracies = single_linkage(D), dict(propagations(D, delta, y)), {}
    shuffle = np.random.default_rng(cells[0].split).permutation(len(U))
    for cell in cells:
        C, width = choose(cell.grid, cell.kernel, X, y, delta, 0)
        K = KERNELS[cell.kernel](width).between(X, X)
        machine, svm = train_tsvm(K, y, C), train_svm(K, y, C).labels
        tsvm = machine.labels
        written = choose(
            PROTOCOLS["text"]["benchmark", n_labeled, cell.kernel], cell.kernel, X, y, delta, 0
        )
        found = {("svm", "protocol tables"): svm}
        for name, (cost, size) in {
            "protocol text": written,
            "factor 2": (C, width * 2**0.5),
        }.items():
            found["svm", name] = train_svm(KERNELS[cell.kernel](size).between(X, X), y, cost).labels
        found["tsvm", "sign of f"], found["tsvm", "assigned labels"] = tsvm, machine.assigned
        found["tsvm", "true class ratio"] = train_tsvm(K, y, C, ratio=np.mean(truth > 0)).labels
        found["s3vm-c", "labeled rows count"] = s3vm_c(svm, tsvm, y, clusters).labels
        found["s3vm-c", "they do not"] = s3vm_c(svm, tsvm, [], clusters[n_labeled:]).labels
        for name, measured in path_measures(tree).items():
            found["s3vm-us", name] = s3vm_us(svm, tsvm, y, measured).labels
        found["s3vm-us", "edges, leaf to leaf"] = s3vm_us(
            svm, tsvm, y, tree, measure="edges"
        ).labels
        for name, spread in spreads.items():
            found["s3vm-p", name] = s3vm_p(svm, tsvm, spread).labels
        agreed = shuffle[s3vm_p(svm, tsvm, spreads["Gaussian, delta / 1"]).h[shuffle] >= 0]
        taken = np.isin(range(len(U)), agreed[: len(U) // 10])
        found["s3vm-p", "random order where h >= 0"] = np.where(taken, tsvm, svm)
        for column in ("s3vm-c", "s3vm-p", "s3vm-us"):
            found[column, "the SVM itself"] = svm
        setting = Setting(data.name, n_labeled, cell.kernel)
        accuracies |= {
            (*key, setting): 100 * np.mean(labels == truth) for key, labels in found.items()
        }
    return accuracies


def uci_split(name, split):
    data, accuracies = load(name), {}
    L, U = data.split(10, split)
    scaled = {how: scale_columns(data.X, how) for how in SCALINGS} | {
        "shipped": data.as_in_paper().X
    }
    for how, X in scaled.items():
        labels = transduce_each(X[L], data.y[L], X[U], ["svm"], Settings(C=1))["svm"].labels
        key = ("svm", f"UCI, 10 labels, Gaussian: {how}", Setting(name, 10, "gaussian"))
        accuracies[key] = 100 * np.mean(labels == data.y[U])
    return accuracies


def labels_moved_by_shuffling(share_steps):
    data, most = load("house-votes").as_in_paper(), 0
    for split in range(30):
        L, U = data.split(10, split)
        y, rng = data.y[L], np.random.default_rng(split)
        result, answers = transduce(data.X[L], y, data.X[U], C=1), []
        for order in (np.arange(len(U)), rng.permutation(len(U))):
            tree = single_linkage(distances(data.X[np.append(L, U[order])]))
            tree = tree if share_steps else remeasured(tree, range(1, tree.m))
            choice = s3vm_us(result.svm_labels[order], result.s3vm_labels[order], y, tree)
            answers.append(choice.labels[np.argsort(order)])
        most = max(most, np.sum(answers[0] != answers[1]))
    return most


if __name__ == "__main__":
    splits, accuracies, differences = defaultdict(list), defaultdict(list), defaultdict(list)
    for name in BENCHMARK:
        for cell in cells_of(load(name), (10, 100), "tables", 0):
            splits[name, cell.n_labeled, cell.split].append(cell)
    tasks = [delayed(one_split)(cells) for cells in splits.values()]
    tasks += [delayed(uci_split)(name, split) for name in UCI for split in range(30)]
    for found in Parallel(-1)(tasks):
        for key, accuracy in found.items():
            accuracies[key].append(accuracy)
    paper = published()
    for (column, reading, setting), values in accuracies.items():
        differences[column, reading].append(
            (abs(np.mean(values) - paper[setting, column]), setting)
        )
    print("column, reading, mean and worst difference from the paper, and where the worst is")
    for (column, reading), found in sorted(differences.items()):
        mean, (worst, where) = np.mean([size for size, _ in found]), max(found)
        print(f"| {column} | {reading} | {mean:.2f} | {worst:.2f} | {tuple(where)} |")
    for share_steps in (True, False):
        print(
            f"tied merges share a step: {share_steps}; a shuffle moves up to",
            labels_moved_by_shuffling(share_steps),
        )
