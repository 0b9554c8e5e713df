"""From the flags of `label` to the library's options, and the limits on what it takes."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from ...base.arrays import Array
from ...base.quoting import listed
from ...base.validation import check_count
from ...pipeline import METHODS, Settings, check_size
from ...pipeline.limits import row_limit
from ...pipeline.settings import MAX_ROWS
from ...tables.cells.meanings import fold
from ...tables.cells.numerals import number_in

PASSED_ON = (
    "kernel",
    "degree",
    "C",
    "width",
    "graph_width",
    "k",
    "eta",
    "epsilon",
    "class_mass",
    "class_weight",
    "seed",
    "max_rows",
)
MOST_CLASSES = 1000  # Each takes a fit of its own, and a score for every row.


def library_options(args: Namespace) -> dict[str, Any]:
    """Checked here, so that a mistyped number is refused before a large file is read."""
    counts = {"--sample": args.sample, "--suggest": args.suggest, "--max-rows": args.max_rows}
    for flag, count in {**counts, "--audit": args.audit}.items():
        if count is not None:
            check_count(flag, count)
    if args.class_weight and not METHODS[args.method].takes_class_weight:
        others = ", ".join(name for name in METHODS if METHODS[name].takes_class_weight)
        raise ValueError(f"{args.method} cannot take --class-weight; these methods can: {others}")
    options = {name: getattr(args, name) for name in PASSED_ON}
    Settings(**options)
    return options


def sample_size(args: Namespace, options: dict[str, Any], rows: int) -> int | None:
    """How many of the unlabeled rows to transduce, or None for all of them."""
    if args.max_rows:
        check_size(rows, [args.method], args.max_rows, "--max-rows", "leave it out to use a sample")
    too_many = rows > row_limit(args.method, Settings(**options))
    return args.sample or (METHODS[args.method].sample if too_many else None)


def check_limits(
    args: Namespace, options: dict[str, Any], labeled: int, unlabeled: int, classes: int
) -> None:
    if classes > MOST_CLASSES:
        raise ValueError(f"there are {classes:,} classes, and the limit is {MOST_CLASSES:,}")
    max_rows = args.max_rows or MAX_ROWS
    if labeled > max_rows or labeled + unlabeled > row_limit(args.method, Settings(**options)):
        raise ValueError(
            f"{labeled:,} labeled rows and a sample of {unlabeled:,} are more than the limit of "
            f"{max_rows:,}: label fewer rows, lower --sample, or raise --max-rows"
        )


def shares_by_position(shares: Sequence[tuple[str, float]], names: Array) -> dict[int, float]:
    """Each class's share, by the class's position in `names`.

    `shares` has the classes as the user typed them, in any spelling that the label column accepts.
    """

    def same(name: str, typed: str) -> bool:
        if typed.strip() in names:  # 1.1 and 1.10 may both be classes.
            return name == typed.strip()
        number = number_in(name, ".")
        return fold(name) == fold(typed) if number is None else number == number_in(typed, ".")

    found = {}
    for typed, share in shares:
        positions = [position for position, name in enumerate(names) if same(name, typed)]
        if len(positions) == 1:
            found[positions[0]] = share
    if len(found) != len(shares) or len(found) != len(names):  # unknown, repeated or left out
        raise ValueError(f"--class-shares needs one share for each of {listed(names, most=30)}")
    return found
