"""Find the rows at the end of a table that only sum up the others."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from ..cells.meanings import fold, is_missing
from ..cells.numerals import evident_mark, is_number, to_float, to_floats

LAST_ROWS = 5  # Totals are looked for in so many.
FEWEST_SUMMED = 10  # Among fewer numbers, as 1, 2 and 3, the last is too often the sum by chance.
_SUMMARY = re.compile(
    r"((grand|sub) ?)?(totals?|sum|mean|average|avg|median|count|(over)?all|summe"
    r"|gesamt(summe|ergebnis)?|ergebnis|mittelwert|somme|moyenne|totale|totaal)( ?[:.]| \(.*\))?"
)
_FIGURES = re.compile(rf"{_SUMMARY.pattern}|sd|std(ev)?|variance|m(in|ax)(imum)?|n")


def count_totals(last_rows: Sequence[Sequence[str]], column: Callable[[int], list[str]]) -> int:
    """How many of the last rows are totals. `column(j)` gives all the cells of column j."""
    for count in range(len(last_rows), 0, -1):
        first, *others = last_rows[-count:]
        closing = (_is_footnote(row) or _is_total(row, count, column) for row in others)
        if all(closing) and _is_total(first, count, column):
            return count
    return 0


def _is_footnote(row: Sequence[str]) -> bool:
    """Below a total: a remark, or further figures such as the standard deviations."""
    first, *others = filter(str.strip, row)
    return bool(_FIGURES.fullmatch(fold(first))) or not (others or is_number(first))


def _is_total(row: Sequence[str], count: int, column: Callable[[int], list[str]]) -> bool:
    """Whether the row sums up all but the last `count` rows."""
    filled = [j for j, cell in enumerate(row) if cell.strip()]
    is_named = bool(_SUMMARY.fullmatch(fold(row[filled[0]])))
    # A row that is called a total may hold a few other figures, such as medians. Else all must fit.
    most_misfits = (len(row) - 2) // 2 if is_named else 0
    found = Counter[str]()
    for j in filled:
        above = column(j)[:-count]
        if len(above) < 2:
            return False
        if j == filled[0] and not is_number(row[j]):
            if row[j] in above:  # Then it is a category, even if that is called "average".
                return False
        else:
            found[_kind_of_figure(row[j], above)] += 1
            if found["other"] > most_misfits:
                return False
    enough_sums = 1 if len(above) >= FEWEST_SUMMED else 2
    # One or two numbers may be near their means by chance.
    return is_named or found["sum"] >= enough_sums or found["mean"] > 2


def _kind_of_figure(cell: str, above: Sequence[str]) -> str:
    """The "sum", "mean" or "count" of those above, to within rounding; or "empty" or "other"."""
    if not is_number(cell):
        return "empty" if is_missing(cell) else "other"
    mark = evident_mark([cell, *above[:LAST_ROWS]]) or "."
    value, numbers = to_float(cell, mark), to_floats(above, mark)
    numbers = numbers[np.isfinite(numbers)]
    if np.count_nonzero(numbers) >= 2:
        if abs(value - numbers.sum()) <= 0.002 * abs(value):
            return "sum"
        if abs(value - numbers.mean()) < 0.02 * numbers.std():
            return "mean"
    return "count" if value in (len(above), len(above) - above.count("")) else "other"
