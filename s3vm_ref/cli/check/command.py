"""s3vm-ref check"""

import zipfile
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...base.quoting import as_argument
from ...base.validation import check_count, check_range
from ...base.writing import check_outputs, write_whole
from ...tables.documents.reading import read_document
from ...testing import FLOAT32, CheckFailure, Report
from ...testing.components import COMPONENTS
from ...testing.engine.budget import BUDGETS, given, rungs, tiny_rungs
from ...testing.engine.component import Component
from ...testing.engine.precision import is_single
from ...testing.engine.records import as_json, as_junit
from ...testing.engine.search import climb, run_check
from ...testing.engine.timing import timing_lines
from ...testing.engine.trial import Trial
from ...testing.engine.user_cases import cases_on
from ...testing.engine.wire import as_line, read_cases, vector
from ..candidate import candidate_files, started
from ..file_flags import reading_options
from ..terminal import say


def run(args: Namespace) -> int:
    component = _component(args)
    if args.cases is None:
        args.cases = component.tiny_cases
    needs_candidate = args.replay or args.time or args.json or args.junit or not args.export
    if needs_candidate and not (args.python or args.command):
        raise ValueError("name a candidate with --python or --command, or use --export")
    check_count("--cases", args.cases)
    if args.float32 and args.tolerance is None:
        args.tolerance = FLOAT32
    check_range("--tolerance", args.tolerance or 0, 0, 1)
    _check_output_files(component, args)
    data = _read_data(args) if args.data else None

    if args.export:
        _export(component, args, data)
    if not (args.python or args.command):
        return 0
    with started(component, args, quiet=not args.replay) as child:
        trial = Trial(component, child, args.tolerance)
        report = _replay(trial, args) if args.replay else _check(trial, args, data)
        passed = _tell(component, report, args)
        if passed and args.time:
            return _time(Trial(component, child, args.tolerance), args)
    return 0 if passed else 1


def _component(args: Namespace) -> Component:
    component = COMPONENTS[args.component]
    if component.variants and not args.method:
        raise ValueError(f"name the method with --method: one of {', '.join(component.variants)}")
    if args.method and not component.variants:
        raise ValueError(f"--method is for `check method`, and {component} is a part of one")
    component = component.choosing(args.method).taking(args.inputs)
    return component.claiming(sparse=args.sparse, direct=args.direct, exact=args.exact)


def _check_output_files(component: Component, args: Namespace) -> None:
    saves = (args.python or args.command) and not args.replay
    outputs = {"--export": args.export, "--save": _failure_path(component, args) if saves else None}
    outputs |= {"--json": args.json, "--junit": args.junit}
    check_outputs(outputs, inputs=[args.data, args.replay, *candidate_files(args)], prints=True)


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
    if data is not None:
        cases = list(cases_on(component, data, args.seed))
    else:
        ladder = tiny_rungs(component, args.cases, args.seed, args.extreme_scales)
        if args.budget not in (None, "tiny"):  # Larger matrices would take gigabytes as text.
            ladder += rungs(component, BUDGETS["quick"], args.seed, is_single(args.tolerance))
        cases = [component.arguments(rung.build()) for rung in ladder]
    write_whole(args.export, b"".join(as_line(vector(component, case)) for case in cases))
    print(f"Wrote {len(cases)} test vectors to {args.export}.")


def _check(trial: Trial, args: Namespace, data: Any) -> Report:
    budget = args.budget or "default"
    return run_check(
        trial, args.cases, args.seed, args.extreme_scales, budget, data, args.keep_going
    )


def _replay(trial: Trial, args: Namespace) -> Report:
    for case, saved_tolerance in read_cases(trial.component, args.replay):
        trial.tolerance = saved_tolerance if args.tolerance is None else args.tolerance
        if not climb(trial, given(trial.component, "replayed", [case]), args.keep_going):
            break
    return trial.report()


def _tell(component: Component, report: Report, args: Namespace) -> bool:
    """Print the report, write the files that were asked for, and say whether it passed."""
    passed = not report.failures and not (args.require_all and report.skipped)
    for failure in report.failures:
        print(f"FAILED: {failure}", end="\n\n" if args.keep_going else "\n")
    if not report.failures:
        verdict = f"PASSED: {component}" if passed else f"FAILED: {component} passed"
        print(
            f"{verdict} on {report.extent}, {report.non_trivial} of them non-trivial "
            f"({component.non_trivial}).\n{report.details()}"
        )
    elif args.keep_going:
        counts = Counter(one.kind for result in report.kinds for one in result.failures)
        for kind, count in counts.items():
            print(f"{count} of its cases failed by {kind}.")
        print(f"It passed {report.extent}.\n{report.details()}")
    if args.json:
        write_whole(args.json, as_json(str(component), args.seed, report, passed))
    if args.junit:
        write_whole(args.junit, as_junit(str(component), report, args.require_all))
    if report.failures and not args.replay:
        _save(component, report.failures, args)
    return passed


def _time(trial: Trial, args: Namespace) -> int:
    """Print the timings, and return the exit status: 1 if the candidate fails meanwhile."""
    try:
        for line in timing_lines(trial):
            print(line, flush=True)
    except CheckFailure as failure:
        print(f"FAILED: {failure}")
        if not args.replay:
            _save(trial.component, [failure], args)
        return 1
    return 0


def _save(component: Component, failures: Sequence[CheckFailure], args: Namespace) -> None:
    """Write each failing input for --replay, after any earlier calls that it needs to fail."""
    path, records = _failure_path(component, args), []
    for failure in failures:
        records += [vector(component, case) for case in (*failure.earlier, failure.case)]
        records[-1]["invariant"] = failure.invariant.name
    write_whole(path, b"".join(as_line(r | {"tolerance": args.tolerance}) for r in records))
    what, them = ("this input", "it") if len(records) == 1 else ("these calls", "them")
    print(f"Saved {what}. To run {them} again, add --replay {as_argument(path)}")
