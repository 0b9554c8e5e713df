"""The tree shows the architecture, and imports run one way only."""

import ast
import configparser
import sys
from collections import Counter
from importlib import import_module
from importlib.util import resolve_name

import pytest

from s3vm_ref.migrations import NEW_HOMES

from .helpers import ROOT

# Each of these imports only from those before it. The core needs nothing but NumPy and cvxopt.
CORE = ["textbook", "base", "kernels", "scaling", "structure", "svm", "selection", "blend"]
CORE += ["pipeline", "model", "advice"]
ON_TOP = ["estimators", "testing", "experiments", "course", "cli", "__main__"]
LAYERS = [*CORE, "tables", "plots", "tracing", "migrations", "loading", "__init__", *ON_TOP]
FILES = sorted(path.relative_to(ROOT) for path in (ROOT / "s3vm_ref").rglob("*.py"))


def layer_of(path):
    return path.parts[1].removesuffix(".py")


def syntax(path):
    return ast.parse((ROOT / path).read_text(encoding="utf-8"))


def imports(path):
    for node in ast.walk(syntax(path)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), ".".join(path.parts[:-1]))
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("path", FILES, ids=str)
def test_a_file_imports_only_from_its_own_layer_or_an_earlier_one(path):
    for name in imports(path):
        package, *inner = name.split(".")
        if package == "s3vm_ref":
            imported = inner[0] if inner and inner[0] in LAYERS else "__init__"
            assert LAYERS.index(imported) <= LAYERS.index(layer_of(path)), name
        elif layer_of(path) in CORE:
            reads_sparse_rows = (path.name, package) == ("saving.py", "scipy")
            assert reads_sparse_rows or package in {*sys.stdlib_module_names, "numpy", "cvxopt"}


def test_every_package_is_shipped():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    mapped = {line.split()[0] for line in setup["options"]["package_dir"].strip().splitlines()}
    packages = {".".join(path.parts[:-1]) for path in FILES} | mapped
    assert packages == set(setup["options"]["packages"].split())


def test_few_modules_with_code_lie_at_the_top():
    def has_code(path):
        return any(isinstance(node, ast.FunctionDef | ast.ClassDef) for node in syntax(path).body)

    assert len([path for path in FILES if len(path.parts) == 2 and has_code(path)]) <= 5


def test_no_two_classes_share_a_name():
    """The textbook and the exercises restate the library's ideas, under the same names."""
    files = [path for path in FILES if layer_of(path) not in ("textbook", "course")]
    nodes = [node for path in files for node in syntax(path).body]
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("module", NEW_HOMES)
def test_every_class_of_an_old_pickle_is_found_at_its_old_path(module):
    old = import_module(f"s3vm_ref.{module}")
    assert all(getattr(old, name) is not None for name in NEW_HOMES[module])
