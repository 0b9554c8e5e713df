"""Read numbers as people write them: with a decimal point or comma, grouped digits, or a unit.

Everywhere in this package, `mark` is the decimal mark: "." or ",".
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import repeat
from math import isfinite, isnan, nan

import numpy as np

from ...base.arrays import Floats

OTHER_MARK = {".": ",", ",": "."}
PERCENT_SIGNS = frozenset("%\uff05")
# The typographic minus, and the full-width forms that East Asian keyboards type.
_TO_ASCII = {0x2212: "-"} | {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)}
CURRENCIES = "$€£¥₹"
# Accountants write (3.50) or 3.50- for -3.50. Without a mark or a unit, (3) and 3- are names.
_DEBIT = re.compile(rf"(?=.*[.,%{CURRENCIES}])(?:[{CURRENCIES}]?\s*\((.+)\)|(.+)-)")
# And they write 0 as a dash beside the currency's sign.
_NIL = re.compile(rf"[{CURRENCIES}]\s*-|-\s*[{CURRENCIES}]")
_MEASURE = re.compile(r"(.*?[0-9])\s?((?:[^\W\d_]|°)[^\s\d]*[23]?)")
_UNIT = rf"\s?[%{CURRENCIES}]?\s?"


def _numeral(mark: str) -> re.Pattern[str]:
    """Its groups: a sign before the unit, a sign after it, the digits, and the exponent."""
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{OTHER_MARK[mark]}'\u2019\s][0-9]{{3}})+"
    digits = rf"(?:[0-9]+|{grouped})(?:[{mark}][0-9]*)?|[{mark}][0-9]+"
    return re.compile(rf"([-+]?){_UNIT}([-+]?)({digits})(?:[eE]([-+]?[0-9]{{1,9}}))?{_UNIT}")


_NUMERALS = {mark: _numeral(mark) for mark in OTHER_MARK}


def to_float(cell: str, mark: str) -> float:
    """The cell's value, or NaN if it is no number with this mark. 12% is 0.12, as in a workbook."""
    if "_" not in cell and OTHER_MARK[mark] not in cell:  # Python reads 1_0 as ten.
        try:
            return float(cell.replace(mark, "."))
        except ValueError:
            pass
    text = " ".join(cell.translate(_TO_ASCII).split())
    if _NIL.fullmatch(text):
        return 0.0
    if debit := _DEBIT.fullmatch(text):
        text = "-" + (debit[1] or debit[2])
    match = _NUMERALS[mark].fullmatch(text)
    if match is None:
        return nan
    sign_before, sign_after, written_digits, written_exponent = match.groups()
    if sign_before and sign_after:
        return nan
    digits = re.sub(f"[^0-9{mark}]", "", written_digits).replace(mark, ".")
    exponent = int(written_exponent or 0)
    if "%" in text:
        exponent -= 2  # Dividing by 100 would round again: 0.7 / 100 is not 0.007.
    return float(f"{sign_before}{sign_after}{digits}e{exponent}")


def to_floats(cells: Sequence[str], mark: str) -> Floats:
    """`to_float` of each cell. Where that would only call `float`, the detour is skipped."""
    if mark == "." and "_" not in "".join(cells):
        with suppress(ValueError):
            return np.fromiter(map(float, cells), np.float64, len(cells))
    return np.fromiter(map(to_float, cells, repeat(mark)), np.float64, len(cells))


def number_in(cell: str, mark: str) -> float | None:
    """Like `to_float`, with None for no number. The word "inf" is none."""
    value = to_float(cell, mark)
    in_digits = isfinite(value) or (not isnan(value) and any(map(str.isdigit, cell)))
    return value if in_digits else None


def is_number(cell: str) -> bool:
    return any(number_in(cell, mark) is not None for mark in OTHER_MARK)


def number_and_unit(cell: str) -> tuple[str, str] | None:
    """The two parts of a cell such as "5M" or "3.5 km/h". The unit loses its case and plural."""
    match = _MEASURE.fullmatch(cell.strip())
    if match is None or not is_number(match[1]) or is_number(cell):
        return None
    return match[1], re.sub(r"(?<=..)s$", "", match[2].casefold())


def are_no_units(endings: set[str]) -> bool:
    """Those of 1st and 2nd, or of the seats 5A and 5B."""
    return endings <= {"st", "nd", "rd", "th"} or {"a", "b"} <= endings


def evident_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of the first cell that is a number in one way only, as 0,25 is."""
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark in OTHER_MARK if number_in(cell, mark) is not None]
            if len(marks) == 1:
                return marks[0]
    return None
