"""What one run of `label` has to do. From here on, a class is its position in `names`."""

from argparse import Namespace
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...base.arrays import Array, Ints, Rows
from ...tables.documents.document import Examples
from .options import check_limits, shares_by_position


@dataclass(frozen=True)
class Task:
    examples: Examples
    names: Array
    L: Ints  # the file's rows that have a label
    U: Ints  # and the others
    X_labeled: Rows
    y: Ints
    X_unlabeled: Rows
    method: str
    options: dict[str, Any]  # of `transduce`
    sample: int | None

    @property
    def transduced(self) -> int:
        """The number of unlabeled rows that the method itself sees."""
        return min(len(self.U), self.sample or len(self.U))


def make_task(
    args: Namespace, examples: Examples, options: dict[str, Any], sample: int | None
) -> Task:
    names, codes = np.array(examples.classes.names, dtype=object), examples.classes.codes
    L, U = np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
    check_limits(args, options, len(L), min(len(U), sample or len(U)), len(names))
    if args.class_shares:
        options = {**options, "class_shares": shares_by_position(args.class_shares, names)}
    X = examples.X
    return Task(examples, names, L, U, X[L], codes[L], X[U], args.method, options, sample)
