"""A class's grades as a CSV file, with a row for each hand-in."""

import csv
import io
import re
from collections.abc import Mapping

from .grades import Grade


def sheet(grades: Mapping[str, Grade]) -> bytes:
    """`grades` has the grade of each path, all for one exercise."""
    parts = next(iter(grades.values())).parts
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["file", *parts, "points", "out of", "first failure"])
    for path, grade in grades.items():
        credits = [int(part in grade.passed) for part in parts]
        first = "".join(f"{fault.part}: {fault.summary}" for fault in grade.faults[:1])
        writer.writerow([_as_text(path), *credits, sum(credits), len(parts), first])
    # Excel takes a file for UTF-8 only if it begins with a byte-order mark.
    encoding = "utf-8" if text.getvalue().isascii() else "utf-8-sig"
    return text.getvalue().encode(encoding, errors="backslashreplace")


def was_edited(data: bytes) -> bool:
    """Whether this is a sheet of ours with a column added, or with points that are not the sum."""
    text = data.decode("utf-8-sig", errors="replace")
    if "first failure" not in text.partition("\n")[0]:
        return False
    header, *rows = filter(None, csv.reader(io.StringIO(text, newline="")))
    if header[0] != "file" or header[-3:] != ["points", "out of", "first failure"]:
        return True
    return any(len(row) != len(header) or row[-3] != str(row[1:-3].count("1")) for row in rows)


def _as_text(path: str) -> str:
    """A spreadsheet takes =x.py for a formula, and a folder 007 or may-1 for a number or a date.

    With ./ in front it stays text, and is still the same path.
    """
    is_plain_file_name = re.fullmatch(r"\w.*\.(py|ipynb)", path)
    return path if is_plain_file_name or re.match(r"\.*[/\\]|[A-Za-z]:", path) else f"./{path}"
