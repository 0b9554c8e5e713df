"""Find a student's code in what they handed in: a Python file, a notebook, or a folder."""

from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path

from ..exercises.definition import Exercise

MAGIC = "%%grade"  # In a notebook, this and the exercise's name begin the cell with the answer.


@dataclass(frozen=True)
class HandIn:
    name: str  # for tracebacks
    source: str
    folder: Path  # It may import the student's other files from here.


def needs_nbformat(path: Path, exercise: Exercise) -> bool:
    """Whether `read_hand_in` will open a notebook."""
    if path.is_dir():
        return not (path / f"my_{exercise.stem}.py").exists() and any(path.glob("*.ipynb"))
    return path.suffix.lower() == ".ipynb"


def read_hand_in(path: Path, exercise: Exercise) -> HandIn:
    """Raises a ValueError that says why, if there is no code to be had."""
    try:
        if path.is_dir():
            path = _file_in(path, exercise)
        data = path.read_bytes()
    except OSError as error:
        raise ValueError(f"{path.name} cannot be read: {error.strerror}") from None
    if path.suffix.lower() == ".ipynb":
        source = _answer_cell(data, exercise)
    else:
        try:
            source = decode_source(data)  # as Python itself reads a file
        except (SyntaxError, ValueError):
            raise ValueError(f"{path.name} is not Python code saved as UTF-8") from None
    return HandIn(path.name, source, path.parent.absolute())


def _file_in(folder: Path, exercise: Exercise) -> Path:
    """The file that `s3vm-ref exercise` wrote, or else the one notebook with this exercise."""
    file = folder / f"my_{exercise.stem}.py"
    if file.exists():
        return file
    notebooks = [path for path in folder.glob("*.ipynb") if _has_answer(path, exercise)]
    if len(notebooks) != 1:
        raise ValueError(
            f"the folder has no {file.name}, and {len(notebooks)} notebooks with this exercise"
        )
    return notebooks[0]


def _has_answer(notebook: Path, exercise: Exercise) -> bool:
    try:
        return bool(_answer_cell(notebook.read_bytes(), exercise))
    except ValueError:
        return False


def _answer_cell(notebook: bytes, exercise: Exercise) -> str:
    """If the student made several attempts, the last one counts."""
    import nbformat  # Only now, so that a Python file is graded without the [course] extra.

    try:
        text = notebook.decode("utf-8-sig")
        cells = nbformat.reads(text, as_version=4).cells  # type: ignore[no-untyped-call]
        sources = [str(cell.source) for cell in cells if cell.cell_type == "code"]
    except Exception:  # nbformat raises errors of many types, according to the damage.
        raise ValueError("it is not a Jupyter notebook, or is damaged") from None
    for source in reversed(sources):
        first_line, _, code = source.lstrip().partition("\n")
        if first_line.split() == [MAGIC, exercise.name]:
            return "\n" + code  # so that the lines have their numbers in the cell
    raise ValueError(f"no cell of the notebook begins with {MAGIC} {exercise.name}")
