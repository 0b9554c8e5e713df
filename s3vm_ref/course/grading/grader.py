"""Grade the worked example, then each function alone, and only then odd inputs."""

from pathlib import Path
from typing import Any

from ..exercises.definition import CASES, ODD_INPUTS, WORKED_EXAMPLE, Exercise
from ..sources import solution
from .feedback import explain_error
from .grades import Fault, Grade
from .handins import HandIn, read_hand_in
from .odd_inputs import try_odd_inputs
from .parts import try_part
from .student_process import SECONDS, StudentProcess
from .worker import Reply

LOADING = "loading the code"


def grade_path(exercise: Exercise, path: Path, seed: int, cases: int, seconds: float) -> Grade:
    """A file that cannot be read gets a grade too, so that it stops nobody else's."""
    try:
        hand_in = read_hand_in(path, exercise)
    except ValueError as error:
        return _not_loaded(exercise, Reply(error=str(error)))
    return grade(exercise, hand_in, seed, cases, seconds)


def _not_loaded(exercise: Exercise, reply: Reply) -> Grade:
    return Grade(exercise.part_names, [], [explain_error(LOADING, reply)])


def grade(
    exercise: Exercise, hand_in: HandIn, seed: int = 0, cases: int = CASES, seconds: float = SECONDS
) -> Grade:
    """`seed` and `cases` are those of the odd inputs, and `seconds` is the limit for one call."""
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
            if fault := try_part(part, student, textbook[part.function], borrowed):
                faults.append(fault)
                if part.name != WORKED_EXAMPLE:
                    borrowed.append(part.function)
            else:
                passed.append(part.name)
        if not faults:
            right = textbook[exercise.function]
            if fault := try_odd_inputs(exercise, student, right, seed, cases):
                faults.append(fault)
            else:
                passed.append(ODD_INPUTS)
    finally:
        student.stop()
    return Grade(exercise.part_names, passed, faults)
