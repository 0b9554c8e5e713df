"""Imports run one way only, and the core needs nothing but NumPy and cvxopt."""

import ast
import configparser
import sys
from importlib.util import resolve_name

import pytest

from .helpers import ROOT

CORE = [
    "textbook",
    "arrays progress validation files bundled kernels scaling numerals cells columns",
    "structure",
    "svm",
    "selection",
    "pipeline",
    "induction sampling suggestions accuracy saving",
    "__init__",
]
LAYERS = [*CORE, "estimators cross_validation plots", "testing", "experiments", "cli", "__main__"]
LEVEL = {part: level for level, layer in enumerate(LAYERS) for part in layer.split()}
FILES = sorted(path.relative_to(ROOT) for path in (ROOT / "s3vm_ref").rglob("*.py"))


def imports(path):
    for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), ".".join(path.parts[:-1]))
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("path", FILES, ids=str)
def test_a_file_imports_only_from_its_own_layer_or_below(path):
    level = LEVEL[path.parts[1].removesuffix(".py")]
    for name in imports(path):
        package, *inner = name.split(".")
        if package == "s3vm_ref":
            assert LEVEL.get(inner[0], LEVEL["__init__"]) <= level, name
        elif level < len(CORE):
            reads_sparse_rows = (path.name, package) == ("saving.py", "scipy")
            assert reads_sparse_rows or package in {*sys.stdlib_module_names, "numpy", "cvxopt"}


def test_the_textbook_fits_in_400_lines():
    files = [ROOT / path for path in FILES if path.parts[1] == "textbook"]
    assert 0 < sum(len(file.read_text(encoding="utf-8").splitlines()) for file in files) <= 400


def test_every_package_is_shipped():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    packages = {".".join(path.parts[:-1]) for path in FILES} | {"s3vm_ref.datasets"}
    assert packages == set(setup["options"]["packages"].split())
