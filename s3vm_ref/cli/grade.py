"""s3vm-ref grade"""

import glob
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..base.extras import require
from ..base.validation import check_count, check_positive
from ..base.writing import check_outputs, write_whole
from ..course.exercises import EXERCISES
from ..course.exercises.definition import CASES
from ..course.grading.handins import needs_nbformat
from ..course.grading.sheet import sheet, was_edited
from ..course.grading.student_process import SECONDS
from .file_flags import output_file
from .terminal import DEFAULT

PURPOSE = "grade answers to one of the course's exercises, and explain what is wrong"
WARNING = "This runs the students' code with your rights. It is no sandbox."


def add_flags(parser: ArgumentParser) -> None:
    parser.epilog = WARNING
    add = parser.add_argument
    add("exercise", choices=EXERCISES, metavar="NAME", help="one of %(choices)s")
    add("files", nargs="+", metavar="FILE", help="a .py file, a notebook, or a student's folder")
    add("-o", "--out", type=output_file, help="write a CSV sheet, with a row for each FILE")
    add("--seed", type=int, default=0, help="of the odd inputs" + DEFAULT)
    add("--cases", type=int, default=CASES, help="the number of odd inputs" + DEFAULT)
    add("--timeout", type=float, default=SECONDS, help="seconds for one call" + DEFAULT)


def run(args: Namespace) -> int:
    require("check", "grade")
    from ..course.grading.grader import grade_path  # It imports Hypothesis.

    check_count("--cases", args.cases)
    check_positive("--timeout", args.timeout)
    check_count("--seed", args.seed, least=0)
    paths = [path for pattern in args.files for path in _matches(pattern)]
    if not any(map(os.path.exists, paths)):
        raise ValueError(f"there is no file or folder {paths[0]}")
    exercise = EXERCISES[args.exercise]
    if any(needs_nbformat(Path(path), exercise) for path in paths):
        require("course", "grading a notebook")  # Now, or each student would get 0 for it.
    if args.out and args.out.suffix.lower() in (".py", ".ipynb", ".xlsx"):
        raise ValueError(f"the sheet is a CSV file, so it cannot be named {args.out}")
    check_outputs({"--out": args.out}, inputs=paths, prints=True)
    if args.out and args.out.is_file() and was_edited(args.out.read_bytes()):
        raise ValueError(f"{args.out} was edited, and would be lost: give --out another name")

    grades = {}
    for path in dict.fromkeys(paths):
        grade = grade_path(exercise, Path(path), args.seed, args.cases, args.timeout)
        grades[path] = grade
        print(grade.headline(path) if args.out else grade.report(path) + "\n", flush=True)
    if args.out:
        write_whole(args.out, sheet(grades))
        print(f"Wrote {args.out}. {WARNING}")
        return 0
    return 1 if any(grade.faults for grade in grades.values()) else 0


def _matches(pattern: str) -> list[str]:
    """The paths that match, or else the pattern itself. Windows' shell does not expand *.py."""
    if os.path.exists(pattern):
        return [pattern]
    return sorted(glob.glob(pattern)) or [pattern]
