"""Grade the worked example, then each function alone, and only then odd inputs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ... import testing
from ..exercises.definition import CASES, WORKED_EXAMPLE, Example, Exercise, Part
from ..sources import solution
from .comparison import Comparison, compare
from .feedback import explain_error, explain_odd_input, explain_values
from .grades import Fault, Grade
from .handins import HandIn, read_hand_in
from .student_process import SECONDS, StudentProcess
from .worker import Reply

LOADING, ODD_INPUTS = "loading the code", "odd inputs"


def part_names(exercise: Exercise) -> list[str]:
    return [*(part.name for part in exercise.parts), ODD_INPUTS]


def grade_path(exercise: Exercise, path: Path, seed: int, cases: int, seconds: float) -> Grade:
    try:
        hand_in = read_hand_in(path, exercise)
    except ValueError as error:
        return _not_loaded(exercise, Reply(error=str(error)))
    return grade(exercise, hand_in, seed, cases, seconds)


def _not_loaded(exercise: Exercise, reply: Reply) -> Grade:
    return Grade(part_names(exercise), [], [explain_error(LOADING, reply)])


def grade(
    exercise: Exercise, hand_in: HandIn, seed: int = 0, cases: int = CASES, seconds: float = SECONDS
) -> Grade:
    textbook: dict[str, Any] = {}
    exec(solution(exercise), textbook)
    student = StudentProcess(exercise, hand_in, seconds)
    passed: list[str] = []
    faults: list[Fault] = []
    try:
        if (loaded := student.start()).error:
            return _not_loaded(exercise, loaded)
        # A function that failed is replaced by the textbook's, or it would fail its callers too.
        borrowed: list[str] = []
        for part in exercise.parts:
            if fault := _try_part(part, student, textbook[part.function], borrowed):
                faults.append(fault)
                if part.name != WORKED_EXAMPLE:
                    borrowed.append(part.function)
            else:
                passed.append(part.name)
        if not faults:
            if fault := _try_odd_inputs(
                exercise, student, textbook[exercise.function], seed, cases
            ):
                faults.append(fault)
            else:
                passed.append(ODD_INPUTS)
    finally:
        student.stop()
    return Grade(part_names(exercise), passed, faults)


def _try_part(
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


class _NoAnswer(BaseException):
    """Ends a check at once. After an Exception, it would wait again on each smaller input."""

    def __init__(self, reply: Reply, arguments: Mapping[str, Any]) -> None:
        self.reply, self.arguments = reply, arguments


def _try_odd_inputs(
    exercise: Exercise, student: StudentProcess, right: Callable[..., Any], seed: int, cases: int
) -> Fault | None:
    if exercise.draw is not None:
        generator = np.random.default_rng(seed)
        drawn = (exercise.draw(generator) for _ in range(cases))
        examples = [Example("A random input.", arguments, "") for arguments in drawn]
        examples.sort(key=lambda example: sum(map(np.size, example.arguments.values())))
        part = replace(exercise.parts[0], examples=examples, title=ODD_INPUTS)
        return _try_part(part, student, right, [])

    try:
        failure = _check(exercise, student, seed=seed, cases=cases)
    except _NoAnswer as stop:
        example = Example("An odd input.", stop.arguments, "")
        return explain_error(ODD_INPUTS, stop.reply, exercise.function, example)
    if failure is None:
        return None

    arguments = dict(zip(exercise.parameters, failure.case.values()))
    reply = student.call(exercise.function, list(arguments.values()))
    if reply.error:
        example = Example("The smallest input found.", arguments, "")
        return explain_error(ODD_INPUTS, reply, exercise.function, example)
    hints = [*exercise.hints(**arguments), *_suspects(exercise, student, failure.case)]
    return explain_odd_input(ODD_INPUTS, failure.invariant.name, str(failure), hints, reply.printed)


def _check(
    exercise: Exercise, student: StudentProcess, borrowed: Sequence[str] = (), **options: Any
) -> testing.CheckFailure | None:
    """Run the exercise's component of `s3vm-ref check` on the student's function."""

    def candidate(*by_position: Any, **by_name: Any) -> Any:
        arguments = dict(zip(exercise.parameters, by_position)) | by_name
        in_order = [arguments[name] for name in exercise.parameters]
        reply = student.call(exercise.function, in_order, borrowed)
        if not student.running:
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
    """Find the function at fault, by putting the textbook's in the place of each in turn."""
    for name in (part.function for part in exercise.parts if part.function != exercise.function):
        student.stop()  # A new process has all the student's own functions again.
        with suppress(_NoAnswer):
            if _check(exercise, student, [name], data=case) is None:
                return [f"With the textbook's {name} in place of yours, this input passes."]
    return []
