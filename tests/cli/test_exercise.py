"""The course's exercises: the files that are written, and each break fails as its page says."""

import ast
import re
import runpy
import shlex
from pathlib import Path

import numpy as np
import pytest

from s3vm_ref import testing
from s3vm_ref.course.exercises import EXERCISES
from s3vm_ref.textbook.kernels import distances

from ..helpers import ROOT, column

PAGES = {page.stem: page.read_text("utf-8") for page in sorted(ROOT.glob("docs/course/*.md"))}
BREAK = re.compile(r"```diff\n-(.*)\n\+(.*)\n```\s+<details><summary>Answer</summary>\s+`?(\w+)")
BREAKS = [
    pytest.param(
        re.findall(r"exercise (\S+) --solution", text[: match.start()])[-1],
        *match.groups(),
        id=f"{page}-{match[3]}",
    )
    for page, text in PAGES.items()
    for match in BREAK.finditer(text)
]


@pytest.fixture(autouse=True)
def unshrunk(monkeypatch):
    monkeypatch.setattr(testing.engine.shrink, "SHRINK_SECONDS", 0)


@pytest.fixture
def write(cli):
    """Run `exercise`, and return the file that it wrote."""

    def run(*argv):
        assert cli("exercise", *argv).status == 0
        (path,) = Path().glob("*.py")
        return path

    return run


def command_in(path):
    return path.read_text("utf-8").splitlines()[1].lstrip("# ")


def broken_invariant(name, path, **options):
    """Check a file in this process. "None" for a pass."""
    exercise = EXERCISES[name]
    check = getattr(testing, f"check_{exercise.component.replace('-', '_')}")
    candidate = runpy.run_path(str(path))[exercise.function]
    try:
        report = check(candidate, budget="tiny", **exercise.check_options, **options)
    except testing.CheckFailure as failure:
        return failure.invariant.name
    assert report.non_trivial > 0
    return "None"


def change(path, old, new):
    text = path.read_text("utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), "utf-8")


def signatures(path):
    nodes = ast.parse(path.read_text("utf-8")).body
    return {(n.name, ast.unparse(n.args)) for n in nodes if isinstance(n, ast.FunctionDef)}


@pytest.mark.parametrize("name", EXERCISES)
def test_a_solution_completes_its_starter_and_stands_alone(write, name):
    starter = write(name).rename("starter")
    solution = write(name, "--solution")
    assert signatures(starter) <= signatures(solution)
    assert "from s3vm_ref" not in solution.read_text("utf-8")


@pytest.mark.parametrize(("name", "old", "new", "invariant"), BREAKS)
def test_a_break_fails_the_invariant_that_its_answer_names(write, name, old, new, invariant):
    path = write(name, "--solution")
    change(path, f"\n{old}\n", f"\n{new}\n")
    assert broken_invariant(name, path, cases=60 if invariant == "None" else 300) == invariant


REPAIRS = [
    ("epsilon * len(t)", "epsilon * len(D)"),
    ("t[B] > y_svm", "t[B] >= y_svm"),
    (">= epsilon *", ">= __import__('fractions').Fraction(str(epsilon)) *"),
]


@pytest.mark.parametrize("left", [0, 1, 2, None])
def test_the_repair_passes_only_when_all_three_bugs_are_mended(write, left):
    path = write("repair")
    for bug, repair in enumerate(REPAIRS):
        if bug != left:
            change(path, *repair)
    invariant = broken_invariant("repair", path, cases=300 if left in (0, 1) else 20)
    assert invariant in (["None"] if left is None else ["ONLY_B", "ONE_VOTE"])


def test_the_repair_starts_out_right_on_the_worked_example(write):
    s3vm_us, X = runpy.run_path(str(write("repair")))["s3vm_us"], column(0, 21, 1, 3, 6, 10, 16)
    y_svm, y_s3vm = np.array([[1, -1, 1, -1, -1], [1, 1, -1, 1, 1]])
    assert s3vm_us(y_svm, y_s3vm, [1, -1], distances(X, X), 0.25).tolist() == [1, 1, -1, 1, -1]


@pytest.mark.parametrize("name", EXERCISES)
def test_a_chapter_sets_each_exercise_with_the_command_that_grades_it(write, name):
    assert f"s3vm-ref exercise {name}\n{command_in(write(name))}\n" in "".join(PAGES.values())


@pytest.mark.parametrize("page", [page for page in PAGES if page[1] == "-"])
def test_chapters_1_to_9_have_breaks_and_an_answer_to_each(page):
    assert len(BREAK.findall(PAGES[page])) == PAGES[page].count("```diff") > 0


@pytest.mark.parametrize("name", ["kernels", "audit"])
def test_the_printed_command_grades_the_file(cli, name):
    command = cli("exercise", name, "--solution").out.splitlines()[-1]
    done = cli(*shlex.split(command)[1:], "--cases", 20)
    assert (done.status, done.out[:6]) == (0, "PASSED")


@pytest.mark.parametrize("flags", [(), ("--solution",)])
def test_a_students_file_is_never_overwritten(cli, write, flags):
    path = write("dual", *flags)
    path.write_text("my work")
    done = cli("exercise", "dual", *flags)
    assert (done.status, done.out, path.read_text()) == (2, "", "my work")
    assert f"{path} exists" in done.err
