"""s3vm-ref label"""

from argparse import Namespace
from pathlib import Path

import numpy as np

from ..arrays import Array, Rows
from ..pipeline import check_size, transduce
from .explain import deciding_values, sources, summary
from .extras import require
from .tables import Options, check_outputs, read_document
from .terminal import progress_bar, say

PLOT_FORMATS = (".png", ".svg", ".pdf")


def run(args: Namespace) -> int:
    _check_outputs(args)
    with progress_bar("reading") as progress:
        document = read_document(args.file, Options.from_flags(args), progress)
    check_size(document.rows, [args.method], args.max_rows, limit_name="--max-rows")
    document.check_output(args.out)
    with progress_bar("encoding") as progress:
        examples = document.examples(args.scale, progress)
    say("\n".join(examples.notes))

    names, codes = np.array(examples.classes.names, dtype=object), examples.classes.codes
    X, given = examples.X, codes >= 0
    L, U = np.flatnonzero(given), np.flatnonzero(~given)
    options = {name: getattr(args, name) for name in ("kernel", "C", "width", "seed", "max_rows")}
    with progress_bar(args.method) as progress:
        result = transduce(X[L], codes[L], X[U], args.method, **options, progress=progress)

    def column(unlabeled: Array, labeled: Array | str = "") -> Array:
        cells = np.empty(len(codes), dtype=object)
        cells[L], cells[U] = labeled, unlabeled
        return cells

    added = {
        "predicted": column(names[result.labels], names[codes[L]]),
        "source": column(sources(args.method, result, names), "given"),
    }
    if args.explain:
        added |= {
            name: column(values)
            for name, values in deciding_values(args.method, result, names).items()
        }

    with progress_bar("writing") as progress:
        notes = document.write(added, args.out, progress)
    say("\n".join([summary(args.method, result, names), *notes]))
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
    check_outputs(args.file, args.out, {"--plot": args.plot})
    if args.plot:
        require("paper", "--plot")
        if args.plot.suffix.lower() not in PLOT_FORMATS:
            raise ValueError(f"--plot needs a name that ends in {' or '.join(PLOT_FORMATS)}")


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
