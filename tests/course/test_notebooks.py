"""Every notebook runs in a real kernel, and shows what its chapter says that it shows."""

import base64
import copy
import doctest
import re

import nbformat
import pytest
from nbclient import NotebookClient

from s3vm_ref.course.exercises import EXERCISES
from s3vm_ref.course.notebooks import FOLDER, notebooks

from ..helpers import ROOT

NOTEBOOKS = {name: nbformat.reads(data.decode(), 4) for name, data in notebooks().items()}
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def cells(kind, notebook):
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def shown(cell):
    texts = (out.get("text") or out.data["text/plain"] + "\n" for out in cell.outputs)
    return "".join(texts)


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    """The notebooks after a run. They share a kernel, which forgets its variables between them."""
    copies, joined = copy.deepcopy(NOTEBOOKS), nbformat.v4.new_notebook()
    # The starter of `repair` fails on an odd input, and making that smaller takes seconds.
    unshrunk = "from s3vm_ref.testing.engine import shrink; shrink.SHRINK_SECONDS = 0"
    joined.cells.append(nbformat.v4.new_code_cell(unshrunk))
    for notebook in copies.values():
        joined.cells += [nbformat.v4.new_code_cell("%reset -f"), *cells("code", notebook)]
    folder = tmp_path_factory.mktemp("notebooks")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(tmp_path_factory.mktemp("ipython")))
        NotebookClient(joined, kernel_name="python3").execute(cwd=str(folder))
    assert list(folder.iterdir()) == []
    return copies


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_runs_and_gives_the_chapters_outputs(ran, name):
    nbformat.validate(NOTEBOOKS[name])
    for before, after in zip(cells("code", NOTEBOOKS[name]), cells("code", ran[name])):
        assert after.execution_count
        if before.source.startswith("%%grade"):
            assert shown(after).startswith("FAILED: this cell")
            assert "not written yet" in shown(after) or "%%grade repair" in before.source
        elif "Playground(" in before.source:
            assert "application/vnd.jupyter.widget-view+json" in after.outputs[0].data
        else:
            assert doctest.OutputChecker().check_output(shown(before), shown(after), FLAGS)


def test_each_exercise_has_one_cell():
    sources = [cell.source for notebook in NOTEBOOKS.values() for cell in cells("code", notebook)]
    graded = [source.split()[1] for source in sources if source.startswith("%%grade")]
    assert sorted(graded) == sorted(EXERCISES)


def test_the_pictures_are_inside_the_notebooks():
    attached = {}
    for cell in (cell for notebook in NOTEBOOKS.values() for cell in cells("markdown", notebook)):
        for name in re.findall(r"!\[[^]]*\]\(([^)]*)\)", cell.source):
            picture = cell.attachments[name.removeprefix("attachment:")]
            attached[name] = base64.b64decode(picture["image/png"])
    pictures = (ROOT / "docs" / "course" / "pictures").iterdir()
    assert attached == {f"attachment:{path.name}": path.read_bytes() for path in pictures}


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_links_lead_to_notebooks_and_no_markup_of_the_pages_is_left(name):
    text = "\n".join(cell.source for cell in cells("markdown", NOTEBOOKS[name]))
    assert not re.search(r"```(math|pycon|py)\n|<!--|\]\([^)]*\.(md|py)\b", text)
    for target, anchor in re.findall(r"\]\((?!attachment:|https?:)([^)#\s]*)#?([^)]*)\)", text):
        there = "\n".join(cell.source for cell in cells("markdown", NOTEBOOKS[target or name]))
        headings = [heading.replace(" ", "-") for heading in re.findall(r"^#+ (.*)", there, re.M)]
        assert anchor in ["", *headings]


def test_every_chapter_has_a_notebook():
    chapters = {page.stem for page in FOLDER.glob("[0-9]*.md")}
    assert len(chapters) == 12
    assert {f"{chapter}.ipynb" for chapter in chapters} <= set(NOTEBOOKS)


def test_a_link_into_another_notebook_names_its_section_and_a_restart_is_explained():
    def text(name):
        return "\n".join(cell.source for cell in cells("markdown", NOTEBOOKS[name]))

    assert "(section “The search”)](3-tsvm.ipynb#The-search)" in text("playground.ipynb")
    assert "model not found" in text("playground.ipynb")
    assert "Cell magic `%%grade` not found" in text("3-tsvm.ipynb")
