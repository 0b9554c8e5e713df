"""Mutation testing of the algorithms: change one thing, and see whether a test fails.

Prints the mutants that survive. Each lives in a forked process, so no file is touched (Linux only).
It meets only the tests that run its line, the likeliest to fail first, until one fails.
survivors.txt says why some need no test; those are counted, and not printed.
"""

import argparse
import ast
import multiprocessing
import os
import resource
import signal
import sys
import time
from collections import Counter, defaultdict
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TESTS = {  # test files, and the modules that they must guard
    "textbook/test_against_fast_forms textbook/test_against_peers textbook/test_worked_cases": (
        "textbook/kernels textbook/svm textbook/tsvm textbook/kmeans textbook/propagation "
        "textbook/linkage textbook/paths textbook/rules textbook/methods"
    ),
    "textbook/test_beyond selection/test_safe_rules": (
        "textbook/beyond/consensus textbook/beyond/s4vm "
        "selection/by_consensus selection/by_worst_case"
    ),
    "blend/test_blend_against_textbook blend/test_graph blend/test_transforms": (
        "textbook/beyond/blend blend/sizes blend/transforms blend/gaussian_kernels blend/graph "
        "blend/graph_kernel blend/six_kernels"
    ),
    "blend/test_laplacian": "blend/laplacian blend/sparse",
    "blend/test_search": "blend/search",
    "blend/test_guard blend/test_blend_against_textbook": "blend/guard blend/regressions",
    "blend/test_probabilities": "blend/probabilities",
    "blend/test_minimax blend/test_joining": "blend/minimax blend/joining",
    "advice/test_audit advice/test_bounds advice/test_no_review": (
        "textbook/beyond/audit advice/audit advice/bounds advice/no_review"
    ),
    "selection/test_paper_rules": (
        "selection/by_clusters selection/by_hierarchy selection/by_propagation"
    ),
    "structure/test_kmeans": "structure/lloyd",
    "structure/test_trees": "structure/dendrogram structure/linkage structure/paths",
    "structure/test_propagation": "structure/propagation structure/walks",
    "svm/test_solvers svm/test_smo": (
        "svm/dual svm/inductive svm/solvers svm/smo svm/batch svm/newton svm/warm_start"
    ),
    "svm/test_tsvm": "svm/tsvm",
    "svm/test_separators": "svm/separators",
    "test_kernels": "kernels",
    "pipeline/test_multiclass": "pipeline/multiclass",
}
PAIRS = (
    "Add Sub, Mult Div, BitAnd BitOr, And Or, Lt LtE, Gt GtE, Eq NotEq, "
    "min max, argmin argmax, minimum maximum, floor ceil, any all"
)
SWAPS = {a: b for pair in map(str.split, PAIRS.split(",")) for a, b in (pair, pair[::-1])}
SLOW_LIBRARIES = "cvxopt hypothesis.extra.numpy scipy.stats sklearn.svm sklearn.cluster"
PYTEST_FLAGS = "-x --tb=no -p no:cacheprovider --hypothesis-profile unshrunk"
ENDLESS = 3  # A mutant is killed when a test takes this many times as long, and a second more.


def replacements(node):
    """What could stand in a node's place."""
    kind = type(node).__name__
    if kind in SWAPS:
        yield getattr(ast, SWAPS[kind])()
    elif kind == "Attribute" and node.attr in SWAPS:
        yield ast.Attribute(node.value, SWAPS[node.attr], node.ctx)
    elif kind == "Name" and node.id in ("min", "max"):
        yield ast.Name(SWAPS[node.id], node.ctx)
    elif kind == "Constant" and isinstance(node.value, bool):
        yield ast.Constant(not node.value)
    elif kind == "Constant" and isinstance(node.value, (int, float)):
        yield ast.Constant(node.value + 1)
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
    if isinstance(node, ast.Raise):  # The wording of a message is no algorithm.
        return
    for field, value in ast.iter_fields(node):
        if field in ("decorator_list", "annotation", "returns"):
            continue
        children = value if isinstance(value, list) else [value]
        for i, child in enumerate(children):
            if not isinstance(child, ast.AST):
                continue
            line = getattr(child, "lineno", getattr(node, "lineno", 0))
            for new in replacements(child):
                changed = [*children[:i], new, *children[i + 1 :]]
                setattr(node, field, changed if isinstance(value, list) else new)
                if isinstance(new, ast.Pass):
                    yield line, f"without {ast.unparse(child)}"
                elif isinstance(node, ast.arguments):
                    yield line, f"default {ast.unparse(new)}"
                else:
                    yield line, ast.unparse(node).splitlines()[0]
                setattr(node, field, value)
            yield from mutations(child)


