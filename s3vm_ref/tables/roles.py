"""Which column holds the labels, and which columns are no features."""

import re
from collections.abc import Sequence

from .cells import MISSING, MOST_CATEGORIES, key
from .classes import unlabeled_rows
from .document import Options
from .header import USUAL_NAMES
from .table import Table

SOURCES = frozenset({"given", "svm", "s3vm", "propagation", "blend", "extended", "model"})
_ADDED_NAME = re.compile(
    r"(predicted|source|confidence|label_next|svm|s3vm|score_.*|[pnth]|cluster|against|relaxed"
    r"|(lb|cf)_s3?vm|proposal|lead|needed)(_new)*",
    re.DOTALL,
)


def is_added_name(name: str) -> bool:
    """Letter case counts only in a single letter, where N or T is likely to be a measurement."""
    return bool(_ADDED_NAME.fullmatch(key(name) if len(name) > 1 else name))


def earlier_columns(table: Table) -> list[int]:
    """The columns that earlier runs added.

    A `source` column gives a run away by its values. With it go the `predicted` before it, and
    the columns after it that have one of our names or, like ours, are empty for every given label.
    A column that is both goes with it wherever it was moved.
    """
    found, names = set(), list(map(key, table.names))
    for j, name in enumerate(names):
        # In a sheet without a header, our columns have no names either.
        nameless = not table.has_header and j > 1 and table.last_rows[-1][j] in SOURCES
        if not (nameless or re.fullmatch("source(_new)*", name)):
            continue
        sources = table.cells(j)
        values = set(sources) - {""}  # The user may have added rows.
        before = [i for i in range(j) if re.fullmatch("predicted(_new)*", names[i])]
        if not values or not (values <= SOURCES or (before and "given" in values)):
            continue
        found |= {j, *([j - 1] if nameless else before[-1:])}
        given = [row for row, source in enumerate(sources) if source == "given"]
        end = next((i for i in range(j, len(table)) if names[i] in USUAL_NAMES), len(table))
        for i in range(len(table)):
            follows, named = j < i < end, is_added_name(table.names[i])
            if (follows and (named or nameless)) or (
                (follows or named) and _only_elsewhere(table.cells(i), given)
            ):
                found.add(i)
    return sorted(found)


def _only_elsewhere(cells: Sequence[str], rows: Sequence[int]) -> bool:
    return bool(rows) and not any(cells[row] for row in rows)


def row_name_columns(table: Table) -> list[int]:
    """A first column without a name in which no value recurs, as pandas and R write it."""
    unnamed = [j for j, cell in enumerate(table.header) if j == 0 and not cell.strip()]
    unnamed += [
        j for j, name in enumerate(table.names) if re.fullmatch(r"Unnamed: 0(\.\d+)*", name)
    ]
    return [j for j in unnamed if len(set(table.cells(j))) == len(table.lines)]


def find_label_column(table: Table, options: Options, kept: Sequence[int], to_fill: bool) -> int:
    """The named column; else one with a usual name; else the last, if it has a cell to fill."""
    found = [j for usual in USUAL_NAMES for j in table.matching(usual) if j in kept]
    if options.label_column is not None:
        found = table.find(options.label_column)
    if len(found) > 1:
        names = " and ".join(f"{j + 1} ({table.names[j]!r})" for j in found)
        raise ValueError(
            f"columns {names} could each hold the labels: "
            f"pass the right one to --label-column, by its name or as '#{found[0] + 1}'"
        )
    if found:
        return found[0]

    def is_spare(j: int) -> bool:
        if table.header[j] == f"#{j + 1}":
            return not any(map(str.strip, table.cells(j)))
        return not table.header[j].strip()

    last = next((j for j in reversed(kept) if not is_spare(j)), None)
    if last is None:
        raise ValueError("no column is left to hold the labels")
    if to_fill and not unlabeled_rows(table.cells(last), options.unlabeled):
        others = [table.names[j] for j in kept if _could_hold_labels(table.cells(j), options)]
        if others:
            raise ValueError(
                f"the last column, {table.names[last]!r}, has no cell to fill, but "
                f"{' and '.join(map(repr, others))} could hold the labels: "
                "name the right column with --label-column"
            )
    return last


def _could_hold_labels(cells: Sequence[str], options: Options) -> bool:
    spellings = list(set(cells))
    if len(spellings) > 10 * MOST_CATEGORIES:
        return False
    gaps = unlabeled_rows(spellings, options.unlabeled)
    values = set(map(key, spellings)) - MISSING - set(map(key, options.unlabeled))
    return gaps > 0 and 2 <= len(values) <= MOST_CATEGORIES
