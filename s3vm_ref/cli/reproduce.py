"""s3vm-ref reproduce"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from ..base.extras import require
from ..base.writing import check_outputs
from ..experiments.data import PAPER, UNAVAILABLE, Dataset, load
from ..experiments.peers import PEERS
from ..experiments.protocols import PROTOCOLS
from ..pipeline.methods import METHODS, RULES
from .terminal import DEFAULT, say

PURPOSE = "run the paper's experiments, and write its tables and figures"


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="a run resumes from this folder")
    add(
        "--datasets", nargs="+", metavar="NAME", help="default: the paper's and those in --data-dir"
    )
    add("--labels", nargs="+", type=int, default=[10, 100], metavar="N", help="default: 10 100")
    ours = ", ".join([*METHODS, *PEERS])
    own = "or your own as MODULE:FUNCTION"
    add("--methods", nargs="+", metavar="M", help=f"{ours}, {own} (default: the paper's five)")
    add("--rules", nargs="+", default=[], metavar="R", help=f"{', '.join(RULES)}, {own}")
    add(
        "--proposals",
        nargs="+",
        default=[],
        metavar="M",
        help="methods for each rule to guard (default: tsvm)",
    )
    add("--baseline", default="svm", metavar="M", help="the method to test against" + DEFAULT)
    add("--names", nargs="+", default=[], metavar="M=NAME", help="for tables and legends")
    add_experiment_flags(parser)
    add("--jobs", type=int, default=-1, metavar="N", help="processes (default: one for each core)")


def add_experiment_flags(parser: ArgumentParser) -> None:
    """Those that `compare` has too."""
    add = parser.add_argument
    add("--protocol", choices=PROTOCOLS, default="tables", help=DEFAULT)
    add("--data-dir", type=Path, metavar="DIR", help="more sets, as NAME.csv or NAME.mat")
    add("--seed", type=int, default=0, metavar="N", help="of the random splits" + DEFAULT)


def run(args: Namespace) -> int:
    require("paper", "reproduce")
    # Imported only now, so that --help works without the extra.
    from joblib import parallel_config

    from ..experiments.runner import PAPER_METHODS, reproduce

    for pair in args.names:
        if "=" not in pair:
            raise ValueError(f"each of --names must be like 'tsvm=My name', not {pair!r}")
    datasets, files = chosen_datasets(args, [*PAPER, *UNAVAILABLE])
    if args.out.is_dir():
        written = ("results.csv", "p-values.csv", "tables.md", "tables.tex", "cells.jsonl")
        check_outputs({name: args.out / name for name in written}, inputs=files)

    interval = 0.5 if sys.stderr.isatty() else 30
    with (
        tqdm(unit="cell", smoothing=0, mininterval=interval, maxinterval=interval, delay=1) as bar,
        parallel_config("loky", inner_max_num_threads=1),
    ):

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        reproduce(
            datasets,
            args.out,
            labels=args.labels,
            methods=args.methods or PAPER_METHODS,
            rules=args.rules,
            proposals=args.proposals,
            baseline=args.baseline,
            names=dict(pair.split("=", 1) for pair in args.names),
            protocol=args.protocol,
            seed=args.seed,
            jobs=args.jobs,
            progress=progress,
        )
    say(f"Computed {bar.n} new cells. Wrote the tables and the figures to {args.out}.")
    return 0


def chosen_datasets(args: Namespace, usual: Sequence[str]) -> tuple[list[Dataset], list[Path]]:
    """The sets of --datasets, or else the usual ones and those in --data-dir, and its files."""
    from ..experiments.own_data import data_files, read_dataset  # It needs the [paper] extra.

    files = data_files(args.data_dir) if args.data_dir else {}
    names = dict.fromkeys(args.datasets or [*usual, *files])
    missing = [name for name in names if name in UNAVAILABLE and name not in files]
    if missing:
        message = f"{' and '.join(missing)}: in no public package; add your copy with --data-dir"
        if len(missing) == len(names):
            raise ValueError(message)
        say(f"Not run: {message}.")
    datasets = []
    for name in names:
        if name in files:
            dataset, notes = read_dataset(name, files[name])
            datasets.append(dataset)
            for note in notes:
                say(f"{name}: {note}")
        elif name not in missing:
            datasets.append(load(name))
    return datasets, list(files.values())
