"""s3vm-ref label"""

import gzip
import io
import os
import sys
from argparse import Namespace
from pathlib import Path

import numpy as np

from ..arrays import Array, Rows
from ..files import write_whole
from ..pipeline import check_size, transduce
from ..scaling import scale_columns
from .documents import read_bytes, read_document
from .explain import deciding_values, sources, summary
from .extras import require
from .terminal import progress_bar, say

PLOT_FORMATS = (".png", ".svg", ".pdf")


def run(args: Namespace) -> int:
    _check_outputs(args)
    decimal = {None: None, "point": ".", "comma": ","}[args.decimal]
    data = read_bytes(args.file)
    document = read_document(data, args.label_column, args.ignore, args.unlabeled, decimal)
    names, codes = np.array(document.classes.names, dtype=object), document.classes.codes
    check_size(len(codes), [args.method], args.max_rows, limit_name="--max-rows")
    say("\n".join(document.notes))

    X, given = scale_columns(document.features.X, args.scale), codes >= 0
    L, U = np.flatnonzero(given), np.flatnonzero(~given)
    options = {name: getattr(args, name) for name in ("kernel", "C", "width", "seed", "max_rows")}
    with progress_bar(args.method) as progress:
        result = transduce(X[L], codes[L], X[U], args.method, **options, progress=progress)

    def column(unlabeled: Array, labeled: Array | str = "") -> list[str]:
        cells = np.empty(len(codes), dtype=object)
        cells[L], cells[U] = labeled, unlabeled
        return [
            f"{c:.4g}".replace(".", document.features.decimal) if isinstance(c, float) else str(c)
            for c in cells
        ]

    added = {
        "predicted": column(names[result.labels], names[codes[L]]),
        "source": column(sources(args.method, result, names), "given"),
    }
    if args.explain:
        added |= {
            name: column(values)
            for name, values in deciding_values(args.method, result, names).items()
        }

    _write(args.out, document.with_columns(added))
    say(summary(args.method, result, names))
    if args.plot:
        _plot(
            args.plot,
            X[L],
            names[codes[L]],
            X[U],
            names[result.labels],
            names[result.svm_labels],
            args.method,
        )
    return 0


def _check_outputs(args: Namespace) -> None:
    """Find out before the fit, and not after it, that its result could not be kept."""
    source = os.fstat(sys.stdin.fileno()) if args.file == "-" else os.stat(args.file)
    for path in filter(None, (args.out, args.plot)):
        if path.is_file() and os.path.samestat(path.stat(), source):
            raise ValueError(
                f"{path} is the input, which is never overwritten: choose another name"
            )
        if path.is_dir() or not path.resolve().parent.is_dir():
            raise ValueError(f"cannot write {path}: it must be a file in a folder that exists")
    if args.plot:
        require("paper", "--plot")
        if args.plot.suffix.lower() not in PLOT_FORMATS:
            raise ValueError(f"--plot needs a name that ends in {' or '.join(PLOT_FORMATS)}")
        if args.out and args.out.resolve() == args.plot.resolve():
            raise ValueError("--out and --plot name the same file")


def _write(path: Path | None, data: bytes) -> None:
    if path:
        write_whole(path, gzip.compress(data) if path.suffix == ".gz" else data)
    else:
        sys.stdout.buffer.writelines(io.BytesIO(data))
        sys.stdout.flush()


def _plot(
    path: Path, X_labeled: Rows, y: Array, X_unlabeled: Rows, labels: Array, svm: Array, title: str
) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    from ..plots import plot_labels, save

    with rc_context({"text.parse_math": False}):  # A class named "$5-$9" is no formula.
        figure = Figure(figsize=(7, 5), layout="constrained")
        ax = plot_labels(
            X_labeled, y, X_unlabeled, labels, changed=labels != svm, ax=figure.subplots()
        )
        ax.set_title(title)
        save(figure, path)
