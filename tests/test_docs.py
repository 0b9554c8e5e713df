"""Every example in the README and the docs.

A `pycon` block is a doctest, a `console` block is run and its output compared, and a `python` block
is a test file. An `sh` block installs or runs for minutes, so only its flags and files are checked.
A `py` block that begins with a comment such as `# mine.py` is saved for its page's examples.
Building the site checks the links.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from matplotlib import pyplot

from s3vm_ref.cli.arguments import build_parser
from s3vm_ref.testing import COMPONENTS, Invariant

from .excerpts import EXCERPT, refreshed
from .helpers import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), ROOT / "datasets" / "README.md"]
PAGES.append(ROOT / "CHANGELOG.md")
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"), re.M | re.S)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=name_of)


@pytest.fixture
def page():
    """For the tests that are of no one page."""
    return PAGES[0]


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch, page):
    for block in blocks(page, "py"):
        if name := re.match(r"# (\w+)\.py\n", block):
            (tmp_path / f"{name[1]}.py").write_text(block, encoding="utf-8")
            monkeypatch.delitem(sys.modules, name[1], raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)


@pages_with("pycon")
def test_python_sessions(page):
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    failed, attempted = doctest.DocTestRunner(verbose=False, optionflags=FLAGS).run(test)
    pyplot.close("all")
    assert failed == 0 < attempted


@pages_with("python")
def test_test_files(page):
    for block in blocks(page, "python"):
        names = {}
        exec(block, names)
        (test,) = (value for name, value in names.items() if name.startswith("test_"))
        test()


@pages_with("console")
def test_shell_sessions(page):
    session = "".join(blocks(page, "console"))
    if "$ cc " in session and not shutil.which("cc"):
        pytest.skip("needs a C compiler")
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.M):
        done = subprocess.run(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        assert doctest.OutputChecker().check_output(expected, done.stdout, FLAGS), done.stdout
        assert done.returncode == bool(re.search("^FAILED", expected, re.M))


@pages_with("sh")
def test_long_commands_have_real_flags_and_files(page):
    for command in re.split(r"\n|&&", "".join(blocks(page, "sh"))):
        words = shlex.split(command, comments=True)
        if words[:1] == ["s3vm-ref"]:
            build_parser().parse_args(words[1 : words.index(">") if ">" in words else None])
        assert all((ROOT / word).exists() for word in words if word.startswith("tests/"))


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_link_that_names_a_function_leads_to_its_file(page):
    for name, target in re.findall(r"\[`(\w+)`\]\(([^)]+\.py)\)", page.read_text("utf-8")):
        assert re.search(rf"(def|class) {name}\b", (page.parent / target).read_text("utf-8")), name


@pages_with("py")
def test_excerpts_are_the_textbooks_code(page):
    text = page.read_text(encoding="utf-8")
    assert text == refreshed(text), "run python tests/excerpts.py"
    if page.parent.name == "course":
        assert len(EXCERPT.findall(text)) == len(blocks(page, "py"))


def test_one_script_draws_the_pictures_that_the_course_shows(tmp_path):
    course = ROOT / "docs" / "course"
    subprocess.run([sys.executable, course / "draw", tmp_path], check=True)
    text = "".join(page.read_text(encoding="utf-8") for page in course.glob("*.md"))
    shown = set(re.findall(r"\(pictures/(.*?)\)", text))
    assert shown == {path.name for path in tmp_path.glob("*.png")}
    assert shown == {path.name for path in course.glob("pictures/*")}


def test_every_invariant_and_signature_is_documented():
    page = (ROOT / "docs" / "checking.md").read_text(encoding="utf-8")
    for invariant in Invariant:
        statement, source = (text.replace("|", r"\|") for text in invariant.value)
        assert f"| `{invariant.name}` | {statement} | {source} |" in page
    for c in COMPONENTS.values():
        assert f"| `{c.name}` | `{', '.join(c.inputs)}` | `{', '.join(c.outputs)}` |" in page


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [
        page.name for page in ROOT.glob("docs/*.md") if f"({name_of(page)})" not in readme
    ] == []