class Survey:
    """A pytest plugin that notes each test's processor time, and its lines in the given files."""

    def __init__(self, paths):
        self.paths, self.seconds, self.lines = paths, {}, defaultdict(set)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item):
        def trace(frame, event, _):
            if frame.f_code.co_filename not in self.paths:
                return None
            if event == "line":
                self.lines[item.nodeid].add((frame.f_code.co_filename, frame.f_lineno))
            return trace

        start = time.process_time()
        sys.settrace(trace)
        try:
            return (yield)
        finally:
            sys.settrace(None)
            self.seconds[item.nodeid] = time.process_time() - start

    def tests_of(self, path, line):
        """Those that run the line. A constant's line is run by none, so it gets all."""
        running = [test for test, lines in self.lines.items() if (path, line) in lines]
        return running or list(self.seconds)


class Trial:
    """A pytest plugin that runs the tests of `seconds` in its order, and notes the last one."""

    def __init__(self, seconds):
        self.seconds, self.last = seconds, None

    def pytest_collection_modifyitems(self, items):
        by_name = {item.nodeid: item for item in items}
        items[:] = [by_name[test] for test in self.seconds]

    def pytest_runtest_setup(self, item):
        self.last = item.nodeid
        signal.setitimer(signal.ITIMER_PROF, ENDLESS * self.seconds[item.nodeid] + 1)

    def pytest_runtest_teardown(self):
        signal.setitimer(signal.ITIMER_PROF, 0)


def run_tests(files, plugin, path=None, tree=None):
    """Whether the tests pass with `tree` as the source of `path`, and the plugin afterwards."""

    def in_child():
        if tree:
            mutant = compile(ast.fix_missing_locations(tree), path, "exec")
            get_code = SourceFileLoader.get_code
            SourceFileLoader.get_code = lambda loader, name: (
                mutant if loader.path == path else get_code(loader, name)
            )
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30,) * 2)
        signal.signal(signal.SIGPROF, signal.default_int_handler)
        sender.send((pytest.main([*PYTEST_FLAGS.split(), *files], [plugin]) == 0, plugin))

    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=in_child)
    child.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:  # The mutant crashed the process.
        return False, plugin
    finally:
        child.join()


def try_mutants(path, files, survey, only_lines):
    """The number of mutants of one module, and the line and change of each that survives."""
    tree = ast.parse(Path(path).read_text(encoding="utf-8"))
    count, survivors, kills = 0, [], Counter()
    for line, change in mutations(tree):
        if only_lines and line not in only_lines:
            continue
        tests = survey.tests_of(path, line)
        tests.sort(key=lambda test: survey.seconds[test] / (1 + kills[test]))
        trial = Trial({test: survey.seconds[test] for test in tests})
        survived, trial = run_tests(files, trial, path, tree)
        count += 1
        if survived:
            survivors.append((line, change))
        else:
            kills[trial.last] += 1
    return count, survivors


def main(wanted):
    # Import the slow libraries once, here. The package itself must load in each child.
    for library in SLOW_LIBRARIES.split():
        import_module(library)
    sys.path.insert(0, str(ROOT))
    explained = Path(__file__).with_name("survivors.txt").read_text(encoding="utf-8").splitlines()
    killed = total = 0
    for tests, modules in TESTS.items():
        files = [str(ROOT / "tests" / f"{name}.py") for name in tests.split()]
        paths = {
            module: str(ROOT / "s3vm_ref" / f"{module}.py")
            for module in modules.split()
            if not wanted or module in wanted
        }
        if not paths:
            continue
        passed, survey = run_tests(files, Survey(set(paths.values())))
        assert passed, f"{tests} fails without any mutation"
        for module, path in paths.items():
            count, survivors = try_mutants(path, files, survey, wanted.get(module))
            new = [(line, text) for line, text in survivors if f"{module}: {text}" not in explained]
            print(f"{module}: {count} mutants, {len(survivors)} survive, {len(new)} unexplained")
            print("".join(f"    line {line}: {text}\n" for line, text in new), end="", flush=True)
            killed, total = killed + count - len(survivors), total + count
    print(f"{killed} of {total} killed: {killed / total:.1%}")


def module_and_lines(text):
    module, _, lines = text.partition(":")
    if module not in " ".join(TESTS.values()).split():
        raise argparse.ArgumentTypeError(f"no module {module!r} is listed in TESTS")
    return module, {int(line) for line in lines.split(",") if line}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "modules",
        nargs="*",
        type=module_and_lines,
        help="such as svm/smo, or svm/smo:40,41 for two of its lines; by default, all",
    )
    main(dict(parser.parse_args().modules))
