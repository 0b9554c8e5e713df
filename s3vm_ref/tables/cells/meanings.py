"""What one cell means. Text files, workbooks and DataFrames all come here, so they agree.

A cell is always text: `as_cell` spells a workbook's or a DataFrame's value as a text file would.
"""

import re
from datetime import datetime, time, timezone
from decimal import Decimal
from unicodedata import normalize

import numpy as np

from .numerals import number_in

MISSING_WORDS = frozenset({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "''"})
TRUTHS = {"false": "0", "true": "1"}  # A model that learned from either pair takes the other.
SAMPLED_CELLS = 1000  # So many cells show what kind of column they come from.
LARGEST_EXACT = 2**53  # Beyond this, different whole numbers round to the same float.

_CLOCK = (
    r"(?P<hours>[0-9]+):(?P<minutes>[0-5][0-9])(:(?P<seconds>[0-5][0-9](\.[0-9]+)?))?"
    r"( ?(?P<half>am|pm))?"
)
# Only with the year first: 1/2/2024 is in January or in February, by the country.
_DATE = r"(?P<year>[0-9]{4})[-/](?P<month>[0-9]{1,2})[-/](?P<day>[0-9]{1,2})"
_MOMENT = re.compile(rf"{_DATE}([ t]{_CLOCK}(?P<zone>z|[-+].+)?)?")
_DURATION = re.compile(rf"((?P<days>[0-9]+) days?,? )?{_CLOCK}")


def as_cell(value: object, mark: str | None) -> str:
    """The text that a CSV file would hold for a value of a workbook or a data frame.

    `mark` is the decimal mark. If it is not known, 1.25 is spelled 125e-2, which needs none.
    """
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if value is None or str(value) == "NaT":  # "Not a time" is a missing date.
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float | np.floating | Decimal):
        text = str(value).removesuffix(".0")
        if mark or "." not in text:
            return text.replace(".", mark or ".")
        negative, digits, exponent = Decimal(text).as_tuple()
        return f"{'-' if negative else ''}{''.join(map(str, digits))}e{exponent}"
    if isinstance(value, np.timedelta64):  # Python's own type prints as 1:30:00.
        return str(value.astype("timedelta64[us]").item())
    if isinstance(value, datetime) and value.time() == time(0, 0) and value.tzinfo is None:
        return str(value.date())  # A plain date is stored as its midnight.
    return str(value)


def fold(text: str) -> str:
    """What is left of a name or a label when spaces, letter case and glyph form do not count."""
    return " ".join(normalize("NFKC", text).split()).casefold()


def plain_name(cell: str) -> str:
    """A header's cell without the # that numpy.savetxt and others put before it."""
    return re.sub(r"^#(\s+|(?=[^\W\d]))", "", cell.strip())


def is_missing(cell: str) -> bool:
    return fold(cell) in MISSING_WORDS


def is_marker(cell: str) -> bool:
    """Whether the cell means "missing" among texts too. There Na is sodium, and Nan a name."""
    return is_missing(cell) and cell.strip() not in ("Na", "Nan")


def meaning(cell: str, mark: str) -> str:
    """One text for all spellings of a value: "0.5" for 0.50 and 50%, and "red" for " Red"."""
    number = number_in(cell, mark)
    if number is not None and abs(number) < LARGEST_EXACT:
        return as_cell(number + 0.0, ".")  # -0.0 + 0.0 is 0.0
    text = fold(cell)
    if moment := _MOMENT.fullmatch(text):
        date = "{year}-{month:0>2}-{day:0>2}".format(**moment.groupdict())
        local = f"{date} {_clock(moment)}" if moment["hours"] else date
        return _in_utc(local, moment["zone"]) if moment["zone"] else local.removesuffix(" 00:00:00")
    if duration := _DURATION.fullmatch(text):
        return _clock(duration, days=int(duration["days"] or 0))
    return text


def loose_meaning(cell: str, mark: str) -> str:
    """`meaning`, where a final full stop and invisible characters do not count either."""
    visible = re.sub("[\u200b\ufeff]", "", cell).strip()
    return meaning(re.sub(r"(?<=[^\W\d])\.$", "", visible), mark)


def final_zeros(cell: str) -> int:
    """Those that end a fraction. As names, 1.1 and 1.10 differ, while 1 and 1.0 do not."""
    match = re.fullmatch(r"\s*[-+]?[0-9]*[.,][0-9]*[1-9](0*)\s*", cell)
    return len(match[1]) if match else 0


def _in_utc(local: str, zone: str) -> str:
    whole_seconds, point, fraction = local.partition(".")
    try:
        moment = datetime.strptime(whole_seconds + zone.upper(), "%Y-%m-%d %H:%M:%S%z")
        return f"{moment.astimezone(timezone.utc):%Y-%m-%d %H:%M:%S}{point}{fraction}+00:00"
    except (ValueError, OverflowError):  # It only looks like a date.
        return local + zone


def _clock(match: re.Match[str], days: int = 0) -> str:
    """The time as HH:MM:SS: 1:30 pm is 13:30:00, and 1:30 with one day is 25:30:00."""
    seconds = match["seconds"] or "00"
    if "." in seconds:
        seconds = seconds.rstrip("0").removesuffix(".")
    hours = int(match["hours"])
    if match["half"]:
        hours = hours % 12 + (12 if match["half"] == "pm" else 0)
    return f"{24 * days + hours:02}:{match['minutes']}:{seconds}"


def quoted(cell: str, longest: int = 60) -> str:
    """A cell for a message."""
    return repr(cell if len(cell) <= longest else cell[:longest] + "...")
