"""s3vm-ref exercise"""

from argparse import ArgumentParser, Namespace

from ..base.writing import write_new
from ..course.exercises import EXERCISES
from ..course.exercises.definition import Exercise
from ..course.sources import solution, starter

PURPOSE = "write the starter file of one of the course's exercises"


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("exercise", choices=EXERCISES, metavar="NAME", help="one of %(choices)s")
    add(
        "--solution",
        action="store_true",
        help="write the textbook's answer instead, as one file that you can change and break",
    )


def run(args: Namespace) -> int:
    exercise = EXERCISES[args.exercise]
    if args.solution:
        module, source = f"solved_{exercise.stem}", solution(exercise)
    else:
        module, source = f"my_{exercise.stem}", starter(exercise)
    command = f"s3vm-ref grade {exercise.name} {module}.py"
    if args.solution and exercise.component:
        command = _check_command(exercise, module)
    text = f"# To grade this file, run in its folder:\n#   {command}\n{source}"
    if not write_new(f"{module}.py", text.encode()):
        raise ValueError(
            f"{module}.py exists, and is left as it is. For a new copy, rename or delete it"
        )
    task = "Change it as you like" if args.solution else "Complete it"
    print(f"Wrote {module}.py. {task}, and grade it with:\n{command}")
    return 0


def _check_command(exercise: Exercise, module: str) -> str:
    """A student breaks a solution to see which invariant fails, and `check` goes straight there."""
    command = f"s3vm-ref check {exercise.component} --python {module}:{exercise.function}"
    for flag, value in exercise.check_options.items():
        command += f" --{flag} {value}"
    return f"{command} --budget tiny"
