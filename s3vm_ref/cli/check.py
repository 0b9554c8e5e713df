"""s3vm-ref check"""

import shlex
import signal
import sys
import tempfile
import time
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from hypothesis.configuration import set_hypothesis_home_dir

from ..files import write_whole
from ..svm import solve_qp
from ..testing import COMPONENTS, FLOAT32, CheckFailure, Report, exact_s3vm
from ..testing.component import REAL_SET, Component, real_problem
from ..testing.invariants import Violation
from ..testing.machines import TSVM, final_costs, real_tsvm
from ..testing.process import Child
from ..testing.search import Check, for_each_case, try_case
from ..testing.strategies import Problem
from ..testing.wire import as_line, read_cases, vector
from ..validation import check_positive, check_range


def run(args: Namespace) -> int:
    component = COMPONENTS[args.component]
    if not (args.python or args.command or (args.export and not args.replay)):
        raise ValueError("name a candidate with --python or --command, or use --export")
    check_positive("--timeout", args.timeout)
    tolerance = FLOAT32 if args.float32 and args.tolerance is None else args.tolerance
    check_range("--tolerance", tolerance or 0, 0, 1)

    with ExitStack() as cleanup:
        # Hypothesis would leave a cache in the user's folder.
        set_hypothesis_home_dir(cleanup.enter_context(tempfile.TemporaryDirectory()))
        cleanup.callback(set_hypothesis_home_dir, None)
        # Being terminated must end the candidate too, as Ctrl-C does.
        before = signal.signal(signal.SIGTERM, signal.default_int_handler)
        cleanup.callback(signal.signal, signal.SIGTERM, before)
        if args.export:
            _export(component, args)
        if not (args.python or args.command):
            return 0
        child = _start(component, args, cleanup)
        try:
            _check(component, child, args, tolerance)
        except CheckFailure as failure:
            print(f"FAILED: {failure}")
            if not args.replay:
                path = args.save or Path(f"{component.name}-failure.jsonl")
                details = {"invariant": failure.invariant.name, "tolerance": tolerance}
                write_whole(path, as_line(vector(component, failure.case) | details))
                print(f"Saved this input. To run it again, add --replay {shlex.quote(str(path))}")
            return 1
    return 0


def _export(component: Component, args: Namespace) -> None:
    lines: list[bytes] = []

    def keep(case: dict[str, object]) -> None:
        lines.append(as_line(vector(component, case)))

    for_each_case(component, keep, args.cases, args.seed, args.extreme_scales)
    write_whole(args.export, b"".join(lines))
    print(f"Wrote {len(lines)} test vectors to {args.export}.")


def _start(component: Component, args: Namespace, cleanup: ExitStack) -> Child:
    if args.python:
        argv = [sys.executable, "-m", "s3vm_ref.testing.serve", args.python]
    elif Path(args.command).is_file():  # Its path may contain spaces.
        argv = [str(Path(args.command).absolute())]
    elif not (argv := shlex.split(args.command)):
        raise ValueError("--command is empty")
    child = Child(component, argv, args.timeout, greets=bool(args.python))
    cleanup.callback(child.stop)
    try:
        child.start()
    except Violation as violation:
        cause = str(violation.actual).splitlines()[-1]
        raise ValueError(f"cannot load {args.python} as MODULE:FUNCTION: {cause}") from None
    return child


def _check(component: Component, child: Child, args: Namespace, tolerance: float | None) -> None:
    if args.replay:
        passed = [
            try_case(component, child, case, saved if tolerance is None else tolerance)
            for case, saved in read_cases(component, args.replay)
        ]
        report, remarks = Report(len(passed), sum(passed)), []
    else:
        options = {"cases": args.cases, "seed": args.seed, "extreme_scales": args.extreme_scales}
        report = Check(component)(child, tolerance=tolerance, **options)
        remarks = [_timing(component, child, tolerance)]
        if component is TSVM:
            remarks.append(_distance_from_optimum(child, tolerance))
    print(
        f"PASSED: {component.name} on {report.cases} cases, "
        f"{report.non_trivial} of them non-trivial ({component.non_trivial}).",
        *remarks,
        sep="\n",
    )


def _timing(component: Component, child: Child, tolerance: float | None) -> str:
    problem = real_problem()
    case, theirs, ours = component.real_case(problem), [], []
    for _ in range(3):
        try_case(component, child, case, tolerance)
        theirs.append(child.seconds)
        start = time.perf_counter()
        component.reference(**case)
        ours.append(time.perf_counter() - start)
    caveat = (
        ""
        if child.timed_itself
        else ' That includes its JSON: reply with "seconds" to leave it out.'
    )
    return (
        f"On {REAL_SET} ({len(problem.X)} rows) it takes {min(theirs) / min(ours):.3g} times the "
        f"reference's time ({1000 * min(theirs):.3g} ms against {1000 * min(ours):.3g} ms).{caveat}"
    )


def _distance_from_optimum(child: Child, tolerance: float | None) -> str:
    real = real_problem()
    case = real_tsvm(Problem(real.X[: real.l + 10], real.y))
    try_case(TSVM, child, case, tolerance)
    assigned = np.array(child.reply["assigned"])
    costs = final_costs(real.l, assigned, case["C"], case["C_positive"], case["C_negative"])
    found, best = solve_qp(case["K"], np.append(real.y, assigned), costs), exact_s3vm(**case)
    excess = max(0, found.primal / best.primal - 1)
    return f"On 10 unlabeled rows, its labels' objective is {excess:.1%} above the global optimum."
