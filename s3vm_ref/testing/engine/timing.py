"""A candidate's time beside the reference's, over growing sizes."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .cases import Case
from .component import Component
from .process import Child
from .samples import real
from .trial import Trial

REAL_SET, SIZES = "sat", (24, 48, 95, 190, 380, 760, 1520, 3041)
SECONDS = 30  # for the whole table
RUNS, FITTED = 3, 3  # The best of so many runs counts, and the exponents fit the last sizes.


def timing_lines(trial: Trial) -> Iterator[str]:
    """A table, line by line. Every timed answer is judged too."""
    component, deadline = trial.component, time.monotonic() + SECONDS
    reference = Trial(replace(component, claims=frozenset()), component.reference, None)
    yield f"Time on rows of one data set, {REAL_SET}; the best of up to {RUNS} runs:"
    yield f"{'rows':>8}{'candidate':>14}{'reference':>14}{'ratio':>10}"
    table = []
    for m in SIZES:
        began, case = time.monotonic(), _case(component, m)
        theirs, ours = _best(trial, case), _best(reference, case)
        table.append((component.size(case), theirs, ours))
        yield f"{m:>8,}{1000 * theirs:>11.3f} ms{1000 * ours:>11.3f} ms{theirs / ours:>10.3g}"
        # Twice the rows take 4 times as long, but a cubic candidate's own run takes 8 times.
        forecast = 4 * (time.monotonic() - began) + 4 * theirs
        if len(table) > 1 and forecast > min(deadline - time.monotonic(), trial.timeout / 2):
            break
    log_rows, *log_times = np.log(table[-FITTED:]).T
    their_exponent, our_exponent = (np.polyfit(log_rows, times, 1)[0] for times in log_times)
    yield (
        f"Growth exponents from {table[-len(log_rows)][0]:,} rows on: "
        f"{their_exponent:.2f} for the candidate, {our_exponent:.2f} for the reference."
    )
    if isinstance(trial.candidate, Child) and not trial.candidate.timed_itself:
        yield 'Its times include its JSON: reply with "seconds" to leave that out.'
    yield "On other data the ratio can be very different. `s3vm-ref compare` times a whole method"
    yield "on the paper's data sets."


def _case(component: Component, m: int) -> Case:
    """Every size draws the same parameters."""
    sample = real(REAL_SET, np.random.default_rng(0), m)
    return component.arguments(component.case_on(np.random.default_rng(0), sample))


def _best(trial: Trial, case: Case) -> float:
    """The least seconds of a few runs. It is never 0, so that it has a logarithm."""
    best, began = np.inf, time.monotonic()
    for _ in range(RUNS):
        trial.judge(case)
        best = min(best, trial.seconds)
        if time.monotonic() > began + 1:
            break
    return max(best, 1e-9)
