"""A user's own data sets, as tables or MATLAB files in one folder."""

from pathlib import Path

import numpy as np
from scipy.io import loadmat

from ..base.arrays import Ints, Rows, dense
from ..base.validation import as_classes, as_rows
from ..tables.documents.reading import read_document
from .data import BENCHMARK, BUNDLED, Dataset

SUFFIXES = (".csv", ".csv.gz", ".mat")


def data_files(folder: Path) -> dict[str, Path]:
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


def read_dataset(name: str, path: Path) -> tuple[Dataset, list[str]]:
    """The data set, and notes on how its file was read."""
    notes: list[str] = []
    try:
        if path.suffix.lower() == ".mat":
            X, codes = _read_matlab(path)
        else:
            examples = read_document(path).examples(scale="none", expect_unlabeled=False)
            X, codes, notes = examples.X, examples.classes.codes, examples.notes
        if set(codes) != {0, 1} or len(codes) != X.shape[0]:
            raise ValueError("an experiment needs two classes, and a label on every row")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return Dataset(name, X, np.where(codes == 1, 1, -1)), notes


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
