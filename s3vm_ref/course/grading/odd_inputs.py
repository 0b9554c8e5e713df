"""The last part of every exercise: some hundreds of small inputs, with ties and other oddities."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ... import testing
from ..exercises.definition import ODD_INPUTS, Example, Exercise
from .feedback import explain_error, explain_odd_input
from .grades import Fault
from .parts import try_part
from .student_process import StudentProcess
from .worker import Reply


class _NoAnswer(BaseException):
    """Ends a check at once. After an Exception, it would wait again on each smaller input."""

    def __init__(self, reply: Reply, arguments: Mapping[str, Any]) -> None:
        self.reply, self.arguments = reply, arguments


def try_odd_inputs(
    exercise: Exercise, student: StudentProcess, right: Callable[..., Any], seed: int, cases: int
) -> Fault | None:
    """The fault on the smallest input found that goes wrong. `right` is the textbook's answer."""
    if exercise.draw is not None:
        generator = np.random.default_rng(seed)
        drawn = (exercise.draw(generator) for _ in range(cases))
        examples = [Example("A random input.", arguments) for arguments in drawn]
        examples.sort(key=lambda example: sum(map(np.size, example.arguments.values())))
        # The first part is the worked example's, which tries the main function.
        part = replace(exercise.parts[0], examples=examples, title=ODD_INPUTS)
        return try_part(part, student, right, borrowed=[])

    try:
        failure = _check(exercise, student, seed=seed, cases=cases)
    except _NoAnswer as stop:
        example = Example("An odd input.", stop.arguments)
        return explain_error(ODD_INPUTS, stop.reply, exercise.function, example)
    if failure is None:
        return None

    arguments = dict(zip(exercise.worked_example.arguments, failure.case.values()))
    # Call it once more, for the traceback or the printed lines of just this input.
    reply = student.call(exercise.function, list(arguments.values()))
    if reply.error:
        example = Example("The smallest input found.", arguments)
        return explain_error(ODD_INPUTS, reply, exercise.function, example)
    hints = [*exercise.hints(**arguments), *_suspects(exercise, student, failure.case)]
    return explain_odd_input(ODD_INPUTS, failure.invariant.name, str(failure), hints, reply.printed)


def _check(
    exercise: Exercise, student: StudentProcess, borrowed: Sequence[str] = (), **options: Any
) -> testing.CheckFailure | None:
    """Run the exercise's component of `s3vm-ref check` on the student's function."""

    def candidate(*by_position: Any, **by_name: Any) -> Any:
        arguments = dict(zip(exercise.worked_example.arguments, by_position)) | by_name
        in_order = [arguments[name] for name in exercise.worked_example.arguments]
        reply = student.call(exercise.function, in_order, borrowed)
        if not student.running:  # It crashed, or took too long.
            raise _NoAnswer(reply, arguments)
        if reply.error:
            raise RuntimeError(reply.error)
        return reply.returned

    check = getattr(testing, f"check_{exercise.component.replace('-', '_')}")
    try:
        check(candidate, budget="tiny", **exercise.check_options, **options)
    except testing.CheckFailure as failure:
        return failure
    return None


def _suspects(exercise: Exercise, student: StudentProcess, case: Mapping[str, Any]) -> list[str]:
    """A hint that names the first function whose textbook version mends this case, if any does."""
    for name in (part.function for part in exercise.parts if part.function != exercise.function):
        student.stop()  # A new process has all the student's own functions again.
        with suppress(_NoAnswer, ValueError):  # It is only a hint, and the grade stands without it.
            if _check(exercise, student, borrowed=[name], data=case) is None:
                return [f"With the textbook's {name} in place of yours, this input passes."]
    return []
