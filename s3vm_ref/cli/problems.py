"""s3vm-ref problems"""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..course.problems import MAKERS, problem_sheet
from ..tables.documents.output import open_output
from .course import write_into
from .terminal import DEFAULT

PURPOSE = "set each student problems to work by hand, with a key for the teacher"
# Windows takes a file such as con.md for a device.
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *\.", re.IGNORECASE)


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("students", nargs="+", metavar="STUDENT", help="a name or a number, in quotes if need be")
    add("--seed", type=int, default=0, help="keep it secret, since it gives the key" + DEFAULT)
    add("--chapters", nargs="+", type=int, choices=MAKERS, metavar="N", help="default: all")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--key", action="store_true", help="print the problems with their answers")
    where("-o", "--out", type=Path, metavar="DIR", help="write DIR/sheets and DIR/keys instead")


def run(args: Namespace) -> int:
    chapters = args.chapters or list(MAKERS)
    students = [student.strip() for student in args.students]
    if not all(students):
        raise ValueError("a student's name is empty")
    if args.out is None:
        sheets = (problem_sheet(name, chapters, args.seed, args.key) for name in students)
        with open_output(None) as file:  # in UTF-8, as the files are, whatever the system's default
            file.write(("\n".join(sheets) + "\n").encode())
        return 0

    files = _file_names(students)
    pages = {
        f"{folder}/{file}": problem_sheet(student, chapters, args.seed, key).encode()
        for folder, key in (("sheets", False), ("keys", True))
        for student, file in files.items()
    }
    # With an old sheet kept beside a new key, the key could be for other numbers.
    for name, page in pages.items():
        if (args.out / name).exists() and (args.out / name).read_bytes() != page:
            raise ValueError(f"{args.out / name} exists and differs: choose another folder")
    write_into(args.out, pages)
    return 0


def _file_names(students: list[str]) -> dict[str, str]:
    """Each student's file name. Every system allows it, and no two differ only in case."""
    files, owners = {}, dict[str, str]()
    for student in students:
        name = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", student) + ".md"
        if _WINDOWS_DEVICE.match(name):
            name = "_" + name
        if other := owners.get(name.casefold()):
            raise ValueError(f"{other} and {student} would share a sheet: add a number to one")
        owners[name.casefold()] = student
        files[student] = name
    return files
