"""Turn the chapters, which are Markdown pages, into Jupyter notebooks.

A page's Python session becomes code cells, with the outputs that the page shows. The commands that
write and grade a starter become one cell with that starter. Pictures go inside the notebook.
"""

# nbformat has no annotations.
# mypy: allow-untyped-calls

import base64
import doctest
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from .exercises import EXERCISES
from .grading.handins import MAGIC
from .sources import starter

# A wheel has the pages inside the package, and a checkout has them among the docs.
SHIPPED = Path(__file__).parent / "chapters"
FOLDER = SHIPPED if SHIPPED.is_dir() else Path(__file__).parents[2] / "docs" / "course"
NOT_FOR_STUDENTS = ["teaching.md"]
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}

# The blocks that become code cells. The others, such as the textbook's code, are there to be read.
RUNNABLE = re.compile(r"^```(?:pycon\n(.*?)|sh\n(s3vm-ref exercise \S+\n.*?))^```$", re.M | re.S)
PICTURE = re.compile(r"(?<=\]\()pictures/([^)]+)")
LINK = re.compile(r"(?<!!)\[([^][]+)\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)")


def notebooks() -> dict[str, bytes]:
    """The name and the content of each notebook."""
    pages = [page for page in sorted(FOLDER.glob("*.md")) if page.name not in NOT_FOR_STUDENTS]
    return {notebook_name(page.name): _notebook(page) for page in pages}


def notebook_name(page: str) -> str:
    return "0-start.ipynb" if page == "README.md" else page.removesuffix(".md") + ".ipynb"


def _notebook(page: Path) -> bytes:
    text, cells = page.read_text("utf-8"), list[NotebookNode]()
    done = 0  # The text before this position is in cells already.
    for block in RUNNABLE.finditer(text):
        cells += _text_cells(text[done : block.start()], page)
        session, commands = block.groups()
        cells += _session_cells(session) if session else _exercise_cells(commands)
        done = block.end()
    cells += _text_cells(text[done:], page)
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    return str(nbformat.writes(notebook)).encode()


def _code_cell(source: str, printed: str = "") -> NotebookNode:
    outputs = [new_output("stream", text=printed)] if printed else []
    cell: NotebookNode = new_code_cell(source.strip(), outputs=outputs)
    return cell


def _text_cells(text: str, page: Path) -> Iterator[NotebookNode]:
    """A cell for each section, with its formulas, code, links and pictures in Jupyter's form."""
    text = re.sub(r"^```math\n(.*?)^```$", r"$$\n\1$$", text, flags=re.M | re.S)
    # A quotation of the textbook follows a comment such as <!-- textbook/svm.py: svm -->.
    text = re.sub(r"^<!--.*-->\n```py$", "```python", text, flags=re.M)
    text = LINK.sub(lambda link: _link(page, *link.groups()), text)
    for section in re.split(r"^(?=## )", text, flags=re.M):
        if section.strip():
            cell = new_markdown_cell(PICTURE.sub(r"attachment:\1", section.strip()))
            if pictures := PICTURE.findall(section):
                cell["attachments"] = {name: _attachment(name) for name in pictures}
            yield cell


def _attachment(picture: str) -> dict[str, str]:
    return {"image/png": base64.b64encode((FOLDER / "pictures" / picture).read_bytes()).decode()}


def _link(page: Path, words: str, target: str, section: str | None) -> str:
    """What the link [words](target#section) on this page becomes in a notebook.

    A link to a chapter leads to its notebook. Any other file is only named, as it is not here.
    """
    if target.startswith("../") or target in NOT_FOR_STUDENTS:
        path = posixpath.normpath(f"docs/course/{target}")
        return words if path in words else f"{words} (`{path}` in the project's source)"
    address = notebook_name(target) if target else ""
    if section:
        heading = _heading(FOLDER / (target or page.name), section)
        address += "#" + heading.replace(" ", "-")  # Jupyter keeps a heading's letters as they are.
        # Jupyter opens another notebook at its top, so the reader must know where to scroll.
        if target and heading.lower() != words.lower():
            words += f" (section “{heading}”)"
    return f"[{words}]({address})"


def _heading(page: Path, section: str) -> str:
    """The heading that GitHub links to as #section: "by-hand" gives "By hand"."""
    headings: list[str] = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return next(
        h for h in headings if re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) == section
    )


def _session_cells(session: str) -> Iterator[NotebookNode]:
    """A cell ends wherever the page shows an output, since Jupyter shows only a last value."""
    source = ""
    for example in doctest.DocTestParser().get_examples(session):
        source += example.source
        if example.want:
            # An output that the page cuts short with ... is left for the student's own run.
            yield _code_cell(source, "" if "..." in example.want else example.want)
            source = ""
    if source:
        yield _code_cell(source)


def _exercise_cells(commands: str) -> Iterator[NotebookNode]:
    yield new_markdown_cell(
        f"Run the next cell first. Run it again if Jupyter says “Cell magic `{MAGIC}` not found”, "
        "as it does after a restart."
    )
    yield _code_cell("%reload_ext s3vm_ref.course.magic")
    for name in re.findall(r"s3vm-ref exercise (\S+)", commands):
        yield _code_cell(f"{MAGIC} {name}\n{starter(EXERCISES[name])}")
