"""`grade`, `course` and `problems`, as a teacher and a student use them."""

import csv
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import nbformat
import pytest

from s3vm_ref.base import extras
from s3vm_ref.course.exercises import EXERCISES
from s3vm_ref.course.grading.grades import Grade
from s3vm_ref.course.grading.sheet import sheet
from s3vm_ref.course.sources import solution

RIGHT = solution(EXERCISES["s3vm-c"])


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def rows_of(data):
    return list(csv.DictReader(data.decode("utf-8-sig").splitlines()))


def notebook(*cells):
    code_cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
    return nbformat.writes(nbformat.v4.new_notebook(cells=code_cells))


# Each hand-in, with its points and some words of its first failure.
CLASS = {
    "a syntax error.py": ("def s3vm_c(:", 0, "SyntaxError in line 1"),
    "loop.py": (RIGHT + "\nwhile True: print('again')", 0, "stopped after 2 s"),
    "late loop.py": (
        RIGHT.replace("    labels = all", "    while len(y_svm) > 5: pass\n    labels = all"),
        2,
        "odd inputs: it was stopped",
    ),
    "exit.py": ("import sys\nsys.exit(0)", 0, "SystemExit"),
    "crash.py": ("import os\nos._exit(0)", 0, "crashed"),
    "shouts.py": ("raise ValueError('a\\0b\\n' * 10**5)", 0, "ValueError: a b a b"),
    "asks.py": ("input()", 0, "EOFError"),
    "imports.py": ("from s3vm_ref.textbook.rules import s3vm_c", 0, "the library's work"),
    "imports late.py": (
        "import importlib\n"
        "def s3vm_c(*a): return importlib.import_module('s3vm_ref').selection.s3vm_c(*a).labels",
        0,
        "the library's work",
    ),
    "imports the solution.py": ("from solved_s3vm_c import s3vm_c", 0, "the library's work"),
    "wrong.py": (RIGHT.replace("cf_s3vm > cf_svm", "cf_s3vm >= cf_svm"), 0, "should be [1 1 1 -1"),
    "json.py": (RIGHT + "\nopen('litter', 'w').close()\nimport json\njson.dumps(1)", 3, ""),
    "Zoë, from Notepad.py": (b"\xef\xbb\xbf" + RIGHT.replace("\n", "\r\n").encode(), 3, ""),
    "latin.py": ("# é".encode("latin-1"), 0, "UTF-8"),
    "twice.ipynb": (notebook("%%grade s3vm-c\n(", "%%grade s3vm-c\n" + RIGHT, "1 / 0"), 3, ""),
    "other.ipynb": (notebook("%%grade dual\n"), 0, "no cell"),
    "damaged.ipynb": ("{", 0, "damaged"),
    "a list.ipynb": ("[]", 0, "damaged"),
}


def test_each_hand_in_gets_its_row_whatever_the_others_do(cli):
    files = {name: content for name, (content, _, _) in CLASS.items()}
    files |= {"solved_s3vm_c.py": RIGHT, "007/mine.py": RIGHT}
    files["007/my_s3vm_c.py"] = "from mine import s3vm_c\nfrom s3vm_ref.textbook.svm import sign"
    write(files)
    flags = "-o", "grades.csv", "--timeout", 2, "--cases", 20
    assert cli("grade", "s3vm-c", *CLASS, "007", "missing.py", *flags).status == 0

    rows = {row["file"]: row for row in rows_of(Path("grades.csv").read_bytes())}
    expected = CLASS | {"./007": ("", 3, ""), "missing.py": ("", 0, "cannot be read")}
    assert list(rows) == list(expected)
    for name, (_, points, failure) in expected.items():
        row = rows[name]
        credits = [int(row[part]) for part in ("the worked example", "s3vm_c", "odd inputs")]
        assert (sum(credits), int(row["points"]), row["out of"]) == (points, points, "3"), row
        assert failure in row["first failure"]
        assert bool(failure) == bool(row["first failure"])
    left = {path.as_posix() for path in Path().rglob("*") if path.is_file()}
    assert left == {*files, "grades.csv"}


@pytest.mark.parametrize("path", ["=1+1.py", "+a.py", "-a.py", "@a.py", "\t=a.py", "007", "may-1"])
def test_a_name_that_a_spreadsheet_would_change_stays_text_and_the_same_path(path):
    (row,) = rows_of(sheet({path: Grade(["a"], ["a"], [])}))
    assert row["file"] == f"./{path}"


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["none.py"], "no file or folder none.py"),
        (["a.txt", "-o", "a.txt"], "is an input"),
        (["a.txt", "-o", "classmate.py"], "CSV"),
        (["a.txt", "-o", "nowhere/grades.csv"], "folder that exists"),
        (["a.txt", "--timeout", "0"], "--timeout"),
    ],
)
def test_a_teachers_slip_is_refused_before_any_grading(cli, argv, message):
    write({"a.txt": RIGHT})
    done = cli("grade", "s3vm-c", *argv)
    assert (done.status, done.out, Path("a.txt").read_text()) == (2, "", RIGHT)
    assert message in done.err


