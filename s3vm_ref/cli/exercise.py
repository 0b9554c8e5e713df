"""s3vm-ref exercise"""

import ast
from argparse import ArgumentParser, Namespace
from importlib.resources import files

from ..course.starters import EXERCISES

PURPOSE = "write the starter file of one of the course's exercises"


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("exercise", choices=EXERCISES, metavar="NAME", help="one of %(choices)s")
    add(
        "--solution",
        action="store_true",
        help="write the textbook's answer instead, as one file that you can change and break",
    )


def run(args: Namespace) -> int:
    exercise, name = EXERCISES[args.exercise], args.exercise.replace("-", "_")
    source = files("s3vm_ref.course.starters").joinpath(f"{name}.py").read_text("utf-8")
    module, task = f"my_{name}", "Complete it"
    if args.solution:
        source = _solved(source, exercise.function)
        module, task = f"solved_{name}", "Change it as you like"
    grade = f"s3vm-ref check {exercise.component} --python {module}:{exercise.function}"
    grade += " --inputs rows --budget tiny" if exercise.from_rows else " --budget tiny"

    try:
        with open(f"{module}.py", "x", encoding="utf-8") as file:
            file.write(f"# To grade this file, run in its folder:\n#   {grade}\n{source}")
    except FileExistsError:
        raise ValueError(
            f"{module}.py exists, and is left as it is. For a new copy, rename or delete it"
        ) from None
    print(f"Wrote {module}.py. {task}, and grade it with:\n{grade}")
    return 0


def _solved(starter: str, function: str) -> str:
    """The function and all that it uses, in the textbook's words wherever the textbook has them."""
    unused = _definitions(starter)
    for path in files("s3vm_ref.textbook").iterdir():
        if path.name.endswith(".py"):
            unused |= _definitions(path.read_text("utf-8"))
    imports: set[str] = set()
    parts: list[str] = []

    def include(name: str) -> None:
        if name not in unused:  # It is built in, or included already.
            return
        text = unused.pop(name)
        for used in _global_names(text):
            include(used)
        if text.startswith(("import ", "from ")):
            imports.add(text)
        else:
            parts.append(text)

    include(function)
    head = f'"""{ast.get_docstring(ast.parse(starter))}\n"""\n\n' + "\n".join(sorted(imports))
    return "\n\n\n".join([head, *parts]) + "\n"


def _definitions(source: str) -> dict[str, str]:
    """The statement behind each of a module's names, but for those that it imports from us."""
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
