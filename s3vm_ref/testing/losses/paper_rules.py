"""The paper's rules in the form of a rule of one's own."""

from typing import Any

import numpy as np

from ...base.arrays import Ints, Rows
from ...base.validation import as_both_signs, as_rows, check_choice
from ...pipeline import Settings
from ...pipeline.methods import RULES
from ...pipeline.transduction import make_problem
from ...selection.choice import as_predictions


class PaperRule:
    """The rule "s3vm-c", "s3vm-p" or "s3vm-us" as a function `rule(y_svm, y_s3vm, y, X)`.

    The options, such as `epsilon`, are those of `transduce`. It returns the rule's whole record.
    """

    def __init__(self, name: str, **options: Any) -> None:
        check_choice("rule", name, RULES)
        self._name, self._settings = name, Settings(**options)
        self._options = [f"{option}={value!r}" for option, value in options.items()]
        self.__name__ = " ".join([name, *self._options])  # for messages and tables

    def __call__(self, y_svm: Ints, y_s3vm: Ints, y: Ints, X: Rows) -> Any:
        X, y = as_rows("X", X), as_both_signs("y", y)
        y_svm, y_s3vm = as_predictions(y_svm, y_s3vm, X.shape[0] - len(y))
        classes, positions = np.unique(y, return_inverse=True)
        problem = make_problem([self._name], X, classes, positions, self._settings, None)
        choose = RULES[self._name].prepare(problem)
        return choose(problem.binaries[0], y_svm, y_s3vm)

    def __repr__(self) -> str:
        return f"PaperRule({', '.join([repr(self._name), *self._options])})"
