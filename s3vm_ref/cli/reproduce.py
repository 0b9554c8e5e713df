"""s3vm-ref reproduce"""

import sys
from argparse import Namespace
from pathlib import Path

import numpy as np
from joblib import parallel_config
from scipy.io import loadmat
from tqdm import tqdm

from ..arrays import Ints, Rows, dense
from ..experiments.data import BENCHMARK, BUNDLED, PAPER, UNAVAILABLE, Dataset, load
from ..experiments.runner import PAPER_METHODS, reproduce
from ..validation import as_classes, as_rows
from .tables import read_document
from .terminal import say

SUFFIXES = (".csv", ".csv.gz", ".mat")


def run(args: Namespace) -> int:
    files = _data_files(args.data_dir) if args.data_dir else {}
    names = dict.fromkeys(args.datasets or [*PAPER, *UNAVAILABLE, *files])
    missing = [name for name in names if name in UNAVAILABLE and name not in files]
    if missing:
        message = f"{' and '.join(missing)}: in no public package; add your copy with --data-dir"
        if len(missing) == len(names):
            raise ValueError(message)
        say(f"Not run: {message}.")
    datasets = [
        _read_dataset(name, files[name]) if name in files else load(name)
        for name in names
        if name not in missing
    ]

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


def _data_files(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        for suffix in SUFFIXES:
            if path.name.lower().endswith(suffix) and not path.name.startswith("."):
                name = path.name[: -len(suffix)]
                if name in (*files, *BENCHMARK, *BUNDLED):
                    raise ValueError(f"there is already a set named {name}: rename {path}")
                files[name] = path
    if not files:
        raise ValueError(f"{folder} has no file that ends in {' or '.join(SUFFIXES)}")
    return files


def _read_dataset(name: str, path: Path) -> Dataset:
    try:
        if path.suffix.lower() == ".mat":
            X, codes = _read_matlab(path)
        else:
            examples = read_document(path).examples("none", to_fill=False)
            X, codes = examples.X, examples.classes.codes
            say("\n".join(f"{name}: {note}" for note in examples.notes))
        if set(codes) != {0, 1} or len(codes) != X.shape[0]:
            raise ValueError("an experiment needs two classes, and a label on every row")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return Dataset(name, X, np.where(codes == 1, 1, -1))


def _read_matlab(path: Path) -> tuple[Rows, Ints]:
    with path.open("rb") as file:
        try:
            matlab = loadmat(file)
        except Exception:  # SciPy has several errors for version 7.3, Octave's text and damage.
            raise ValueError(
                "it is damaged, or in a format such as MATLAB 7.3 that cannot be read: "
                f"save it with save('{path.name}', 'X', 'y', '-v7')"
            ) from None
    if not {"X", "y"} <= set(matlab):
        raise ValueError("it must hold the variables X and y")
    return as_rows("X", matlab["X"]), as_classes("y", dense(matlab["y"]).ravel())[1]
