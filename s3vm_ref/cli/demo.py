"""s3vm-ref demo"""

from argparse import ArgumentParser, Namespace

import numpy as np

from ..base.validation import check_count
from ..experiments.data import BUNDLED, load
from ..pipeline import METHODS, Settings, transduce_each
from ..scaling import scale_columns
from .terminal import DEFAULT, progress_bar

PURPOSE = "hide all but 10 labels of a real data set, and run every method"
LABELS = 10
# S4VM makes a hundred searches for each split, which would take minutes and not seconds.
SHOWN = [method for method in METHODS if method != "s4vm"]


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "dataset",
        nargs="?",
        default="vehicle",
        choices=BUNDLED,
        metavar="DATASET",
        help="one of %(choices)s" + DEFAULT,
    )
    add("--splits", type=int, default=10, metavar="N", help="random splits to average" + DEFAULT)
    add("--seed", type=int, default=0, metavar="N", help="of the splits" + DEFAULT)


def run(args: Namespace) -> int:
    check_count("--splits", args.splits)
    check_count("--seed", args.seed, least=0)
    data = load(args.dataset)
    X = scale_columns(data.X, "minmax")
    # For each method and split: its accuracy, and how many labels it changed, fixed and broke.
    tallies: dict[str, list[list[float]]] = {method: [] for method in SHOWN}
    with progress_bar("demo") as progress:
        for split in range(args.splits):
            L, U = data.split(LABELS, split, args.seed)
            for method, result in transduce_each(X[L], data.y[L], X[U], SHOWN, Settings()).items():
                right, changed = result.labels == data.y[U], result.labels != result.svm_labels
                counts = [changed.sum(), (changed & right).sum(), (changed & ~right).sum()]
                tallies[method].append([100 * right.mean(), *counts])
            progress((split + 1) / args.splits)

    print(
        f"{data.name}: {X.shape[0]} rows of {X.shape[1]} features, all but {LABELS} labels hidden."
    )
    print(
        f"Means over {args.splits} random splits; 'worst' is the least gain over the SVM in any.\n"
    )
    print(f"{'method':12}{'accuracy':>9}{'changed':>9}{'fixed':>8}{'broke':>8}{'worst':>8}")
    for method, tally in tallies.items():
        accuracy, changed, fixed, broke = np.mean(tally, axis=0)
        worst = min(own[0] - svm[0] for own, svm in zip(tally, tallies["svm"]))  # in accuracy
        print(f"{method:12}{accuracy:8.1f}%{changed:9.1f}{fixed:8.1f}{broke:8.1f}{worst:+8.1f}")
    print("\nchanged, fixed and broke count the SVM's labels.")
    print("Next, label a table of your own: s3vm-ref label FILE -o OUT")
    print("Or start the course: s3vm-ref course my-course")
    return 0
