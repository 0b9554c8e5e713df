"""The cell magic `%%grade NAME`, which grades the rest of its cell as a hand-in.

A notebook loads it with `%reload_ext s3vm_ref.course.magic`.
"""

from pathlib import Path
from types import ModuleType
from typing import Any

from ..base.validation import check_choice
from .exercises import EXERCISES
from .grading.grader import LOADING, grade
from .grading.handins import MAGIC, HandIn


def load_ipython_extension(shell: Any) -> None:
    def grade_cell(line: str, cell: str) -> None:
        check_choice("the exercise", line.strip(), EXERCISES)
        exercise = EXERCISES[line.strip()]
        source = "\n" + cell  # The magic is the cell's first line.
        result = grade(exercise, HandIn("this cell", source, Path.cwd()))
        print(result.report("this cell"))
        if all(fault.part != LOADING for fault in result.faults):
            # As a module, so that the student's functions do not replace the chapter's.
            module = ModuleType(f"my_{exercise.stem}")
            exec(compile(source, "this cell", "exec"), vars(module))
            shell.user_ns[module.__name__] = module
            print(f"\nIn another cell, you can now call {module.__name__}.{exercise.function}.")

    shell.register_magic_function(grade_cell, "cell", MAGIC.removeprefix("%%"))
