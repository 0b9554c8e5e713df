"""Mutation testing of the algorithms: change one thing, and see whether a test fails.

Prints the survivors. Each mutant lives in a forked process, so no file is touched (Linux only).
"""

import argparse
import ast
import copy
import os
import resource
import signal
import sys
from importlib import import_module
from importlib.machinery import SourceFileLoader
from multiprocessing.pool import Pool
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TESTS = {  # test files, and the modules that they must guard
    "test_kernels.py": "kernels",
    "pipeline/test_multiclass.py": "multiclass",
    "svm/test_solvers.py": "dual solvers newton warm_start",
    "svm/test_smo.py svm/test_solvers.py": "smo batch",
    "svm/test_tsvm.py": "tsvm",
    "svm/test_separators.py": "separators",
    "structure/test_kmeans.py": "lloyd",
    "structure/test_trees.py": "dendrogram linkage paths",
    "structure/test_propagation.py": "propagation walks",
    "selection/test_paper_rules.py": "by_clusters by_hierarchy by_propagation",
    "selection/test_safe_rules.py": "by_consensus by_worst_case",
}
PAIRS = (
    "Add Sub, Mult Div, BitAnd BitOr, And Or, Lt LtE, Gt GtE, Eq NotEq, "
    "min max, argmin argmax, minimum maximum, floor ceil, any all"
)
SWAPS = {a: b for pair in map(str.split, PAIRS.split(",")) for a, b in (pair, pair[::-1])}
SECONDS = 20  # of processor time, after which a mutant counts as killed


def replacements(node):
    """What could stand in a node's place."""
    kind = type(node).__name__
    if kind in SWAPS:
        yield getattr(ast, SWAPS[kind])()
    elif kind == "Attribute" and node.attr in SWAPS:
        yield ast.Attribute(node.value, SWAPS[node.attr], node.ctx)
    elif kind == "Name" and node.id in ("min", "max"):
        yield ast.Name(SWAPS[node.id], node.ctx)
    elif kind == "Constant" and isinstance(node.value, (int, float)):
        yield ast.Constant(not node.value if isinstance(node.value, bool) else node.value + 1)
    elif kind == "UnaryOp":
        yield node.operand
    elif kind == "Call" and ast.unparse(node.func) == "abs":
        yield node.args[0]
    elif kind in ("AugAssign", "Break", "Raise") or (
        kind == "Expr" and isinstance(node.value, ast.Call)
    ):
        yield ast.Pass()


def mutations(node):
    """Change the tree in place, yield the line number and the new code, and change it back."""
    for field, value in ast.iter_fields(node):
        if field in ("decorator_list", "annotation", "returns") or isinstance(node, ast.Raise):
            continue
        for i, child in enumerate(value if isinstance(value, list) else [value]):
            if isinstance(child, ast.AST):
                for new in replacements(child):
                    setattr(
                        node,
                        field,
                        [*value[:i], new, *value[i + 1 :]] if isinstance(value, list) else new,
                    )
                    shown = (
                        f"without {ast.unparse(child)}"
                        if isinstance(new, ast.Pass)
                        else ast.unparse(node)
                    )
                    yield getattr(child, "lineno", getattr(node, "lineno", 0)), shown.split("\n")[0]
                    setattr(node, field, value)
                yield from mutations(child)


def survives(task):
    path, tree, tests, _ = task
    code, get_code = (
        compile(ast.fix_missing_locations(tree), path, "exec"),
        SourceFileLoader.get_code,
    )
    SourceFileLoader.get_code = lambda self, name: (
        code if self.path == path else get_code(self, name)
    )
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    resource.setrlimit(resource.RLIMIT_AS, (6 * 2**30,) * 2)
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    try:
        import_module("s3vm_ref.testing.engine.search").SHRINK_SECONDS = 0
        flags = "-x --tb=no -p no:cacheprovider --hypothesis-profile unshrunk"
        files = [str(ROOT / "tests" / file) for file in tests.split()]
        return pytest.main([*flags.split(), *files]) == 0
    except BaseException:
        return False
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def main(only):
    # Import the slow libraries once, here. The package itself must load in each child.
    for library in (
        "cvxopt",
        "hypothesis",
        "pandas",
        "scipy.stats",
        "sklearn.svm",
        "sklearn.datasets",
    ):
        import_module(library)
    sys.path.insert(0, str(ROOT))
    killed = total = 0
    with Pool(maxtasksperchild=1) as pool:
        for tests, modules in TESTS.items():
            for module in (module for module in modules.split() if not only or module in only):
                path = ROOT / "s3vm_ref" / Path(tests.split()[0]).with_name(f"{module}.py")
                tree = ast.parse(path.read_text(encoding="utf-8"))
                tasks = [(str(path), tree, tests, None)]
                tasks += [
                    (str(path), copy.deepcopy(tree), tests, change) for change in mutations(tree)
                ]
                unchanged, *alive = pool.map(survives, tasks, chunksize=1)
                assert unchanged, f"{tests} fails without any mutation"
                print(f"{module}: {alive.count(False)} of {len(alive)} killed", flush=True)
                for (*_, (line, change)), lives in zip(tasks[1:], alive):
                    if lives:
                        print(f"    line {line}: {change[:110]}", flush=True)
                killed, total = killed + alive.count(False), total + len(alive)
    print(f"{killed} of {total} killed: {killed / total:.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", help="such as smo; by default, all")
    main(parser.parse_args().modules)
