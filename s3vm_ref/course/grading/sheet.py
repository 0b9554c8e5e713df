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
        first = f"{grade.faults[0].part}: {grade.faults[0].summary}" if grade.faults else ""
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
    # A row has the file, a 0 or 1 for each part, and then those three columns.
    return any(len(row) != len(header) or row[-3] != str(row[1:-3].count("1")) for row in rows)


def _as_text(path: str) -> str:
    """The path, with ./ in front if a spreadsheet might not keep it as text.

    It would take =x.py for a formula, and a folder 007 or may-1 for a number or a date.
    """
    is_plain_file_name = re.fullmatch(r"\w.*\.(py|ipynb)", path)
    starts_as_path = re.match(r"\.*[/\\]|[A-Za-z]:", path)  # such as /, ../ or C:
    return path if is_plain_file_name or starts_as_path else f"./{path}"
