"""Problems to work by hand: one for each chapter, with other numbers for each student.

Where no other reason is given, a range is small to keep the arithmetic short. A change to any
range changes the problem that a name and a seed give, and so spoils the keys of sheets already set.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from random import Random
from textwrap import fill

from . import beyond, machines, rules, structures
from .wording import HandProblem, in_words

# Each makes its chapter's problem from random numbers, or returns None if they make a poor one.
MAKERS: dict[int, Callable[[Random], HandProblem | None]] = {
    1: machines.margin,
    2: machines.kernel,
    3: machines.transduction,
    4: structures.clusters,
    5: structures.propagation,
    6: structures.tree,
    7: rules.three_rules,
    8: rules.safety,
    9: machines.certificate,
    10: beyond.evidence,
    11: beyond.audit,
    12: rules.whole,
}
WIDTH = 100  # characters in a line of a sheet


def problem_for(student: str, chapter: int, seed: int) -> HandProblem:
    """The same arguments always give the same problem, so a key can be made again later."""
    # Systems differ in how they store an accented letter. NFC makes those ways one.
    random = Random(f"{seed} {chapter} {unicodedata.normalize('NFC', student)}")
    while True:
        if problem := MAKERS[chapter](random):
            return problem


def problem_sheet(student: str, chapters: Sequence[int], seed: int, key: bool = False) -> str:
    """A Markdown page. It does not show the seed, with which anybody can make the key."""
    # Put a backslash before each character that Markdown would take for formatting.
    name = re.sub(r"[\\`*_<>\[\]&#|~$]", r"\\\g<0>", " ".join(student.split()))
    lines = [f"# {'Key' if key else 'Problems'} for {name}", ""]
    lines += ["Show your working. Give a number as a fraction, or to three decimals.", ""]
    for chapter in chapters:
        problem = problem_for(student, chapter, seed)
        lines += [f"## Chapter {chapter}", "", fill(problem.setting, WIDTH), ""]
        if problem.table:
            rows = [[title, *map(in_words, values)] for title, values in problem.table.items()]
            rows.insert(1, ["---"] * len(rows[0]))
            lines += [*(f"| {' | '.join(row)} |" for row in rows), ""]
        for number, (question, answer) in enumerate(problem.answers.items(), start=1):
            lines.append(f"{number}. {question}" + (f" **{in_words(answer)}**" if key else ""))
        lines.append("")
    return "\n".join(lines)
