"""s3vm-ref reproduce"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from ..base.extras import require
from ..base.writing import check_outputs
from ..experiments.data import PAPER, UNAVAILABLE, Dataset, load
from ..experiments.protocols import PROTOCOLS
from ..pipeline import METHODS
from .terminal import DEFAULT, say

PURPOSE = "run the paper's experiments, and write its tables and figures"


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="a run resumes from this folder")
    add(
        "--datasets", nargs="+", metavar="NAME", help="default: the paper's and those in --data-dir"
    )
    add("--labels", nargs="+", type=int, choices=(10, 100), default=[10, 100])
    add(
        "--methods",
        nargs="+",
        metavar="M",
        help=f"{', '.join(METHODS)}, or your own as MODULE:FUNCTION (default: the paper's five)",
    )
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

    datasets, files = chosen_datasets(args, [*PAPER, *UNAVAILABLE])
    if args.out.is_dir():
        written = {name: args.out / name for name in ("results.csv", "tables.md", "cells.jsonl")}
        check_outputs(written, inputs=files)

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
            protocol=args.protocol,
            seed=args.seed,
            jobs=args.jobs,
            progress=progress,
        )
    say(f"Computed {bar.n} new cells. Wrote results.csv, tables.md and the figures to {args.out}.")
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
