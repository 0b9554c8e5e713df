"""Say what a large run will take, before it starts and if memory runs out."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ...advice.estimate import FOLDS
from ...pipeline import METHODS
from ...pipeline.cost import Cost, time_in_words
from ...pipeline.transduction import size_of
from .task import Task

LONG, LARGE = 20, 1e9  # seconds and bytes, from which on a user would want to know


def forecast(task: Task, args: Namespace) -> list[str]:
    cost = _cost(task, task.transduced)
    estimating = min(FOLDS, len(task.L)) * cost.seconds if args.estimate else 0
    if cost.seconds + estimating < LONG and cost.bytes < LARGE:
        return []
    more = f", and --estimate {time_in_words(estimating)} more" if estimating else ""
    return [f"{_run(task)} will take {cost}{more}. {_with_a_sample(task)}."]


@contextmanager
def naming_sample_if_memory_runs_out(task: Task) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        takes = f"{_run(task)} takes {_cost(task, task.transduced)}"
        raise MemoryError(f"memory ran out: {takes}. {_with_a_sample(task)}") from None


def _run(task: Task) -> str:
    return f"{task.method} on {len(task.L) + task.transduced:,} rows"


def _with_a_sample(task: Task) -> str:
    sample = METHODS[task.method].sample
    if task.transduced <= max(sample, len(task.L)):
        return "To take less, give a smaller --sample, or fewer labeled rows"
    return f"With --sample {sample}, the method takes {_cost(task, sample)}"


def _cost(task: Task, unlabeled: int) -> Cost:
    size = size_of(task.examples.X, len(task.L), len(task.names))
    return METHODS[task.method].cost(replace(size, rows=len(task.L) + unlabeled))
