"""The data sets that ship with the package. datasets/README.md has their sources."""

from pathlib import Path

import numpy as np

from .arrays import Floats, Ints

PACKAGE = Path(__file__).parent.parent
# A wheel has the folder inside the package, and a checkout has it beside the package.
FOLDER = PACKAGE / "datasets" if (PACKAGE / "datasets").is_dir() else PACKAGE.parent / "datasets"


def read_bundled(name: str) -> tuple[Floats, Ints]:
    """The rows, unscaled, and their labels of -1 and +1."""
    table = np.loadtxt(FOLDER / f"{name}.csv.gz", delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1].astype(np.int64)
