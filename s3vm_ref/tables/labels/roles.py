"""Which column holds the labels, and which columns are the features."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ...base.quoting import as_argument
from ..cells.meanings import MISSING_WORDS, SAMPLED_CELLS, fold
from ..features.values import FEW_VALUES
from ..file_options import Options
from ..layout.header import LABEL_NAMES
from ..layout.table import Table
from .classes import NAME_IT, unlabeled_rows


@dataclass(frozen=True)
class Roles:
    """Positions among the table's columns."""

    label: int
    features: list[int]
    row_names: list[int]
    warnings: list[str]


def assign_roles(
    table: Table, options: Options, left_out: Collection[int], expect_unlabeled: bool
) -> Roles:
    """`expect_unlabeled` says that the label column is expected to have empty cells."""
    if len(table) == 1:
        raise ValueError("found only one column: separate columns by commas, tabs or spaces")
    row_names = [j for j in _row_name_columns(table) if j not in left_out]
    row_names = [j for j in row_names if not any(j in table.find(name) for name in options.keep)]
    kept = [j for j in range(len(table)) if j not in left_out and j not in row_names]
    named = _named_label_column(table, options, kept)
    label = _last_column(table, options, kept, expect_unlabeled) if named is None else named
    features = [j for j in kept if j != label]
    warnings = list(_rivals(table, options, label, features)) if named is None else []
    return Roles(label, features, row_names, warnings)


def _rivals(table: Table, options: Options, label: int, features: Sequence[int]) -> Iterator[str]:
    """Warnings of other columns that could hold the labels, or an error if one is as likely.

    Such a column has few values, and is half empty or as empty as the last one, which is `label`.
    """
    last_cells, half = table.cells(label), len(table.lines) / 2
    empty_in_last = unlabeled_rows(last_cells, options.unlabeled)
    if not empty_in_last:
        return
    may_be_remarks = len(set(last_cells)) > len(last_cells) - empty_in_last  # No value recurs.
    for j in features:
        cells = table.cells(j)
        if not _could_hold_labels(cells, options):
            continue
        empty, name = unlabeled_rows(cells, options.unlabeled), table.names[j]
        if empty >= half and (empty >= empty_in_last or may_be_remarks):
            last = table.names[label]
            raise ValueError(f"columns {name!r} and {last!r} could each hold the labels: {NAME_IT}")
        if empty >= min(empty_in_last, half):
            yield f"warning: column {name!r} could also hold the labels; if it does, {NAME_IT}"


def _row_name_columns(table: Table) -> list[int]:
    """A first column without a name in which no value recurs, as pandas and R write it."""
    unnamed = [j for j, cell in enumerate(table.header) if j == 0 and not cell.strip()]
    unnamed += [
        j for j, name in enumerate(table.names) if re.fullmatch(r"Unnamed: 0(\.\d+)*", name)
    ]
    return [j for j in unnamed if len(set(table.cells(j))) == len(table.lines)]


def _named_label_column(table: Table, options: Options, kept: Sequence[int]) -> int | None:
    """The column that the user names, or else one with a name such as "label"."""
    found = [j for usual in LABEL_NAMES for j in table.matching(usual) if j in kept]
    if options.label_column is not None:
        found = table.find(options.label_column)
    if len(found) > 1:
        names = " and ".join(f"{j + 1} ({table.names[j]!r})" for j in found)
        position = as_argument(f"#{found[0] + 1}")
        raise ValueError(
            f"columns {names} could each hold the labels: "
            f"pass the right one to --label-column, by its name or as {position}"
        )
    return found[0] if found else None


def _last_column(
    table: Table, options: Options, kept: Sequence[int], expect_unlabeled: bool
) -> int:
    """The last column that is not there only for a spare separator, unless another is likelier."""

    def is_spare(j: int) -> bool:
        if table.header[j] == f"#{j + 1}":  # Without a header, only the cells can tell.
            return not any(map(str.strip, table.cells(j)))
        return not table.header[j].strip()

    last = next((j for j in reversed(kept) if not is_spare(j)), None)
    if last is None:
        raise ValueError("no column is left to hold the labels")
    if expect_unlabeled and not unlabeled_rows(table.cells(last), options.unlabeled):
        others = [table.names[j] for j in kept if _could_hold_labels(table.cells(j), options)]
        if others:
            raise ValueError(
                f"the last column, {table.names[last]!r}, has no cell to fill, but "
                f"{' and '.join(map(repr, others))} could hold the labels: "
                "name the right column with --label-column"
            )
    return last


def _could_hold_labels(cells: Sequence[str], options: Options) -> bool:
    most = 10 * FEW_VALUES  # Even ten spellings of each could not explain more.
    if len(set(cells[:SAMPLED_CELLS])) > most or len(spellings := list(set(cells))) > most:
        return False
    empty = unlabeled_rows(spellings, options.unlabeled)
    values = set(map(fold, spellings)) - MISSING_WORDS - set(map(fold, options.unlabeled))
    return empty > 0 and 2 <= len(values) <= FEW_VALUES
