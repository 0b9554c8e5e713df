"""What one run of `label` has to do. From here on, a class is its position in `names`."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ...base.arrays import Array, Ints, Rows
from ...base.quoting import listed
from ...base.validation import check_count
from ...pipeline import METHODS, Settings, check_size
from ...pipeline.limits import row_limit
from ...pipeline.settings import MAX_ROWS
from ...tables.documents.document import Examples
from ...tables.labels.classes import class_codes

MOST_CLASSES = 1000  # Each takes a fit of its own, and a score for every row.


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
        return len(self.U[: self.sample])


def library_options(args: Namespace) -> dict[str, Any]:
    """The options of `transduce`, checked before a large file is read."""
    counts = {"--sample": args.sample, "--suggest": args.suggest, "--max-rows": args.max_rows}
    for flag, count in {**counts, "--audit": args.audit}.items():
        if count is not None:
            check_count(flag, count)
    return settings_in(args)


def settings_in(args: Namespace) -> dict[str, Any]:
    """Those options that the flags of a method give."""
    if args.class_weight and not METHODS[args.method].takes_class_weight:
        others = ", ".join(name for name in METHODS if METHODS[name].takes_class_weight)
        raise ValueError(f"{args.method} cannot take --class-weight; these methods can: {others}")
    options = {f.name: getattr(args, f.name) for f in fields(Settings) if hasattr(args, f.name)}
    del options["class_shares"]  # They must wait until the classes are known.
    Settings(**options)  # It raises an error for a bad value.
    return options


def sample_size(args: Namespace, options: dict[str, Any], rows: int) -> int | None:
    """How many of the unlabeled rows to transduce, or None for all of them."""
    if args.max_rows:
        check_size(rows, [args.method], args.max_rows, "--max-rows", "leave it out to use a sample")
    too_many = rows > row_limit(args.method, Settings(**options))
    return args.sample or (METHODS[args.method].sample if too_many else None)


def make_task(
    args: Namespace, examples: Examples, options: dict[str, Any], sample: int | None
) -> Task:
    """Split the rows into L and U, and refuse a task that is past the limits."""
    names, codes = np.array(examples.classes.names, dtype=object), examples.classes.codes
    L, U = np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
    if len(names) > MOST_CLASSES:
        raise ValueError(f"there are {len(names):,} classes, and the limit is {MOST_CLASSES:,}")
    limit, transduced = row_limit(args.method, Settings(**options)), len(U[:sample])
    # Whatever the method's own limit, the SVM holds the kernel between all the labeled rows.
    most_labeled = min(limit, args.max_rows or MAX_ROWS)
    if len(L) > most_labeled or len(L) + transduced > limit:
        raise ValueError(
            f"{len(L):,} labeled rows and a sample of {transduced:,} are more than the limit of "
            f"{most_labeled:,}: label fewer rows, lower --sample, or raise --max-rows"
        )
    if args.class_shares:
        options = {**options, "class_shares": shares_by_position(args.class_shares, list(names))}
    X = examples.X
    return Task(examples, names, L, U, X[L], codes[L], X[U], args.method, options, sample)


def shares_by_position(
    shares: Sequence[tuple[str, float]], names: Sequence[str]
) -> dict[int, float]:
    """Each class's share, by the class's position in `names`.

    `shares` has the classes as the user typed them, in any spelling that the label column accepts.
    """
    typed, values = zip(*shares)
    positions = class_codes(typed, names, markers=())[1].tolist()
    if sorted(positions) != list(range(len(names))):  # unknown, repeated or left out
        raise ValueError(f"--class-shares needs one share for each of {listed(names, most=30)}")
    return dict(zip(positions, values))
