"""Run right programs and planted bugs through the checks: python -m tests.benchmarks.checker.

Each check has a process of its own, and its budget is counted in CPU time.
"""

import argparse
import signal
import sys
import time
import warnings
from collections import Counter
from functools import partial
from importlib import import_module
from multiprocessing import get_context

from s3vm_ref.testing import COMPONENTS, Check, CheckFailure
from s3vm_ref.testing.engine import search, trial

from ..testing.peers import PEERS

BATCHES = ("first", "second", "third")
STUCK_SECONDS = 60  # for one input


def programs(group):
    """Each one's name, component, function and options, and whether it has a bug."""
    if group == "peers":
        yield from ((name, *peer, False) for name, peer in PEERS.items())
        return
    batch = import_module(f".planted.{group}", __package__)
    for component, inputs, function, bugs in batch.PROGRAMS:
        for bug in (None, *bugs):
            name = f"{function.__name__}: {bug or 'right'}"
            yield name, component, partial(function, bug=bug), {"inputs": inputs}, bool(bug)


def check(component, function, options):
    """Exits with 1 on a failure."""

    def stuck(*_):
        raise TimeoutError

    def limited(*arguments):
        signal.setitimer(signal.ITIMER_VIRTUAL, STUCK_SECONDS)
        return function(*arguments)

    signal.signal(signal.SIGVTALRM, stuck)
    warnings.simplefilter("ignore")
    trial.clock, search.SHRINK_SECONDS = time.process_time, 0
    try:
        report = Check(COMPONENTS[component])(limited, **options)
    except CheckFailure as failure:
        print(f"{time.process_time():5.1f} s  {failure.invariant.name}", *failure.remarks)
        sys.exit(1)
    largest = max(max(coverage.sizes) for coverage in report.covered)
    print(f"{time.process_time():5.1f} s  passed, to {largest} rows", *report.notes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", nargs="+", default=["peers", *BATCHES])
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the names to run")
    parser.add_argument("--budget", default="default")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for group in args.groups:
        counts = Counter()
        for name, component, function, options, has_bug in programs(group):
            if any(part in f"{component}, {name}" for part in args.only):
                print(f"{component + ', ' + name:75}", end="", flush=True)
                options = options | {"budget": args.budget, "seed": args.seed}
                run = get_context("fork").Process(target=check, args=(component, function, options))
                run.start()
                run.join()
                counts[has_bug, run.exitcode != 0] += 1
        print(
            f"{group}: caught {counts[True, True]} of {counts[True, True] + counts[True, False]} "
            f"bugs, and refused {counts[False, True]} of "
            f"{counts[False, True] + counts[False, False]} right programs",
            flush=True,
        )


if __name__ == "__main__":
    main()
