"""The picture of `label --plot`."""

from pathlib import Path
from typing import Any

from ...base.arrays import Array, Ints, Rows
from ...base.extras import require
from ...pipeline import Transduction

FORMATS = (".png", ".svg", ".pdf")


def check(path: Path | None) -> None:
    if path:
        require("paper", "--plot")
        if path.suffix.lower() not in FORMATS:
            raise ValueError(f"--plot needs a name that ends in {' or '.join(FORMATS)}")


def draw(
    path: Path, title: str, L: Rows, y: Ints, U: Rows, result: Transduction[Any], names: Array
) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    from ...plots import plot_labels, save

    with rc_context({"text.parse_math": False}):  # A class named "$5-$9" is no formula.
        figure = Figure(figsize=(7, 5), layout="constrained")
        ax, changed = figure.subplots(), result.labels != result.svm_labels
        plot_labels(L, names[y], U, names[result.labels], changed=changed, ax=ax).set_title(title)
        save(figure, path)
