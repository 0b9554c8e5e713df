"""s3vm-ref check"""

import os
import shlex
import sys
import zipfile
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from ...base.quoting import as_argument
from ...base.validation import check_count, check_positive, check_range
from ...base.writing import check_outputs, write_whole
from ...tables.documents.reading import read_document
from ...testing import FLOAT32, CheckFailure, Report
from ...testing.components import COMPONENTS
from ...testing.engine.budget import BUDGETS, rungs
from ...testing.engine.cases import Case
from ...testing.engine.component import Component
from ...testing.engine.invariants import Violation
from ...testing.engine.precision import is_single
from ...testing.engine.process import Child
from ...testing.engine.search import Check, for_each_case
from ...testing.engine.timing import timing_lines
from ...testing.engine.trial import Trial
from ...testing.engine.user_cases import cases_on
from ...testing.engine.wire import as_line, read_cases, vector
from ..file_flags import reading_options
from ..terminal import say


def run(args: Namespace) -> int:
    component = _component(args)
    if args.cases is None:
        args.cases = component.tiny_cases
    if not (args.python or args.command or (args.export and not args.replay and not args.time)):
        raise ValueError("name a candidate with --python or --command, or use --export")
    check_count("--cases", args.cases)
    check_positive("--timeout", args.timeout)
    if args.float32 and args.tolerance is None:
        args.tolerance = FLOAT32
    check_range("--tolerance", args.tolerance or 0, 0, 1)
    _guard_files(component, args)
    data = _read_data(args) if args.data else None

    with ExitStack() as cleanup:
        if args.export:
            _export(component, args, data)
        if not (args.python or args.command):
            return 0
        try:
            _check(component, _start(component, args, cleanup), args, data)
        except CheckFailure as failure:
            print(f"FAILED: {failure}")
            if not args.replay:
                _save(component, failure, args)
            return 1
    return 0


def _component(args: Namespace) -> Component:
    component = COMPONENTS[args.component]
    if component.variants and not args.method:
        raise ValueError(f"name the method with --method: one of {', '.join(component.variants)}")
    if args.method and not component.variants:
        raise ValueError(f"--method is for `check method`, and {component} is a part of one")
    component = component.choosing(args.method).taking(args.inputs)
    return component.claiming(sparse=args.sparse, direct=args.direct, exact=args.exact)


def _guard_files(component: Component, args: Namespace) -> None:
    saves = (args.python or args.command) and not args.replay
    outputs = {"--export": args.export, "--save": _failure_path(component, args) if saves else None}
    check_outputs(outputs, inputs=[args.data, args.replay, *_candidate_files(args)], prints=True)


def _candidate_files(args: Namespace) -> list[str]:
    """The files that the candidate may be in. Most of a command's words are none."""
    if args.python:
        module = args.python.partition(":")[0].replace(".", os.sep)
        sources = f"{module}.py", os.path.join(module, "__init__.py")
        return [
            os.path.join(folder, source) for folder in (os.curdir, *sys.path) for source in sources
        ]
    if args.command and not os.path.isfile(args.command):
        return shlex.split(args.command, posix=sys.platform != "win32")
    return [args.command] if args.command else []


def _failure_path(component: Component, args: Namespace) -> Path:
    return args.save or Path(f"{component.name}-failure.jsonl")


def _read_data(args: Namespace) -> Any:
    """The arrays of an .npz file by name, or a table's X and y, with the labeled rows first."""
    if args.data.suffix.lower() == ".npz":
        with args.data.open("rb") as file:
            if not zipfile.is_zipfile(file):
                raise ValueError(f"{args.data} is no .npz file: write it with numpy.savez")
        with np.load(args.data) as arrays:
            return dict(arrays)
    document = read_document(args.data, reading_options(args))
    examples = document.examples(scale="none", expect_unlabeled=False)
    for note in examples.notes:
        say(note)
    codes = examples.classes.codes  # Each row's class, or -1 if it has no label.
    labeled_first = np.argsort(codes < 0, kind="stable")
    return examples.X[labeled_first], codes[codes >= 0]


def _export(component: Component, args: Namespace, data: Any) -> None:
    cases: list[Case] = []
    if data is not None:
        cases += cases_on(component, data, args.seed)
    else:
        for_each_case(component, cases.append, args.cases, args.seed, args.extreme_scales)
        cases += map(component.arguments, component.rare_cases)
        if args.budget not in (None, "tiny"):  # Larger matrices would take gigabytes as text.
            ladder = rungs(component, BUDGETS["quick"], args.seed, is_single(args.tolerance))
            cases += (component.arguments(rung.build()) for rung in ladder)
    write_whole(args.export, b"".join(as_line(vector(component, case)) for case in cases))
    print(f"Wrote {len(cases)} test vectors to {args.export}.")


def split_command(command: str) -> list[str] | str:
    """On Windows a program splits its own command line, and backslashes are not escapes."""
    if not command.strip():
        raise ValueError("--command is empty")
    return command if sys.platform == "win32" else shlex.split(command)


def _start(component: Component, args: Namespace, cleanup: ExitStack) -> Child:
    argv: list[str] | str
    if args.python:
        # -B leaves no __pycache__ in the user's folder.
        argv = [sys.executable, "-B", "-m", "s3vm_ref.testing.serve", args.python]
    elif os.path.isfile(args.command):  # Its path may contain spaces.
        argv = [os.path.abspath(args.command)]
    else:
        argv = split_command(args.command)
    child = Child(component, argv, args.timeout, served=bool(args.python))
    child.quiet = not args.replay
    cleanup.callback(child.stop)
    try:
        child.start()
    except Violation as violation:
        cause = "; ".join(str(violation.actual).splitlines())
        raise ValueError(f"cannot load {args.python} as MODULE:FUNCTION: {cause}") from None
    return child


def _check(component: Component, child: Child, args: Namespace, data: Any) -> None:
    budget = args.budget or "default"
    if args.replay:
        report = _replay(Trial(component, child, args.tolerance), args.replay)
    else:
        options = ("cases", "seed", "tolerance", "extreme_scales")
        given = {name: getattr(args, name) for name in options}
        report = Check(component)(child, budget=budget, data=data, **given)
    print(
        f"PASSED: {component} on {report.extent}, {report.non_trivial} of them non-trivial "
        f"({component.non_trivial}).\n{report.details()}",
        flush=True,
    )
    if args.time:
        for line in timing_lines(Trial(component, child, args.tolerance), BUDGETS[budget]):
            print(line, flush=True)


def _replay(trial: Trial, path: Path) -> Report:
    given = trial.tolerance
    for case, saved in read_cases(trial.component, path):
        trial.tolerance = saved if given is None else given
        trial.count("replayed", "", case.copy)
    return trial.report()


def _save(component: Component, failure: CheckFailure, args: Namespace) -> None:
    path = _failure_path(component, args)
    records = [vector(component, case) for case in (*failure.earlier, failure.case)]
    records[-1]["invariant"] = failure.invariant.name
    write_whole(path, b"".join(as_line(r | {"tolerance": args.tolerance}) for r in records))
    what = "these calls" if failure.earlier else "this input"
    print(f"Saved {what}. To run it again, add --replay {as_argument(path)}")
