"""Run right programs and planted bugs through the checks: python -m tests.benchmarks.checker.

`checks` runs each one's whole check, in a process of its own.
`kinds` lists every kind of input that catches each bug, and the fewest rows at which it does.
"""

import argparse
import signal
import sys
import time
import warnings
from collections import Counter
from functools import partial
from multiprocessing import get_context

from s3vm_ref.testing import COMPONENTS, Check, CheckFailure, check_method
from s3vm_ref.testing.engine import budget, shrink, trial

from ..testing.peers import PEERS, WHOLE_PEERS
from . import planted

STUCK_SECONDS = 60  # for one input


def programs(group):
    """Each one's name, its check, its function, and whether it has a bug."""
    if group == "peers":
        for name, (component, function, options) in PEERS.items():
            yield (
                f"{component}, {name}",
                partial(Check(COMPONENTS[component]), **options),
                function,
                False,
            )
        for name, (method, function, options) in WHOLE_PEERS.items():
            yield (
                f"method, {name}",
                partial(check_method, method=method, **options),
                function,
                False,
            )
    for component, module, form, function, bugs in planted.programs():
        if component == group:
            check = partial(Check(COMPONENTS[component]), inputs=form)
            if component == "method":
                check = partial(check_method, method=form)
            for bug in (None, *bugs):
                name = f"{component}, {module}, {form}: {bug or 'right'}"
                yield name, check, partial(function, bug=bug), bool(bug)


def attempt(check, function):
    """Exits with 1 on a failure."""

    def stuck(*_):
        raise TimeoutError

    def limited(*arguments, **named):
        signal.setitimer(signal.ITIMER_VIRTUAL, STUCK_SECONDS)
        return function(*arguments, **named)

    signal.signal(signal.SIGVTALRM, stuck)
    warnings.simplefilter("ignore")
    shrink.SHRINK_SECONDS = 0
    try:
        report = check(limited)
    except CheckFailure as failure:
        print(f"{time.process_time():5.1f} s  {failure.invariant.name}", *failure.remarks)
        sys.exit(1)
    largest = max(max(coverage.sizes) for coverage in report.covered)
    print(f"{time.process_time():5.1f} s  passed, to {largest} rows", *report.notes)


def catching_kinds(component, function, args):
    """The fewest rows at which each kind catches the bug. A tiny case is enough to end the list."""
    candidate = trial.Trial(component, function, tolerance=None)
    for rung in budget.tiny_rungs(component, component.tiny_cases, args.seed, extreme=False):
        if candidate.attempt(rung):
            return {"tiny": rung.m}
    rows = {}
    for rung in budget.rungs(component, budget.BUDGETS[args.budget], args.seed, single=False):
        if rung.kind not in rows and candidate.attempt(rung):
            rows[rung.kind] = rung.m
    return rows


def list_kinds(args):
    warnings.simplefilter("ignore")
    for group, module, form, function, bugs in planted.programs():
        component = COMPONENTS[group]
        component = component.choosing(form) if component.variants else component.taking(form)
        for bug in bugs:
            name = f"{group}, {module}, {form}: {bug}"
            if group in args.groups and any(part in name for part in args.only):
                print(name, catching_kinds(component, partial(function, bug=bug), args), flush=True)


def run_checks(args):
    for group in args.groups:
        counts = Counter()
        for name, check, function, has_bug in programs(group):
            if any(part in name for part in args.only):
                print(f"{name:75}", end="", flush=True)
                chosen = partial(check, budget=args.budget, seed=args.seed)
                run = get_context("fork").Process(target=attempt, args=(chosen, function))
                run.start()
                run.join()
                counts[has_bug, run.exitcode != 0] += 1
        print(
            f"{group}: caught {counts[True, True]} of {counts[True, True] + counts[True, False]} "
            f"bugs, and refused {counts[False, True]} of "
            f"{counts[False, True] + counts[False, False]} right programs",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", nargs="?", choices=["checks", "kinds"], default="checks")
    parser.add_argument("--groups", nargs="+", default=["peers", *COMPONENTS])
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the names to run")
    parser.add_argument("--budget", default="default")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.command == "kinds":
        list_kinds(args)
    else:
        run_checks(args)


if __name__ == "__main__":
    main()
