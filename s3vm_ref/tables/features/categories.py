"""Read a column's cells as categories."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ...base.arrays import Array
from ..cells.meanings import (
    TRUTHS,
    as_cell,
    final_zeros,
    is_marker,
    is_missing,
    loose_meaning,
    quoted,
)
from .values import FEW_VALUES, ColumnValues, Decimals, FreeText, known_mark

MOST_CATEGORIES = 100  # Each is a feature, so the rarer ones beyond these share one.
RECURRING = 3  # A value in so many cells recurs. Two people can share a name.


def read_categories(
    cells: Array | list[str],
    decimals: Decimals,
    categories: tuple[str, ...],
    rare: tuple[str, ...],
    exact: bool,
) -> ColumnValues:
    """Each cell's position in `categories`. A value in neither tuple is missing, and `unseen`."""
    if not isinstance(cells, list):
        # 125e-2 reads alike under either decimal mark, but `exact` needs the spelling 1.25.
        cells = [as_cell(number, "." if exact else None) for number in cells]
    known = dict.fromkeys(rare, len(categories)) | {text: i for i, text in enumerate(categories)}
    if not exact and known.keys() <= TRUTHS.keys():  # 0 and 1 may stand for false and true.
        known |= {TRUTHS[word]: i for word, i in known.items()}
    meanings = _meanings(cells, decimals, exact)
    positions = {cell: known.get(meant, np.nan) for cell, meant in meanings.items()}
    values = np.array([positions.get(cell, np.nan) for cell in cells], dtype=np.float64)
    missing = np.flatnonzero(np.isnan(values)).tolist()
    unseen = [(row, meanings[cells[row]]) for row in missing if not is_missing(cells[row])]
    merged = [sorted(alike) for alike in _spellings(meanings).values() if len(alike) > 1]
    return ColumnValues(
        values, categories=categories, rare=rare, unseen=unseen, merged=sorted(merged), exact=exact
    )


def spelling_matters(cells: Sequence[str], decimals: Decimals) -> bool:
    """Whether merging the spellings would leave one category, as of AA, Aa and aa, or lose 1.10."""
    groups = list(_spellings(_meanings(cells, decimals, exact=False)).values())
    if len(groups) == 1:
        return len(groups[0]) > 1
    return any(len(set(map(final_zeros, spellings))) > 1 for spellings in groups)


def _spellings(meanings: Mapping[str, str]) -> dict[str, set[str]]:
    """The spellings of each meaning."""
    found = defaultdict(set)
    for cell, meant in meanings.items():
        found[meant].add(cell.strip())
    return found


def _meanings(cells: Sequence[str], decimals: Decimals, exact: bool) -> dict[str, str]:
    """The meaning of each different cell that is not missing."""
    mark = known_mark(cells, decimals) or "."
    filled = (cell for cell in set(cells) if not is_marker(cell))
    return {cell: cell.strip() if exact else loose_meaning(cell, mark) for cell in filled}


def meaning_counts(cells: Sequence[str], decimals: Decimals, exact: bool) -> Counter[str]:
    """How many cells have each meaning."""
    spellings, counts = Counter(cells), Counter[str]()
    for cell, meant in _meanings(cells, decimals, exact).items():
        counts[meant] += spellings[cell]
    return counts


def are_few(counts: Counter[str]) -> bool:
    """Two values, or a few that are used twice on average."""
    return len(counts) <= min(FEW_VALUES, max(2, counts.total() / 2))


def find_categories(
    name: str, cells: Sequence[str], counts: Counter[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The values that get a feature each, and the rare ones that share one."""
    if are_few(counts):
        return tuple(sorted(counts)), ()
    filled = counts.total()
    by_count = sorted(counts, key=lambda value: (-counts[value], value))
    recurring = [value for value in by_count if counts[value] >= RECURRING]
    common = recurring[:MOST_CATEGORIES]
    # Most names do not recur. Identifiers may, but then the commonest fill few of the cells.
    are_names = sum(counts[value] for value in recurring) <= filled / 2
    are_identifiers = sum(counts[value] for value in common) < filled / 4
    if are_names or are_identifiers:
        row = next(row for row, cell in enumerate(cells) if not is_missing(cell))
        raise FreeText(name, row, f"{quoted(cells[row])} is one of {len(counts)} different texts")
    return tuple(sorted(common)), tuple(sorted(by_count[len(common) :]))
