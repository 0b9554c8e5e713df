"""Try one of a student's functions on the examples of its part."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..exercises.definition import Example, Part
from .comparison import Comparison, compare
from .feedback import explain_error, explain_values
from .grades import Fault
from .student_process import StudentProcess
from .worker import Reply


def try_part(
    part: Part, student: StudentProcess, right: Callable[..., Any], borrowed: Sequence[str]
) -> Fault | None:
    """The fault on the first example that goes wrong."""
    replies: list[Reply] = []
    for example in part.examples:
        replies.append(student.call(part.function, list(example.arguments.values()), borrowed))
        if replies[-1].error:  # It might be an endless loop, which is not worth a second wait.
            break
    for example, reply in zip(part.examples, replies):
        if reply.error:
            return explain_error(part.name, reply, part.function, example)
        comparison = _compared(part, example, reply, right)
        if not comparison.agrees:
            mistakes = list(_mistakes_that_fit(part, replies))
            return explain_values(part, example, comparison, mistakes, reply.printed)
    return None


def _compared(part: Part, example: Example, reply: Reply, other: Callable[..., Any]) -> Comparison:
    return compare(part, example.arguments, reply.returned, other(*example.arguments.values()))


def _mistakes_that_fit(part: Part, replies: Sequence[Reply]) -> Iterator[str]:
    """The common mistakes that give the student's answer on every example that they answered."""
    answered = [
        (example, reply) for example, reply in zip(part.examples, replies) if not reply.error
    ]
    for words, mistaken in part.mistakes.items():
        if all(_compared(part, example, reply, mistaken).agrees for example, reply in answered):
            yield words