def test_course_keeps_a_students_work_and_restores_what_is_missing(cli):
    assert cli("course", "new/course").status == 0
    worked, lost = Path("new/course/1-margin.ipynb"), Path("new/course/2-kernels.ipynb")
    worked.write_text("my work")
    lost.unlink()
    done = cli("course", "new/course")
    assert (done.status, worked.read_text(), lost.exists()) == (0, "my work", True)
    assert "Wrote 1 of" in done.out
    assert "distances is not written" in cli("grade", "kernels", "new/course").out
    assert cli("course", worked).status == 2


def test_only_notebooks_need_the_course_extra(cli, monkeypatch):
    monkeypatch.setitem(extras.MODULES, "course", ["a_module_that_is_not_installed"])
    write({"mine.py": RIGHT, "ann/7.ipynb": notebook(f"%%grade s3vm-c\n{RIGHT}")})
    assert cli("grade", "s3vm-c", "mine.py", "--cases", 1).status == 0
    for command in ("course new", "grade s3vm-c mine.py ann", "grade s3vm-c ann/7.ipynb"):
        done = cli(*command.split())
        assert (done.status, done.out) == (2, "")
        assert 'pip install "s3vm-ref[course]"' in done.err


def test_problems_keeps_the_keys_apart_and_never_mixes_two_seeds(cli):
    assert cli("problems", "a/b", "007", "--seed", 5, "--chapters", 4, "-o", "week").status == 0
    sheet, key = (Path("week", folder, "a_b.md").read_text() for folder in ("sheets", "keys"))
    assert "**" not in sheet
    assert cli("problems", "a/b", "--seed", 5, "--chapters", 4, "--key").out == key + "\n"
    assert cli("problems", "a/b", "late", "--seed", 5, "--chapters", 4, "-o", "week").status == 0
    assert cli("problems", "007", "later", "--seed", 6, "--chapters", 4, "-o", "week").status == 2
    assert {path.stem for path in Path("week/keys").iterdir()} == {"a_b", "007", "late"}
    assert "share a sheet" in cli("problems", "Lee", "lee", "-o", "other").err


@pytest.mark.parametrize("ending", [" \n", "\r\n"])
def test_the_answer_is_found_in_a_folder_however_its_line_ends(cli, ending):
    write({"ann/7.ipynb": notebook(f"%%grade s3vm-c{ending}{RIGHT}"), "ann/other.ipynb": "{"})
    assert cli("grade", "s3vm-c", "ann", "--cases", 1).status == 0


@pytest.mark.skipif(not Path("/proc").exists(), reason="reads /proc")
def test_a_process_that_a_hand_in_started_ends_with_it(cli, tmp_path):
    code = f"""import subprocess, time
open({str(tmp_path / "pid")!r}, "w").write(str(subprocess.Popen(["sleep", "60"]).pid))
time.sleep(60)"""
    write({"mine.py": code})
    assert "stopped after" in cli("grade", "s3vm-c", "mine.py", "--timeout", 2).out
    with suppress(FileNotFoundError, ProcessLookupError):  # If it is still listed, it is dead.
        assert Path(f"/proc/{Path('pid').read_text()}/cmdline").read_text() == ""


def test_a_sheet_with_the_teachers_changes_is_not_replaced(cli):
    write({"mine.py": RIGHT})
    command = "grade", "s3vm-c", "mine.py", "--cases", 1, "-o", "grades.csv"
    assert [cli(*command).status for _ in range(2)] == [0, 0]
    written = Path("grades.csv").read_text()
    for edited in (written.replace(",3,3,", ",2,3,"), written.replace("\n", ",remark\n")):
        Path("grades.csv").write_text(edited)
        assert (cli(*command).status, Path("grades.csv").read_text()) == (2, edited)


def test_any_name_gets_its_sheet_and_stays_text(cli):
    assert cli("problems", "Con", "nul.x", "--chapters", 1, "-o", "out").status == 0
    assert sorted(path.name for path in Path("out/sheets").iterdir()) == ["_Con.md", "_nul.x.md"]
    command = [sys.executable, "-m", "s3vm_ref", "problems", "Łukasz *<b>", "--chapters", "1"]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert done.stdout.decode().startswith("# Problems for Łukasz \\*\\<b\\>\n")
