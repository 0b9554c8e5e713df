"""The rules on the paper's settings: python -m tests.benchmarks.rules assumption|proposals.

`assumption` makes the table of docs/guarantees.md, and `proposals` that of docs/own-rule.md.
"""

import argparse

import numpy as np
from joblib import Parallel, delayed

from s3vm_ref.experiments.data import PAPER, load
from s3vm_ref.experiments.results import Setting, gains
from s3vm_ref.experiments.runner import reproduce
from s3vm_ref.experiments.runs import cells_of
from s3vm_ref.experiments.significance import verdict, win_tie_loss
from s3vm_ref.pipeline import transduce_each
from s3vm_ref.pipeline.methods import RULES

PROPOSALS = ("tsvm", "lapsvm", "self-training", "label-spreading", "propagation", "blend")


def mean_gains(results, method):
    return np.array([gains(accuracies, method).mean() for accuracies in results.values()])


def against_the_svm(results, method):
    gain = mean_gains(results, method)
    return f"{win_tie_loss(results, method)} | {gain.mean():+.2f} | {gain.min():+.2f}"


def on_one_split(cell):
    """The accuracies, the size of B, and its rows whose class is the sign of their t."""
    X, y, truth, settings = cell.problem()
    result = transduce_each(X[: len(y)], y, X[len(y) :], ["s3vm-us"], settings)["s3vm-us"]
    choice = result.details.choices[1]
    own_vote = np.where(choice.B, np.sign(choice.t), result.svm_labels)
    labels = {"svm": result.svm_labels, "s3vm-us": result.labels, "own vote": own_vote}
    accuracy = {name: 100 * np.mean(found == truth) for name, found in labels.items()}
    return accuracy, choice.B.sum(), np.sum((np.sign(choice.t) == truth)[choice.B])


def assumption():
    for n_labeled in (10, 100):
        cells = [c for name in PAPER for c in cells_of(load(name), [n_labeled], "tables", 0)]
        accuracies, sizes, right = zip(*Parallel(-1)(map(delayed(on_one_split), cells)))
        sizes, right, results = np.array(sizes), np.array(right), {}
        for cell, accuracy in zip(cells, accuracies):
            setting = results.setdefault(Setting(cell.data.name, n_labeled, cell.kernel), {})
            for name, value in accuracy.items():
                setting.setdefault(name, []).append(value)

        voted, held = sizes > 0, (sizes > 0) & (right == sizes)
        print(f"{n_labeled} labels: B has rows in {voted.sum()} of {len(cells)} splits")
        print(f"  it holds for {right.sum() / sizes.sum():.0%} of {sizes.sum()} rows")
        print(f"  and for all of B in {held.sum()} splits, {held.sum() / voted.sum():.0%}")
        print(f"  median size of B: {np.median(sizes[voted])}; there {np.median(sizes[held])}")
        for name in ("s3vm-us", "own vote"):
            lost = np.array([accuracy[name] < accuracy["svm"] for accuracy in accuracies])
            print(f"  {name} | {against_the_svm(results, name)}", end=" | ")
            print(f"loses in {lost.sum()} splits, {np.sum(lost & held)} where it holds")


def proposals(out):
    datasets, rules = [load(name) for name in PAPER], list(RULES)
    results = reproduce(datasets, out, methods=PROPOSALS, rules=rules, proposals=PROPOSALS)
    for proposal in PROPOSALS:
        won = {s: r for s, r in results.items() if verdict(r, proposal) > 0}
        print(f"| `{proposal}` | none | {against_the_svm(results, proposal)} | |")
        for rule in rules:
            method = rule if proposal == "tsvm" else f"{rule} over {proposal}"
            kept = mean_gains(won, method).sum() / mean_gains(won, proposal).sum()
            print(f"| | `{rule}` | {against_the_svm(results, method)} | {kept:.0%} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["assumption", "proposals"])
    parser.add_argument("--out", default="results", help="the folder of `proposals`")
    args = parser.parse_args()
    if args.table == "assumption":
        assumption()
    else:
        proposals(args.out)
