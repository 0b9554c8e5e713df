"""An exercise's code as text: its starter, the textbook's answer, and what it may import."""

import ast
from importlib.resources import files

from .exercises.definition import Exercise

# Small tools that any hand-in may import, unless its task is to write them.
TOOLS = {
    ("s3vm_ref.textbook.kernels", "distances"),
    ("s3vm_ref.textbook.quadratic", "minimise_quadratic"),
    ("s3vm_ref.textbook.svm", "score"),
    ("s3vm_ref.textbook.svm", "sign"),
}


def starter(exercise: Exercise) -> str:
    text = files("s3vm_ref.course.starters").joinpath(f"{exercise.stem}.py").read_text("utf-8")
    return text.replace("  # noqa: F401", "")  # That is for our linter, and not for a student.


def allowed_imports(exercise: Exercise) -> list[tuple[str, str]]:
    """The module and the name of all that a hand-in may take from this package."""
    imported = {
        (node.module, alias.name)
        for node in ast.parse(starter(exercise)).body
        if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith("s3vm_ref")
        for alias in node.names
    }
    to_write = {part.function for part in exercise.parts}
    return sorted((module, name) for module, name in imported | TOOLS if name not in to_write)


def solution(exercise: Exercise) -> str:
    """The starter's function and all that it uses, in the textbook's words where it has them."""
    package = files("s3vm_ref")
    paths = [path for path in package.joinpath("textbook").iterdir() if path.name.endswith(".py")]
    if exercise.answer_file:
        paths.append(package.joinpath(exercise.answer_file))
    unused = _definitions(starter(exercise))
    for path in paths:
        unused |= _definitions(path.read_text("utf-8"))
    imports: set[str] = set()
    definitions: list[str] = []

    def include(name: str) -> None:
        """Add the statement that defines this name, after those that it needs."""
        if name not in unused:  # It is built in, or included already.
            return
        text = unused.pop(name)
        for used in _global_names(text):
            include(used)
        if text.startswith(("import ", "from ")):
            imports.add(text)
        else:
            definitions.append(text)

    include(exercise.function)
    task = ast.get_docstring(ast.parse(starter(exercise)))
    head = f'"""{task}\n"""\n\n' + "\n".join(sorted(imports))
    return "\n\n\n".join([head, *definitions]) + "\n"


def _definitions(source: str) -> dict[str, str]:
    """The text of the def, assignment or import that makes each of a module's names.

    Imports from s3vm_ref are left out, so that a solution gets the definitions themselves.
    """
    found = {}
    for node in ast.parse(source).body:
        text = ast.get_source_segment(source, node) or ""
        match node:
            case ast.FunctionDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
                found[name] = text
            case ast.Import() | ast.ImportFrom(level=0) if "s3vm_ref" not in text:
                found |= {alias.asname or alias.name: text for alias in node.names}
    return found


def _global_names(statement: str) -> list[str]:
    """The names that a statement reads and does not bind."""
    nodes = list(ast.walk(ast.parse(statement)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return [name.id for name in names if name.id not in bound]
