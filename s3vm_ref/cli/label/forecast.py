"""Say how much memory a large run will take, before it starts and if memory runs out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ...pipeline import METHODS
from ...pipeline.memory import memory_in_words
from ...pipeline.transduction import size_of
from .task import Task

LARGE = 1e9  # bytes, from which on a user would want to know


def forecast(task: Task) -> list[str]:
    return [_what_it_takes(task)] if _memory(task, task.transduced) >= LARGE else []


@contextmanager
def naming_sample_if_memory_runs_out(task: Task) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise MemoryError(f"memory ran out: {_what_it_takes(task)}") from None


def _what_it_takes(task: Task) -> str:
    labeled, unlabeled = len(task.L), task.transduced
    rows, usual_sample = labeled + unlabeled, METHODS[task.method].sample
    # A sample drops only unlabeled rows, so it helps little if they are few, or the minority.
    if unlabeled <= usual_sample or unlabeled <= labeled:
        remedy = "To take less, give a smaller --sample, or fewer labeled rows"
    else:
        with_sample = memory_in_words(_memory(task, usual_sample))
        remedy = f"With --sample {usual_sample}, it takes about {with_sample}"
    memory = memory_in_words(_memory(task, unlabeled))
    return f"{task.method} on {rows:,} rows takes about {memory} of memory. {remedy}."


def _memory(task: Task, unlabeled: int) -> float:
    size = size_of(task.examples.X, len(task.L), len(task.names))
    return METHODS[task.method].memory(replace(size, rows=len(task.L) + unlabeled))
